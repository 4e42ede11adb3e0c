"""Private: a table as a front end shows it, from one viewer's events, so that a front end needs no rules."""

"""Private: a table, for any game: its seats, clocks, cards and views."""

"""What tables, director and clients all know of a tournament: its rules, events, schedule and standings."""

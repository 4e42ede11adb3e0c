"""Private: the `felt` command. The commands are in commands/, and what several of them share is here."""

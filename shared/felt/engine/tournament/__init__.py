"""A tournament over one or more tables: its rules, its director, and its standings."""

"""Private: Felt's own games, each in a folder of its own."""

"""Private: playing and watching in a terminal."""

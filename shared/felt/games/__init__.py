"""Private: the rules of each game, behind the interface in `game`."""

"""What a game is written against. `felt.game` gives the public names."""

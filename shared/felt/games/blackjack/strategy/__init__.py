"""Private: the exact analyser, and the charts, reviews and simulations that rest on it."""

"""Private: seats, readiness, clocks, stacks, views and replay, for any game."""

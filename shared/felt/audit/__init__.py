"""Private: all that reads a finished log: replay, the verifier and scenarios."""

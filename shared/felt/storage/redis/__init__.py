"""Private: the store, on a real Redis."""

"""Private: the exact chances of hands that are drawn towards 21."""

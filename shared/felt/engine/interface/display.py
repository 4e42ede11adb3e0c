"""How a game looks in the front ends."""


class Display:
    """A game overrides what it wants to look otherwise."""

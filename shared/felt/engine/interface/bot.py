"""How a game is played by a bot."""


class Bot:
    """A game overrides this to play well."""

"""How a bot plays the game."""

from felt.engine.interface.bot import Bot


class HoldemBot(Bot):
    pass

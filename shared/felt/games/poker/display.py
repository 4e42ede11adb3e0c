"""How the game looks."""

from felt.engine.interface.display import Display


class HoldemDisplay(Display):
    pass

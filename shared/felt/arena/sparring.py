"""House bots that never look at their cards, to measure others against. They play any game."""

import random

from felt.engine.interface.bot import Bot, Choice
from felt.engine.interface.view import View

_QUIETEST = ("check", "call", "decline", "stand")


class Caller(Bot):
    def act(self, view: View) -> Choice:
        return next((action for action in _QUIETEST if action in view.actions), view.actions[0])


class Raiser(Caller):
    """It raises by the pot."""

    def act(self, view: View) -> Choice:
        if "raise" not in view.actions:
            return super().act(view)
        to = view.bets[view.seat] + 2 * view.to_call + view.pot
        return "raise", max(view.min_to, min(to, view.max_to))


class AtRandom(Bot):
    def act(self, view: View) -> Choice:
        """Where a check is free it does not fold."""
        action = random.choice([each for each in view.actions if each != "fold" or view.to_call])
        named = view.max_to and action not in ("fold", *_QUIETEST)
        return (action, random.randint(view.min_to, view.max_to)) if named else action


SPARRING = {"caller": Caller, "raiser": Raiser, "random": AtRandom}

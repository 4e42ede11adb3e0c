"""The duel's hint, by which its bots play too."""

from collections.abc import Sequence

from felt.engine.interface.advice import Advice
from felt.engine.interface.bot import Bot
from felt.engine.interface.events import Event
from felt.games.duel.events import DuelTurn


class DuelBot(Bot):
    def advise(self, rules: object, turn: DuelTurn, seen: Sequence[Event]) -> Advice:
        from felt.games.duel.best_reply import advise  # and numpy with it, which most processes do without

        return advise(turn, seen)

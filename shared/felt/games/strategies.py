"""The professional: a hint for any turn, and the three ways in which a bot can play."""

from collections.abc import Sequence
from math import floor
from random import Random

from felt.base.errors import FeltError, unknown
from felt.cards.totals import POINTS
from felt.engine.interface.advice import Advice, best_of, explained, signed
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.games.blackjack.events import Action, BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.chart import Columns, column
from felt.games.blackjack.strategy.memory import Memory
from felt.games.blackjack.strategy.values import turn_values
from felt.games.duel.events import DuelTurn
from felt.games.poker import strategy as holdem
from felt.games.poker.events import HoldemTurn
from felt.games.poker.ranking import why_unavailable
from felt.games.poker.sight import sight_of

_STRATEGIES = ("basic", "counter", "exact")
_MOST_UNITS = 12
_INSURING_COUNT = 3


def advise(rules: Rules, turn: Turn, seen: Sequence[Event], chance: Random) -> Advice:
    """The hint. `seen` is the player's own view of the round so far. It counts no cards."""
    if isinstance(turn, BlackjackTurn) and isinstance(rules, BlackjackRules):
        values = turn_values(rules, turn, seen)
        return explained(values, best_of(values))
    if isinstance(turn, DuelTurn):
        from felt.games.duel import best_reply as duel  # and numpy with it

        return duel.advise(turn, seen)
    if isinstance(turn, HoldemTurn):
        if reason := why_unavailable():
            raise FeltError(reason)
        return holdem.advise(sight_of(seen), turn, chance)
    raise FeltError(f"This version of Felt has no strategy for {rules.game}.")


def check_strategy(name: str) -> None:
    if name not in _STRATEGIES:
        raise unknown("strategy", name, _STRATEGIES)


class Strategy:
    """One seat's way of playing: `basic`, `counter` or `exact`. They differ only in blackjack.

    Show it each event in order. It knows nothing else, so it cannot use a card that has not been shown.
    """

    def __init__(self, name: str = "basic") -> None:
        check_strategy(name)
        self._name, self._memory, self._chance = name, Memory(), Random()
        self._columns: Columns = column

    def see(self, event: Event) -> None:
        self._memory.see(event)

    def bet(self, rules: Rules, chips: int, unit: int | None = None) -> int:
        """A bet within the table's limits and `chips`: 1 to 12 of `unit`, by default the smallest bet."""
        least, most = rules.bet_limits()
        units = 1
        if self._name != "basic" and isinstance(rules, BlackjackRules):
            units = min(max(1, 2 * floor(self._memory.true_count(rules)) - 2), _MOST_UNITS)
        return max(least, min(units * (unit or least), most, chips))

    def advise(self, rules: Rules, turn: Turn) -> Advice:
        """The answer to this seat's turn. It can take a part of a second, so keep it off an event loop."""
        if not (isinstance(turn, BlackjackTurn) and isinstance(rules, BlackjackRules)):
            return advise(rules, turn, self._memory.round, self._chance)
        action = self._move(rules, turn)
        if self._name == "exact":
            return explained(self._memory.values(rules, turn), action)
        if self._name == "counter" and Action.INSURE in turn.actions:
            count = signed(floor(10 * self._memory.true_count(rules)) / 10, 1)
            reason = f"the true count is {count}, and insurance pays from +{_INSURING_COUNT}"
            return Advice(action, f"{action.capitalize()}: {reason}.")
        values = turn_values(rules, turn, self._memory.round)
        return explained(values, action, "" if action == best_of(values) else ", by the chart")

    def _move(self, rules: BlackjackRules, turn: BlackjackTurn) -> str:
        """Without its reason, a move from the chart takes no analysis."""
        if self._name == "exact":
            return best_of(self._memory.values(rules, turn))
        if Action.INSURE in turn.actions:
            insures = self._name == "counter" and self._memory.true_count(rules) >= _INSURING_COUNT
            return Action.INSURE.value if insures else Action.DECLINE.value
        return str(self._columns(rules, POINTS[turn.up]).move(turn))

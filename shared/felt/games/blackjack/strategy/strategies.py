"""The three ways in which a bot plays blackjack: `basic`, `counter` and `exact`."""

from collections.abc import Callable, Sequence
from math import floor

from felt.cards.totals import POINTS
from felt.engine.interface.bot import Advice, Bot
from felt.engine.interface.events import Event
from felt.games.blackjack.events import Action, BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.chart import Column
from felt.games.blackjack.strategy.memory import Memory
from felt.games.blackjack.strategy.reasons import best_of, explained, signed
from felt.games.blackjack.strategy.values import turn_values

_MOST_UNITS = 12
_INSURING_COUNT = 3


class StrategyBot(Bot):
    def __init__(self, strategy: str, column: Callable[[BlackjackRules, int], Column]) -> None:
        self._strategy, self._column, self._memory = strategy, column, Memory()

    def advise(self, rules: BlackjackRules, turn: BlackjackTurn, seen: Sequence[Event]) -> Advice:
        action = self._move(rules, turn)
        if self._strategy == "exact":
            return explained(self._memory.values(rules, turn), action)
        if self._strategy == "counter" and Action.INSURE in turn.actions:
            count = signed(floor(10 * self._memory.true_count(rules)) / 10, 1)
            reason = f"the true count is {count}, and insurance pays from +{_INSURING_COUNT}"
            return Advice(action, f"{action.capitalize()}: {reason}.")
        values = turn_values(rules, turn, seen)
        return explained(values, action, "" if action == best_of(values) else ", by the chart")

    def _advise_unheard(self, rules: BlackjackRules, turn: BlackjackTurn, seen: Sequence[Event]) -> Advice:
        """Without its reason, a move from the chart takes no analysis."""
        return Advice(self._move(rules, turn), "")

    def _see(self, event: Event) -> None:
        self._memory.see(event)

    def _bet(self, rules: BlackjackRules, chips: int, unit: int | None = None) -> int:
        units = 1
        if self._strategy != "basic":
            units = min(max(1, 2 * floor(self._memory.true_count(rules)) - 2), _MOST_UNITS)
        return super()._bet(rules, chips, units * (unit or rules.bet_limits()[0]))

    def _move(self, rules: BlackjackRules, turn: BlackjackTurn) -> str:
        if self._strategy == "exact":
            return best_of(self._memory.values(rules, turn))
        if Action.INSURE in turn.actions:
            insures = self._strategy == "counter" and self._memory.true_count(rules) >= _INSURING_COUNT
            return Action.INSURE.value if insures else Action.DECLINE.value
        return str(self._column(rules, POINTS[turn.up]).move(turn))

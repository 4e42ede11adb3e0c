"""The three ways in which a bot plays blackjack: `basic`, `counter` and `exact`."""

from collections.abc import Callable
from math import floor

from felt.cards.totals import POINTS
from felt.engine.interface.bot import Advice, Bot
from felt.engine.interface.events import Event
from felt.engine.interface.view import View
from felt.games.blackjack.events import Action, BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.chart import Column
from felt.games.blackjack.strategy.memory import Memory
from felt.games.blackjack.strategy.reasons import best_of, explained, signed
from felt.games.blackjack.strategy.values import view_values

_MOST_UNITS = 12
_INSURING_COUNT = 3
_INSURE = Action.INSURE  # Python 3.11 is slow to fetch an enum's member


class StrategyBot(Bot):
    def __init__(self, strategy: str, column: Callable[[BlackjackRules, int], Column]) -> None:
        self._strategy, self._column, self._memory = strategy, column, Memory()

    def act(self, view: View) -> str:
        return str(self.move(view.rules, view))

    def move(self, rules: BlackjackRules, turn: BlackjackTurn | View) -> str:
        if self._strategy == "exact":
            return best_of(self._memory.values(rules, turn))
        if _INSURE in turn.actions:
            insures = self._strategy == "counter" and self._memory.true_count(rules) >= _INSURING_COUNT
            return Action.INSURE if insures else Action.DECLINE
        assert turn.up is not None
        return self._column(rules, POINTS[turn.up]).move(turn)

    def bet(self, view: View) -> int:
        return self.stake(view.rules, view.min_to, view.max_to)

    def stake(self, rules: BlackjackRules, least: int, most: int) -> int:
        units = 1
        if self._strategy != "basic":
            units = min(max(1, 2 * floor(self._memory.true_count(rules)) - 2), _MOST_UNITS)
        return max(least, min(units * (self._unit or least), most))

    def see(self, event: Event) -> None:
        self._memory.see(event)

    def _watches(self, rules: BlackjackRules) -> bool:
        return self._strategy != "basic"

    def _advice(self, view: View) -> Advice:
        action = self.act(view)
        if self._strategy == "exact":
            return explained(self._memory.values(view.rules, view), action)
        if self._strategy == "counter" and Action.INSURE in view.actions:
            count = signed(floor(10 * self._memory.true_count(view.rules)) / 10, 1)
            reason = f"the true count is {count}, and insurance pays from +{_INSURING_COUNT}"
            return Advice(action, f"{action.capitalize()}: {reason}.")
        values = view_values(view)
        return explained(values, action, "" if action == best_of(values) else ", by the chart")

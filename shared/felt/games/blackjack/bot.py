"""Blackjack's hint, strategies, house edge and review. Each loads the analyser only when it is asked for."""

from collections.abc import Iterator

from felt.engine.interface.bot import Advice, Bot, Cache, Reviewer
from felt.engine.interface.view import View
from felt.games.blackjack.rules import BlackjackRules


class BlackjackBot(Bot):
    def act(self, view: View) -> Advice:
        """The hint counts no cards."""
        from felt.games.blackjack.strategy.reasons import best_of, explained
        from felt.games.blackjack.strategy.values import view_values

        values = view_values(view)
        return explained(values, best_of(values))

    def _playing(self, strategy: str, cache: Cache | None) -> Bot:
        from felt.games.blackjack.strategy.strategies import StrategyBot
        from felt.games.blackjack.strategy.values import column

        return StrategyBot(strategy, lambda rules, up: column(rules, up, cache))

    def _house_edge(self, rules: BlackjackRules, cache: Cache) -> Iterator[float]:
        from felt.games.blackjack.strategy.values import edge_so_far

        return edge_so_far(rules, cache)

    def _reviewer(self, rules: BlackjackRules, name: str, cache: Cache) -> Reviewer:
        from felt.games.blackjack.strategy.review import BlackjackReviewer

        return BlackjackReviewer(name, rules, cache)

"""How to play well: exact blackjack values, and strategies for bots. docs/strategy.md is the manual."""

from felt.engine.interface.bot import Advice
from felt.engine.strategy import Strategy
from felt.games.blackjack.strategy.values import house_edge, move_values

__all__ = ["Advice", "Strategy", "house_edge", "move_values"]

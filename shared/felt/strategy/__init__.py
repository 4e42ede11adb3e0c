"""How to play well: exact blackjack values, and strategies for bots. docs/strategy.md is the manual."""

from felt.strategy.advice import Advice
from felt.strategy.blackjack import house_edge, move_values
from felt.strategy.players import Strategy

__all__ = ["Advice", "Strategy", "house_edge", "move_values"]

"""Kept until the house stops calling it."""

from felt.games.blackjack.rules import BlackjackRules


def study(rules: BlackjackRules) -> None:
    """Bots compute their charts as they need them."""

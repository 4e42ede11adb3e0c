"""Cards and shuffles."""

from felt.cards.card import Card, Rank, Suit, new_deck, parse_card, parse_cards
from felt.cards.shuffles import NoShuffle, PerfectShuffle, RandomShuffle, Shuffle

__all__ = [
    "Card",
    "NoShuffle",
    "PerfectShuffle",
    "RandomShuffle",
    "Rank",
    "Shuffle",
    "Suit",
    "new_deck",
    "parse_card",
    "parse_cards",
]

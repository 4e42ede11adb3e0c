"""Cards by their points, an ace 1. A shoe is ten counts, aces first."""

from collections.abc import Sequence

from felt.base.errors import BadInputError

Hand = tuple[int, ...]
Shoe = tuple[int, ...]

RANKS = "A23456789T"
VALUES = range(1, 11)
ACE, TEN = 1, 10


class ShoeError(BadInputError):
    """No round can be valued with the cards left."""


def fresh_shoe(decks: int) -> Shoe:
    return (4 * decks,) * 9 + (16 * decks,)


def count(hand: Sequence[int]) -> tuple[int, bool]:
    """The total, and whether it is soft."""
    hard = sum(hand)
    return (hard + 10, True) if hard <= 11 and ACE in hand else (hard, False)


def without(shoe: Shoe, cards: Sequence[int]) -> Shoe:
    for card in cards:
        if (wanted := cards.count(card)) > shoe[card - 1]:
            raise BadInputError(
                f"The shoe cannot hold these cards: they need {wanted} of rank {RANKS[card - 1]}, "
                f"and it has {shoe[card - 1]}."
            )
    return tuple(held - cards.count(card) for card, held in zip(VALUES, shoe, strict=True))

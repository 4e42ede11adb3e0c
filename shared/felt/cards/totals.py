"""Counting a hand towards 21."""

from collections.abc import Sequence

from felt.cards import Card, new_deck

# A hidden card counts nothing, so a total is always that of the cards in view.
POINTS = {card: min("A23456789TJQK".index(card.rank) + 1, 10) for card in new_deck()} | {Card.HIDDEN: 0}


def count(cards: Sequence[Card]) -> tuple[int, bool]:
    """The total, and whether it is soft: whether an ace in it counts 11."""
    points, has_ace = 0, False
    for card in cards:
        points += (value := POINTS[card])
        if value == 1:
            has_ace = True
    return (points + 10, True) if has_ace and points <= 11 else (points, False)


def plus(points: int, soft: bool, card: Card) -> tuple[int, bool]:
    """What `count` gives for a hand of that count, and one more card."""
    points += (value := POINTS[card])
    if value == 1 and points <= 11:
        return points + 10, True
    return (points - 10, False) if soft and points > 21 else (points, soft)


def total(cards: Sequence[Card]) -> int:
    return count(cards)[0]


def describe(cards: Sequence[Card]) -> str:
    """Such as `As 6d (soft 17)`."""
    points, soft = count(cards)
    return f"{' '.join(cards)} ({'soft ' if soft and points < 21 else ''}{points})"

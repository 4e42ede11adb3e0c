"""A poker hand as players say it."""

from collections.abc import Iterable

from felt.cards import Card
from felt.games.poker.ranking import HEIGHTS, BestHand, Category

_RANKS = dict(
    enumerate(
        [
            "two",
            "three",
            "four",
            "five",
            "six",
            "seven",
            "eight",
            "nine",
            "ten",
            "jack",
            "queen",
            "king",
            "ace",
        ],
        2,
    )
)


def winning_words(hand: BestHand, beaten: Iterable[BestHand]) -> str:
    """It names the kicker where the best of the `beaten` hands goes by the same words."""
    words = _words(hand)
    deciding = [
        next((at for at in range(5) if HEIGHTS[hand.cards[at]] != HEIGHTS[other.cards[at]]), 0)
        for other in beaten
        if _words(other) == words
    ]
    kicker = max(deciding, default=0)
    return f"{words}, {_one(hand.cards[kicker])} kicker" if kicker else words


def _words(hand: BestHand) -> str:
    first = hand.cards[0]
    match hand.category:
        case Category.ROYAL_FLUSH:
            return "a royal flush"
        case Category.STRAIGHT_FLUSH | Category.FLUSH | Category.STRAIGHT:
            return f"a {hand.category}, {_one(first)} high"
        case Category.FOUR_OF_A_KIND | Category.THREE_OF_A_KIND:
            return f"{hand.category}, {_many(first)}"
        case Category.FULL_HOUSE:
            return f"a full house, {_many(first)} full of {_many(hand.cards[3])}"
        case Category.TWO_PAIR:
            return f"two pair, {_many(first)} and {_many(hand.cards[2])}"
        case Category.PAIR:
            return f"a pair of {_many(first)}"
        case Category.HIGH_CARD:
            return f"{_one(first)} high"


def _one(card: Card) -> str:
    return _RANKS[HEIGHTS[card]]


def _many(card: Card) -> str:
    return "sixes" if _one(card) == "six" else f"{_one(card)}s"

"""How good a poker hand is. phevaluator ranks; it is loaded late, because some machines cannot have it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import combinations

from felt.base.errors import BadInputError
from felt.cards import Card, new_deck

HEIGHTS = {card: "23456789TJQKA".index(card.rank) + 2 for card in new_deck()}
IDS = {card: 4 * (height - 2) + "cdhs".index(card.suit) for card, height in HEIGHTS.items()}


class Category(StrEnum):
    ROYAL_FLUSH = "royal flush"
    STRAIGHT_FLUSH = "straight flush"
    FOUR_OF_A_KIND = "four of a kind"
    FULL_HOUSE = "full house"
    FLUSH = "flush"
    STRAIGHT = "straight"
    THREE_OF_A_KIND = "three of a kind"
    TWO_PAIR = "two pair"
    PAIR = "pair"
    HIGH_CARD = "high card"


# The last of each category among the 7,462 distinct hands, counted from the best.
_WEAKEST = dict(zip(Category, (1, 10, 166, 322, 1599, 1609, 2467, 3325, 6185, 7462), strict=True))
_POINTS = dict(zip(Category, range(100, 10, -10), strict=False))


@dataclass(frozen=True)
class BestHand:
    category: Category
    cards: tuple[Card, ...]  # those that count most come first

    @property
    def points(self) -> int:
        """A label only: the full ranking decides."""
        return _POINTS.get(self.category) or HEIGHTS[self.cards[0]]

    def __str__(self) -> str:
        return f"{self.category} ({' '.join(self.cards)})"


@cache
def evaluator() -> Callable[..., int]:
    """From five to seven `IDS` to a place among all hands, 1 being the best. It does not check its cards."""
    from phevaluator.evaluator import evaluate_cards

    return evaluate_cards  # type: ignore[no-any-return]


@cache
def omaha_evaluator() -> Callable[..., int]:
    """The same, from a whole board and then four hole cards. It is for the bot, which ranks thousands."""
    from phevaluator.evaluator_omaha import evaluate_omaha_cards

    return evaluate_omaha_cards  # type: ignore[no-any-return]


@cache
def why_unavailable() -> str | None:
    try:
        evaluator()
    except ImportError:
        return "Hold'em is off, as phevaluator cannot be imported; install Felt's requirements again."
    return None


def place(cards: Sequence[Card]) -> int:
    """Lower is better."""
    _check(cards)
    return evaluator()(*(IDS[card] for card in cards))


def playable(hole: Sequence[Card], board: Sequence[Card]) -> tuple[Card, ...]:
    """The cards that a hand is made from: in hold'em all, and in Omaha the best two of four with three."""
    if len(hole) == 2:
        return (*hole, *board)
    _check((*hole, *board))
    pairs = combinations(_in_order(hole), 2)
    if not board:
        return next(pairs)
    fives, evaluate = [two + three for two in pairs for three in combinations(board, 3)], evaluator()
    return min(fives, key=lambda five: evaluate(*(IDS[card] for card in five)))


def _check(cards: Sequence[Card]) -> None:
    """phevaluator would rank a duplicate card without a word."""
    if Card.HIDDEN in cards or len(set(cards)) < len(cards):
        raise BadInputError(f"{' '.join(cards)} cannot be ranked: a card is unknown, or is there twice.")
    if reason := why_unavailable():
        raise BadInputError(reason)


def best_hand(cards: Sequence[Card]) -> BestHand:
    """The best five of five to seven cards; or what two hole cards make alone."""
    if len(cards) < 5:
        paired = len({card.rank for card in cards}) < len(cards)
        return BestHand(Category.PAIR if paired else Category.HIGH_CARD, _in_order(cards))
    best, evaluate = place(cards), evaluator()
    five = _in_order(
        next(five for five in combinations(cards, 5) if evaluate(*(IDS[c] for c in five)) == best)
    )
    category = next(category for category, weakest in _WEAKEST.items() if best <= weakest)
    wheel = (
        category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH) and HEIGHTS[five[0]] - HEIGHTS[five[1]] > 1
    )
    return BestHand(category, (*five[1:], five[0]) if wheel else five)


def _in_order(cards: Sequence[Card]) -> tuple[Card, ...]:
    counts = Counter(HEIGHTS[card] for card in cards)
    return tuple(sorted(cards, key=lambda card: (counts[HEIGHTS[card]], IDS[card]), reverse=True))

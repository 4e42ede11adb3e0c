"""How good a poker hand is. phevaluator ranks; it is loaded late, because some machines cannot have it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from itertools import combinations

from msgspec import Struct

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
_CATEGORIES, _LAST_PLACES = tuple(Category), (1, 10, 166, 322, 1599, 1609, 2467, 3325, 6185, 7462)
_ACE = 14
_FLUSHES = {Category.ROYAL_FLUSH, Category.STRAIGHT_FLUSH, Category.FLUSH}
_ACE_HIGH_STRAIGHT = {
    Category.ROYAL_FLUSH: 1,
    Category.STRAIGHT_FLUSH: 1,
    Category.STRAIGHT: 1600,
}  # its place
_GROUPS = {  # of cards of one height, which come before the single ones
    Category.FOUR_OF_A_KIND: (4,),
    Category.FULL_HOUSE: (3, 2),
    Category.THREE_OF_A_KIND: (3,),
    Category.TWO_PAIR: (2, 2),
    Category.PAIR: (2,),
}
_POINTS = dict(zip(Category, range(100, 10, -10), strict=False))


class BestHand(Struct, frozen=True):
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
    return _place(tuple(cards))


@lru_cache(32)  # a showdown asks about each hand several times
def _place(cards: tuple[Card, ...]) -> int:
    _check(cards)
    return evaluator()(*[IDS[card] for card in cards])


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
        _check(cards)
        paired = len({card.rank for card in cards}) < len(cards)
        return BestHand(Category.PAIR if paired else Category.HIGH_CARD, _in_order(cards))
    best = place(cards)
    category = _CATEGORIES[bisect_left(_LAST_PLACES, best)]
    if category in _FLUSHES:
        suits = [card[1] for card in cards]
        cards = [card for card in cards if suits.count(card[1]) >= 5]
    by_height: dict[int, list[Card]] = {}  # of two cards that would do, the earlier is taken
    for card in cards:
        by_height.setdefault(HEIGHTS[card], []).append(card)
    if category in _ACE_HIGH_STRAIGHT:
        top = _ACE - (best - _ACE_HIGH_STRAIGHT[category])
        return BestHand(category, tuple(by_height[h if h > 1 else _ACE][0] for h in range(top, top - 5, -1)))
    five: list[Card] = []
    heights = sorted(by_height, reverse=True)
    for size in _GROUPS.get(category, ()):
        for height in heights:
            if len(by_height[height]) >= size:
                five += sorted(by_height[height][:size], key=IDS.__getitem__, reverse=True)
                heights.remove(height)
                break
    five += [by_height[height][0] for height in heights[: 5 - len(five)]]
    return BestHand(category, tuple(five))


def _in_order(cards: Sequence[Card]) -> tuple[Card, ...]:
    counts = Counter(HEIGHTS[card] for card in cards)
    return tuple(sorted(cards, key=lambda card: (counts[HEIGHTS[card]], IDS[card]), reverse=True))

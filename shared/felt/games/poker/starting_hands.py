"""Which hole cards are better than which, roughly: enough to say what "the best fifth of hands" means."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random

_SAMPLED_HANDS = 2000


def strength(hand: Sequence[int]) -> int:
    """Of cards as `ranking.IDS` numbers them. In Omaha each two of the four count."""
    return sum(_two_cards(max(pair), min(pair)) for pair in combinations(hand, 2))


def _two_cards(high: int, low: int) -> int:
    top, kicker = high // 4, low // 4
    if top == kicker:
        return 32 + 3 * top
    return 2 * top + kicker + 3 * (top == 12) + 4 * (high % 4 == low % 4) + max(0, 3 - (top - kicker))


@cache
def best_first(held: int) -> list[tuple[int, ...]]:
    """Every hand of two cards, or a sample of those of four."""
    chance = Random(0)
    sample = (tuple(chance.sample(range(52), held)) for _ in range(_SAMPLED_HANDS))
    return sorted(combinations(range(52), 2) if held == 2 else sample, key=strength, reverse=True)

"""Dividing a pool, to the last chip."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil

from felt.engine.tournament.events import Division

_SMALL_FIELDS = {4: (100,), 6: (65, 35), 20: (50, 30, 20)}  # by the most entrants that each is for
_SHARE_PAID = Fraction(15, 100)  # of a larger field


@lru_cache(64)
def prizes_for(pool: int, entrants: int, payouts: tuple[float, ...] = ()) -> tuple[int, ...]:
    """For first place, second and so on. With fewer entrants than payouts, the first ones share it all."""
    stated = payouts or next((shares for most, shares in _SMALL_FIELDS.items() if entrants <= most), ())
    weights = [Fraction(str(share)) for share in stated[:entrants]]
    falling = [Fraction(1, place + 1) for place in range(ceil(entrants * _SHARE_PAID))]
    return tuple(shared(pool, weights or falling))


def shared(chips: int, weights: Sequence[int | Fraction]) -> list[int]:
    """In proportion, rounded down. The odd chips go one each to the first."""
    total = sum(weights)
    shares = [chips * weight // total for weight in weights]
    odd = chips - sum(shares)
    return [share + (index < odd) for index, share in enumerate(shares)]


def tied_prizes(prizes: Sequence[int], place: int, players: int) -> list[int]:
    """Those who share a place share its prize and those of the places that they fill."""
    return shared(sum(prizes[place - 1 : place - 1 + players]), [1] * players)


def divided(chips: int, stacks: Sequence[int], prizes: Sequence[int], division: Division) -> list[int]:
    """What is left of the pool, among those who are still in. `stacks` has the largest first."""
    if division is Division.EQUAL:
        return shared(chips, [1] * len(stacks))
    sure = prizes[len(stacks) - 1] if len(stacks) <= len(prizes) else 0
    return [sure + share for share in shared(chips - sure * len(stacks), stacks)]

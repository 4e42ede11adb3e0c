"""The exact chances of the dealer's final totals, for many shoes at once.

Every order of the same cards is equally likely. So each set of cards that the dealer can finish with is
priced once, and multiplied by the number of orders in which the dealer would have drawn it all.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from felt.cards.odds.ranks import VALUES, Hand, count

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

TOTALS = (17, 18, 19, 20, 21)
NATURAL, BUST = 5, 6  # the outcomes that follow the totals
OUTCOMES = 7
_DRAWING = -1
_BATCH = 512  # shoes at a time, so that the work stays in the processor's cache


@dataclass(frozen=True)
class _Step:
    """The sets of one more card that do not bust: each is one of `parents` and one of `additions`."""

    parents: Ints
    additions: Ints  # ten times the copies already drawn, plus the rank's place
    orders: Floats
    outcomes: tuple[tuple[int, slice], ...]


def _outcome(hand: Hand, hit_soft_17: bool) -> int:
    total, soft = count(hand)
    if total < 17 or (total == 17 and soft and hit_soft_17):
        return _DRAWING
    return BUST if total > 21 else NATURAL if total == 21 and len(hand) == 2 else total - 17


@cache
def _steps(shown: Hand, hit_soft_17: bool) -> list[_Step]:
    steps = []
    drawing: list[tuple[Hand, int]] = [((), 1)]
    while drawing:
        orders: Counter[Hand] = Counter()
        origin = {}
        for parent, (drawn, ways) in enumerate(drawing):
            for card in VALUES:
                more = tuple(sorted((*drawn, card)))
                orders[more] += ways
                origin[more] = parent, 10 * drawn.count(card) + card - 1
        outcomes = {drawn: _outcome(shown + drawn, hit_soft_17) for drawn in orders}
        # Those that draw on come first, so that their places are the next step's parents.
        sets = sorted((drawn for drawn in orders if outcomes[drawn] != BUST), key=outcomes.__getitem__)
        spans, start = [], 0
        for outcome, alike in groupby(sets, key=outcomes.__getitem__):
            spans.append((outcome, slice(start, start := start + len(list(alike)))))
        parents, additions = np.array([origin[drawn] for drawn in sets]).T
        ways_of = np.array([orders[drawn] for drawn in sets], dtype=float)
        steps.append(_Step(parents, additions, ways_of, tuple(spans)))
        drawing = [(drawn, orders[drawn]) for drawn in sets if outcomes[drawn] == _DRAWING]
    return steps


def finishes(shown: Hand, shoes: Ints, hit_soft_17: bool) -> Floats:
    """Chances by cards drawn (from one), outcome and shoe. They add up to less than 1 if a shoe runs out."""
    steps = _steps(shown, hit_soft_17)
    chances = np.zeros((len(steps), OUTCOMES + 1, len(shoes)))  # the last is to draw on
    for start in range(0, len(shoes), _BATCH):
        batch = slice(start, start + _BATCH)
        _fill(chances[:, :, batch], steps, np.ascontiguousarray(shoes[batch].T, dtype=float))
    return chances[:, :OUTCOMES]


def _fill(chances: Floats, steps: list[_Step], held: Floats) -> None:
    """`held` is by rank and shoe."""
    left = np.maximum(held - np.arange(len(steps))[:, None, None], 0).reshape(-1, held.shape[1])
    cards = held.sum(axis=0)
    ways, all_ways, draws_on = np.ones((1, len(cards))), np.ones(len(cards)), np.ones(len(cards))
    for depth, step in enumerate(steps):
        ways = ways.take(step.parents, axis=0)
        ways *= left.take(step.additions, axis=0)
        here = chances[depth]
        for outcome, rows in step.outcomes:
            # Not `@`: BLAS would wake a thread on every core, and leave them spinning.
            np.einsum("d,ds->s", step.orders[rows], ways[rows], out=here[outcome])
        all_ways *= np.maximum(cards - depth, 1)
        here /= all_ways
        # Busts are the most numerous sets, so they are taken as what is left over.
        here[BUST] = draws_on * (cards > depth) - here.sum(axis=0)
        draws_on = here[_DRAWING]

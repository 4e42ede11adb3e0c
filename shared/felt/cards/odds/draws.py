"""Every hand that a hand can grow into without busting, as arrays."""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from felt.cards.odds.dealer_totals import Floats, Ints
from felt.cards.odds.ranks import ACE, VALUES, Hand

Flags = NDArray[np.bool_]

_POINTS = np.array(VALUES)
_DIGITS = 32 ** np.arange(10)  # a set of cards is one number, with five bits for each rank


@cache
def _sets() -> tuple[Ints, Ints, Ints]:
    """The sets of cards of up to 21 points, fewest points first; their points; and each with a card more."""
    sets = np.zeros((1, 10), dtype=np.int64)
    for place, card in enumerate(VALUES):
        sets = np.concatenate([sets + copies * (card == _POINTS) for copies in range(21 // card + 1)])
        sets = sets[sets[:, : place + 1] @ _POINTS[: place + 1] <= 21]
    sets = sets[np.argsort(sets @ _POINTS, kind="stable")]
    points, keys = sets @ _POINTS, sets @ _DIGITS
    order = np.argsort(keys)
    found = order[np.searchsorted(keys[order], keys[:, None] + _DIGITS).clip(max=len(keys) - 1)]
    return sets, points, np.where(points[:, None] + _POINTS <= 21, found, len(sets))


def _with_a_bust(values: Floats) -> Floats:
    return np.concatenate([values, np.zeros((1, values.shape[1]))])


class Draws:
    """The hands that `hand` can become, from each of `shoes`. Hand 0 is `hand` itself.

    Values are by hand, then shoe. A bust is worth 0, so callers count a hand's worth from there.
    """

    def __init__(self, hand: Hand, shoes: ArrayLike) -> None:
        sets, points, following = _sets()
        starts = np.searchsorted(points, np.arange(23 - sum(hand))).tolist()
        size = starts[-1]
        drawn, hard = sets[:size], points[:size] + sum(hand)
        self.soft: Flags = (hard <= 11) & ((drawn[:, 0] > 0) | (ACE in hand))
        self.total: Ints = hard + 10 * self.soft
        self.cards: Ints = drawn.sum(axis=1) + len(hand)
        self.following: Ints = following[:size].clip(max=size)  # `size` stands for a bust
        # By rank, shoe and hand at first, since numpy is slow along a short last axis.
        left = np.asarray(shoes).T[:, :, None] - np.ascontiguousarray(drawn.T)[:, None, :]
        possible = (left >= 0).all(axis=0)
        left *= possible
        self.possible: Flags = possible.T
        self.left: Ints = left.T
        chances = left / np.maximum(left.sum(axis=0), 1)
        self.chances: Floats = np.ascontiguousarray(chances.transpose(2, 0, 1))  # by hand, card and shoe
        self._levels = [slice(*ends) for ends in pairwise(starts)]

    def distinct_shoes(self) -> tuple[Ints, Ints]:
        """The shoes in `left` without repeats, and where each of `left` is among them."""
        left = self.left.T.reshape(10, -1)
        gone = np.einsum("r,rs->s", _DIGITS, left.max(axis=1, keepdims=True) - left)
        keys = np.where(self.possible.T.ravel(), gone, -1)
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return left.take(firsts, axis=1).T, places.reshape(self.possible.T.shape).T

    def after_a_card(self, values: Floats) -> Floats:
        return self._average(_with_a_bust(values), slice(None))

    def play(self, stop: Floats, hits: Flags | None = None) -> tuple[Floats, Floats]:
        """What each hand is worth, and what hitting it is. It hits where `hits` says, or else where best."""
        worth, hit = _with_a_bust(stop), np.empty_like(stop)
        for level in reversed(self._levels):
            hit[level] = self._average(worth, level)
            if hits is None:
                wanted = (hit[level] > stop[level]) & (self.total[level, None] < 21)
            else:
                wanted = hits[level, None]
            np.copyto(worth[level], hit[level], where=wanted)
        return worth[:-1], hit

    def reach(self, starts: Floats, hits: Flags) -> Floats:
        """How often each hand is held, if play begins as in `starts` and hits where `hits` says."""
        often = _with_a_bust(starts)
        for level in self._levels:
            hitting = level.start + np.flatnonzero(hits[level] & often[level].any(axis=1))
            onward = often[hitting, None, :] * self.chances[hitting]
            for shoe in range(often.shape[1]) if len(hitting) else ():
                often[:, shoe] += np.bincount(
                    self.following[hitting].ravel(), onward[:, :, shoe].ravel(), len(often)
                )
        return often[:-1]

    def _average(self, padded: Floats, hands: slice) -> Floats:
        average: Floats = np.einsum(
            "hcs,hcs->hs", self.chances[hands], padded.take(self.following[hands], axis=0)
        )
        return average

"""The ways to order a shoe."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from felt.cards.card import Card


class Shuffle(Protocol):
    def shuffled(self, cards: Sequence[Card], chance: Random) -> list[Card]:
        """The same cards in dealing order. `chance` is the only randomness that it may use."""


@dataclass(frozen=True)
class RandomShuffle:
    """Fisher-Yates, which is as unbiased as `chance`. The dealer passes the operating system's."""

    def shuffled(self, cards: Sequence[Card], chance: Random) -> list[Card]:
        order = list(cards)
        chance.shuffle(order)
        return order


@dataclass(frozen=True)
class NoShuffle:
    """Leaves the cards as they come."""

    def shuffled(self, cards: Sequence[Card], chance: Random) -> list[Card]:
        return list(cards)


@dataclass(frozen=True)
class PerfectShuffle:
    """Faro out-shuffles: cut exactly in half and interleave, the top card staying on top."""

    passes: int = 1

    def shuffled(self, cards: Sequence[Card], chance: Random) -> list[Card]:
        order = list(cards)
        cut = (len(order) + 1) // 2
        for _ in range(self.passes):
            order[::2], order[1::2] = order[:cut], order[cut:]
        return order

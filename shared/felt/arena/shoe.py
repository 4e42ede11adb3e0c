"""The arena's cards: a shoe whose order depends only on a seed and on the shoe's number."""

from collections.abc import Iterable, Sequence
from copy import copy
from hashlib import shake_128
from random import Random
from typing import Self

from felt.base.errors import BadInputError, FeltError
from felt.cards import Card, RandomShuffle, Shuffle, new_deck
from felt.engine.interface.rules import Rules

_SPARE_BYTES = 16  # beyond what the orders of the cards need, so that no bias can be measured


class SeededShoe:
    """It is a round's `Luck`.

    It does one step of Fisher-Yates for each card that is dealt, since most of a deck never is. The steps
    are the digits of one long hash, which is cheap to copy, and which no earlier round can have changed.
    """

    def __init__(self, rules: Rules, seed: int) -> None:
        self._seed, self._cut, self._cards = seed, rules.shoe_cut(), new_deck(rules.shoe_plan()[0])
        shuffle = rules.shuffler()
        self._fixed_shuffle: Shuffle | None = None if isinstance(shuffle, RandomShuffle) else shuffle
        self.order: list[Card] = []  # final as far as `position`
        self.number = self.position = self._discards = self._chosen = self._digits = 0
        self.picked: int | None = None

    def open_round(self, *, fresh: bool) -> bool:
        """Whether it was shuffled."""
        if shuffled := fresh or not self.order or self.position >= self._cut:
            self.number, self.order, self.position = self.number + 1, [], 0
            self._add(self._cards)
        self._discards, self.picked = self.position, None
        return shuffled

    def card(self) -> Card:
        order, position = self.order, self.position
        if position == len(order):
            self._add(order[: self._discards] or new_deck())
            self._discards = 0
        if position >= self._chosen:
            self._digits, ahead = divmod(self._digits, len(order) - position)
            order[position], order[position + ahead] = order[position + ahead], order[position]
        self.position = position + 1
        return order[position]

    def _pick(self, options: Sequence[int]) -> int:
        if self.picked is None:
            self.picked = options[self._hash("pick", 0) % len(options)]
        return self.picked

    def _add(self, cards: list[Card]) -> None:
        if self._fixed_shuffle:
            self.order += self._fixed_shuffle.shuffled(cards, None)  # type: ignore[arg-type]
            self._chosen = len(self.order)
        else:
            self._chosen, self._digits = self.position, self._hash(self.position, len(cards))
            self.order += cards

    def _hash(self, purpose: object, cards: int) -> int:
        size = cards * cards.bit_length() // 8 + _SPARE_BYTES
        return int.from_bytes(shake_128(f"{self._seed} {self.number} {purpose}".encode()).digest(size))

    def stack(self, cards: Iterable[Card]) -> None:
        """Bring these to the top of what is undealt."""
        self._chosen = max(self._chosen, self.position)
        for place, card in enumerate(cards, self.position):
            if card not in self.order[place:]:
                raise BadInputError(f"The shoe does not hold the {card} that often.")
            self.order.insert(place, self.order.pop(self.order.index(card, place)))
            self._chosen = max(self._chosen, place + 1)

    def copy(self) -> Self:
        twin = copy(self)
        twin.order = list(self.order)
        return twin

    def reseed(self, seed: int) -> None:
        """Another chance for all that is undealt, even where the rules' own shuffle has none."""
        self._seed, self._chosen = seed, self.position
        self.order[self.position :] = sorted(
            self.order[self.position :]
        )  # or they would tell of the old deal
        self._digits = self._hash(self.position, len(self.order) - self.position)

    def rewound(self, start: int, known: Sequence[Card], chance: Random) -> Self:
        """Back at a round's `start`, to deal the `known` cards again, and others where those are hidden."""
        twin, end = self.copy(), len(self._cards)
        if len(self.order) > end:
            raise FeltError("The shoe has run out in this round, so its cards cannot be dealt afresh.")
        unseen = sorted(self.order[start:])
        for card in known:
            if card is not Card.HIDDEN:
                unseen.remove(card)
        dealt = [unseen.pop(chance.randrange(len(unseen))) if c is Card.HIDDEN else c for c in known]
        twin.order[start:] = dealt + unseen
        twin.reseed(chance.getrandbits(64))
        twin.position = start
        return twin

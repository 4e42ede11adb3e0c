"""A shoe that the house commits to before the players' seeds decide how it is dealt."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from felt.cards import proofs
from felt.cards.card import Card
from felt.cards.shoe import ShuffledShoe
from felt.cards.shuffles import Shuffle


class Prover(ABC):
    """What a shoe must also do, for a `random` table to prove its shuffles."""

    @abstractmethod
    def commit(self, size: int, *, by_card: bool) -> str:
        """Start again with whole decks. Returns the root: that of a tree, if cards are proved one by one."""

    @abstractmethod
    def stir(self, mix: str) -> None:
        """Take in the seeds. No card is dealt before."""

    @abstractmethod
    def reveal(self) -> str:
        """The secret."""

    @abstractmethod
    def prove(self, position: int) -> tuple[str | None, tuple[str, ...]]:
        """The salt and path of one card."""


class ProvableShoe(ShuffledShoe, Prover):
    """Between `commit` and `renew`, the order follows from `secret` and the mix; otherwise from chance."""

    def __init__(self, chance: Random) -> None:
        super().__init__(chance)
        self.secret: str | None = None
        self._size = 0
        self._mix: str | None = None
        self._tree: proofs.Tree | None = None
        self._slots: list[int] = []

    @property
    def is_derived(self) -> bool:
        """Whether the secret and the log are enough to tell the order."""
        return self._mix is not None or not self.order

    def resume(self, secret: str | None, size: int, order: Sequence[Card]) -> None:
        """Go on with a shoe that was kept. Without an `order`, it must be stirred again."""
        self.secret, self._size, self.order = secret, size, list(order)

    def renew(self, shuffle: Shuffle, decks: int) -> None:
        super().renew(shuffle, decks)
        self.secret = self._mix = None

    def commit(self, size: int, *, by_card: bool) -> str:
        self.secret, self._size = self._chance.randbytes(32).hex(), size
        self.order, self._slots, self._mix = [], [], None
        self._tree = proofs.Tree(self.secret) if by_card else None
        return self._tree.root if self._tree else proofs.digest_of(self.secret)

    def stir(self, mix: str) -> None:
        self._mix = mix

    def reveal(self) -> str:
        assert self.secret is not None
        return self.secret

    def prove(self, position: int) -> tuple[str, tuple[str, ...]]:
        self._tree = self._tree or proofs.Tree(self.reveal())
        return self._tree.proof((self._slots or self._stirred_slots())[position])

    def _stirred_slots(self) -> list[int]:
        assert self._mix is not None
        self._slots = proofs.slots(self._mix, self._size)
        return self._slots

    def card_at(self, position: int) -> Card:
        return (self.order or self._cards())[position]

    def extend(self, shuffle: Shuffle, discards: int) -> None:
        if self._mix is None:
            super().extend(shuffle, discards)
        else:
            self.order = self._cards() + proofs.refill(self._cards(), discards, self.reveal(), self._mix)

    def pick(self, options: Sequence[int]) -> int:
        return super().pick(options) if self._mix is None else proofs.picked(options, self._mix)

    def shuffle_undealt(self, shuffle: Shuffle, position: int) -> None:
        """Leave the commitment from `position` on. The secret still proves the cards before it."""
        cards = self._cards()
        cards[position:] = shuffle.shuffled(cards[position:], self._chance)
        self._mix = None

    def _cards(self) -> list[Card]:
        """Worked out only when it is needed, so that a dealer with many tables restarts quickly."""
        if not self.order:
            assert self._mix is not None
            if tree := self._tree:
                self.order = [tree.cards[slot] for slot in self._stirred_slots()]
            else:
                self.order = proofs.shoe_order(self.reveal(), self._mix, self._size)
        return self.order

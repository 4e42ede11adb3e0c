"""Checking one shoe: its seeds against their promises, and its cards against its root."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from msgspec import convert
from pydantic import AfterValidator

from felt.base.records import Model
from felt.cards import Card, proofs
from felt.cards.card import DECK_SIZE
from felt.cards.proofs import TREE_DEPTH
from felt.engine.events import CardSource, RoundOpened, Shuffled
from felt.engine.proof_events import Digest, Proved, Seeded
from felt.engine.shoe_state import Commitment

_MAX_DECKS = 8
_MAX_REFILLS = 8  # the fullest table cannot use so many cards in a round
_Digest = Annotated[str, AfterValidator(lambda text: convert(text, Digest))]  # pydantic ignores its pattern


class BrokenProofError(Exception):
    """Its message is a sentence that says what the dealer did."""


class ShoeInUse(Model, frozen=True):
    """What one who comes in mid-shoe needs, to check the rounds from `position` on."""

    root: _Digest
    mix: _Digest
    cards: int
    cut: int
    position: int

    @classmethod
    def at(cls, opened: RoundOpened) -> Self | None:
        if (start := opened.start) is None or (proof := start.proof) is None:
            return None
        cut = start.rules.shoe_cut()
        return cls(
            root=proof.root, mix=proof.mix, cards=start.shoe_size, cut=cut, position=start.shoe_position
        )


class ShoeCheck:
    def __init__(self, root: str, size: int, cut: int) -> None:
        self.root, self.cut, self._size = root, cut, size
        self.commitment: Commitment | None = None  # until the first card
        self.mix = ""
        self.position = 0
        self.own_seed = False
        self.reshuffled = False  # by hand, after a loss of data
        self.fault = ""  # one that spoils every round of the shoe
        self.withheld: tuple[int, ...] = ()
        self._refills: list[int] = []
        if size % DECK_SIZE or not 0 < cut <= size <= _MAX_DECKS * DECK_SIZE:
            self.fault = f"No shoe has {size} cards and its cut at {cut}."

    @classmethod
    def committed(cls, event: Shuffled) -> Self:
        assert event.root is not None
        shoe = cls(event.root, event.cards, event.cut or 0)
        shoe.commitment = Commitment(event.root, event.promises, event.seq)
        if not all(0 <= seat < 256 for seat in event.promises):
            shoe.fault, shoe.commitment.awaited = "A promise is listed for a seat that no table has.", set()
        return shoe

    @classmethod
    def resumed(cls, in_use: ShoeInUse) -> Self:
        shoe = cls(in_use.root, in_use.cards, in_use.cut)
        shoe.mix, shoe.position = in_use.mix, in_use.position
        return shoe

    @property
    def is_spent(self) -> bool:
        return self.position >= self.cut or self.reshuffled

    def take_seed(self, event: Seeded) -> None:
        commitment = self.commitment
        if event.root != self.root:
            raise BrokenProofError(f"The seed of seat {event.seat} answers another root than the shoe's.")
        if commitment is None or event.seat not in commitment.awaited:
            raise BrokenProofError(f"Seat {event.seat} gave a seed that the shoe was not waiting for.")
        if not commitment.is_kept_by(event.seat, event.seed):
            raise BrokenProofError(f"The seed of seat {event.seat} is not the one that it promised.")
        commitment.take(event.seat, event.seed)

    def seal(self) -> list[str]:
        """The seeds are all in. Returns notes for the verdict."""
        assert self.commitment is not None
        commitment, self.commitment = self.commitment, None
        self.mix = commitment.sealed().mix
        if self.withheld != commitment.withheld():
            raise BrokenProofError("The seeds that are missing are not those that were logged as withheld.")
        return [] if commitment.seeds else ["No player's seed went into the shoe."]

    def refill(self, event: Shuffled) -> None:
        """`position` is still that of the round's first card, so all before it are discards."""
        discards = 0 if self._refills else self.position
        due = (CardSource.DISCARDS, discards) if discards else (CardSource.FRESH_DECK, DECK_SIZE)
        if (event.source, event.cards) != due or discards > self._size or len(self._refills) == _MAX_REFILLS:
            raise BrokenProofError("The shoe was refilled with other cards than its discards.")
        self._refills.append(discards)

    def order(self, secret: str | None) -> list[Card]:
        if secret is None or proofs.digest_of(secret) != self.root:
            raise BrokenProofError("The shoe retired without the secret that the dealer had committed to.")
        if self.fault or not self.mix:
            return []
        order = proofs.shoe_order(secret, self.mix, self._size)
        for discards in self._refills:
            order += proofs.refill(order, discards, secret, self.mix)
        return order

    def check_proofs(self, cards: Sequence[Card], given: Iterable[Proved]) -> None:
        """Each card that is not hidden must have a proof. `cards` are from the top of the deck."""
        seen = {position: card for position, card in enumerate(cards) if card is not Card.HIDDEN}
        if self._size != DECK_SIZE or self.position != len(cards) or len(cards) > DECK_SIZE:
            raise BrokenProofError("The hand was not dealt from one fresh deck.")
        if len(set(seen.values())) < len(seen):
            raise BrokenProofError("One card was dealt twice.")
        slots, unproved = proofs.slots(self.mix, DECK_SIZE), set(seen)
        for proof in given:
            if proof.salt is None or (card := seen.get(proof.position)) is None:
                continue
            slot = slots[proof.position]
            if len(proof.path) != TREE_DEPTH or self.root != proofs.root_from(
                card, slot, proof.salt, proof.path
            ):
                raise BrokenProofError(
                    f"The {card} at position {proof.position} is not the card that was committed there."
                )
            unproved.discard(proof.position)
        if unproved:
            raise BrokenProofError(f"The {seen[min(unproved)]} came with no proof.")


def mismatch(order: Sequence[Card], position: int, cards: Sequence[Card]) -> str:
    """How the cards that were dealt from `position` on differ from the shoe's order, if they do."""
    if position < 0 or position + len(cards) > len(order):
        return "More cards were dealt than the shoe held."
    for place, card in enumerate(cards, position):
        if card != order[place]:
            return f"The dealer dealt {card} from position {place}, where the shoe held {order[place]}."
    return ""

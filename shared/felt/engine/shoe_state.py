"""What the log says of a table's shoe. The cards themselves are the croupier's."""

from collections.abc import Mapping

from felt.cards.proofs import digest_of, mix_of
from felt.engine.events import CardSource, RoundStart, Shuffled
from felt.engine.interface.events import Event
from felt.engine.proof_events import Promised, Retired, Seeded, ShoeProof


class Commitment:
    """A shoe between its commitment and its first card, while the seeds come in.

    Promises and seeds are by seat. A seat that has left, or has promised anew, is no longer `awaited`.
    """

    def __init__(self, root: str, promises: Mapping[int, str], seq: int) -> None:
        self.root, self.promises, self._seq = root, promises, seq
        self.seeds: dict[int, str] = {}
        self.awaited = set(promises)
        self._sealed: ShoeProof | None = None

    def is_kept_by(self, seat: int, seed: str) -> bool:
        return digest_of(seed) == self.promises[seat]

    def take(self, seat: int, seed: str) -> None:
        self.seeds[seat], self._sealed = seed, None
        self.awaited.discard(seat)

    def withheld(self) -> tuple[int, ...]:
        return tuple(sorted(self.promises.keys() - self.seeds.keys()))

    def sealed(self) -> ShoeProof:
        if self._sealed is None:
            self._sealed = ShoeProof(root=self.root, mix=mix_of(self.root, self.seeds), seq=self._seq)
        return self._sealed


class ShoeState:
    def __init__(self, start: RoundStart, cut: int) -> None:
        self.number, self.size, self.cut = start.shoe, start.shoe_size, cut
        self.position = self.discards = start.shoe_position
        self.promises = dict(start.promises)  # for the next shoe, by seat
        self.commitment: Commitment | None = None  # of a provable shoe, until its first card
        self.proof = start.proof  # from then on
        self.reshuffled = False  # so that its proof no longer holds

    @property
    def is_spent(self) -> bool:
        return not self.size or self.reshuffled or self.position >= self.cut

    def evolve(self, event: Event) -> None:
        match event:
            case Shuffled(source=CardSource.NEW_SHOE):
                self._replace(event.cards)
                self.number = event.shoe
                if event.root:
                    self.commitment, self.promises = Commitment(event.root, event.promises, event.seq), {}
            case Shuffled(source=CardSource.UNDEALT):
                self.seal()
                self.reshuffled = self.proof is not None
            case Shuffled():
                self.size, self.discards = self.size + event.cards, 0
            case Promised():
                self.note_promise(event.seat, event.promise)
            case Retired():
                self._replace(0)

    def take_seed(self, event: Seeded) -> None:
        assert self.commitment is not None
        self.commitment.take(event.seat, event.seed)
        self.note_promise(event.seat, event.promise)

    def _replace(self, size: int) -> None:
        self.size, self.position, self.discards = size, 0, 0
        self.commitment, self.proof, self.reshuffled = None, None, False

    def note_promise(self, seat: int, promise: str | None) -> None:
        if promise:
            self.promises[seat] = promise
        else:
            self.promises.pop(seat, None)
        if self.commitment:
            self.commitment.awaited.discard(seat)

    def seal(self) -> None:
        if self.commitment:
            self.proof, self.commitment = self.commitment.sealed(), None

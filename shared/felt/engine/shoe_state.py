"""What the log says of a table's shoe. The cards themselves are the croupier's."""

from felt.engine.commitment import Commitment
from felt.engine.events import CardSource, RoundStart, Shuffled
from felt.engine.interface.events import Event
from felt.engine.proof_events import Promised, Retired, Seeded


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
            case Seeded():
                assert self.commitment is not None
                self.commitment.take(event.seat, event.seed)
                self.note_promise(event.seat, event.promise)
            case Promised():
                self.note_promise(event.seat, event.promise)
            case Retired():
                self._replace(0)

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

"""A shoe between its commitment and its first card, while the seeds come in."""

from collections.abc import Mapping

from felt.cards.proofs import digest_of, mix_of
from felt.engine.proof_events import ShoeProof


class Commitment:
    """Promises and seeds are by seat. A seat that has left, or has promised anew, is no longer `awaited`."""

    def __init__(self, root: str, promises: Mapping[int, str], seq: int) -> None:
        self.root, self.promises, self._seq = root, promises, seq
        self.seeds: dict[int, str] = {}
        self.awaited = set(promises)

    def is_kept_by(self, seat: int, seed: str) -> bool:
        return digest_of(seed) == self.promises[seat]

    def take(self, seat: int, seed: str) -> None:
        self.seeds[seat] = seed
        self.awaited.discard(seat)

    def withheld(self) -> tuple[int, ...]:
        return tuple(sorted(self.promises.keys() - self.seeds.keys()))

    def sealed(self) -> ShoeProof:
        return ShoeProof(root=self.root, mix=mix_of(self.root, self.seeds), seq=self._seq)

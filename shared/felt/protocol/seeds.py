"""A player's seeds: each is promised for one shoe, and revealed once that shoe's root is in the log."""

from random import Random

from felt.audit.verifier import Verifier
from felt.cards.proofs import digest_of
from felt.protocol.replies import Welcome

_KEPT = 4  # the table holds one promise and a shoe another; the rest are for those that crossed in flight


class Seeds:
    """`chance` must be such that the house cannot guess it."""

    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._unrevealed: dict[str, str] = {}  # by promise
        self._promised_in = 0

    def promise(self) -> str:
        seed = self._chance.randbytes(32).hex()
        self._unrevealed[promise := digest_of(seed)] = seed
        if len(self._unrevealed) > _KEPT:
            del self._unrevealed[next(iter(self._unrevealed))]
        return promise

    def owed(self, table: Verifier, place: Welcome, round_number: int) -> dict[str, str] | None:
        """The fields of the `seed` command that is due, if any. Ask only once every event has arrived."""
        if (seat := place.seat) is None:
            return None
        commitment = table.shoe.commitment if table.shoe else None
        awaited = commitment is not None and seat in commitment.awaited
        if commitment and awaited and (seed := self._unrevealed.pop(commitment.promises[seat], None)):
            table.seed_sent(seat)
            return {"root": commitment.root, "seed": seed, "promise": self.promise()}
        # A seat that was resumed may stand on a promise whose seed is on another device.
        stands = table.promises[seat] in self._unrevealed if seat in table.promises else not place.resumed
        if stands or table.is_random is False or self._promised_in == round_number:
            return None
        self._promised_in = round_number
        return {"promise": self.promise()}

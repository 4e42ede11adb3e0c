"""The events by which a `random` table proves its shuffles. docs/proofs.md has the scheme."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from felt.base.records import Record, always
from felt.engine.interface.events import Event, SeatEvent

Digest = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]


class ShoeProof(Record):
    """A shoe that is being dealt. `seq` is the `shuffled` event that committed it."""

    root: Digest
    mix: Digest
    seq: int


class Seeded(SeatEvent):
    """The seed that was promised for the shoe with this `root`, and the `promise` of the next."""

    type = "seeded"
    root: Digest
    seed: Digest
    promise: Digest | None = None


class Promised(SeatEvent):
    """A promise for the next shoe. It gives up any that the seat has not kept yet."""

    type = "promised"
    promise: Digest


class Withheld(Event):
    """The shoe is dealt without the seeds that these seats promised."""

    type = "withheld"
    seats: tuple[int, ...]


class Retired(Event):
    """The shoe is done with, `abandoned` if before its cut. A hold'em deck's secret is never revealed."""

    type = "retired"
    shoe: int
    secret: Digest | None = None
    abandoned: bool = always(False)


class Proved(Event):
    """The proof of the card at `position`. One with an `owner` is for that name alone."""

    type = "proved"
    position: int
    owner: str | None = None
    salt: Digest | None = None
    path: tuple[Digest, ...] = ()

    def _seen_by(self, viewer: str | None) -> Self:
        return self if self.owner in (None, viewer) else replace(self, salt=None, path=())


PROOF_EVENTS = (Seeded, Promised, Withheld, Retired, Proved)

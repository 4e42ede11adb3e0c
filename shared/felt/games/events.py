"""What the events of every game have in common."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

from pydantic import BaseModel

from felt.cards import Card
from felt.games.rules import Seconds


class Event(BaseModel, frozen=True):
    """Something that happened at a table. The table fills in `seq`, `round` and `at` (Unix milliseconds)."""

    seq: int = 0
    type: str
    round: int = 0
    at: int = 0

    def _drawn(self) -> Sequence[Card]:
        """The cards that this event took from the shoe, in dealing order."""
        return ()

    def _picked(self) -> int | None:
        """What this event got from `Luck.pick`, if it asked."""
        return None

    def _seen_by(self, viewer: str | None) -> Self:
        """This event with the cards blanked that `viewer` may not see. Call it through `felt.table.view`."""
        return self


class SeatEvent(Event, frozen=True):
    """`id` is the command that caused it, where the seat's player sent one."""

    seat: int
    id: int | None = None


class DealtHand(BaseModel, frozen=True):
    seat: int
    cards: tuple[Card, ...]


class Dealt(Event, frozen=True):
    type: Literal["dealt"] = "dealt"
    hands: tuple[DealtHand, ...]


class Turn(Event, frozen=True):
    """A move is awaited."""

    type: Literal["turn"] = "turn"
    seat: int
    actions: tuple[str, ...]
    seconds: Seconds


class Moved(SeatEvent, frozen=True):
    """The answer to a turn."""

    action: ClassVar[str]
    timed_out: bool = False

    def _to(self) -> int | None:
        """The amount that the move named."""
        return None


class Settled(Event, frozen=True):
    """One seat's result. `chips` is its stack afterwards."""

    type: Literal["settled"] = "settled"
    seat: int
    name: str
    sitting: int
    net: int
    chips: int

"""What the events of every game have in common."""

from collections.abc import Sequence
from typing import ClassVar, Self

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_CHIPS
from felt.base.records import Record, always
from felt.cards import Card
from felt.engine.interface.markings import DRAWN, marked_cards, marked_fields, seen_by


class Event(Record, tag_field="type"):
    """Something that happened at a table. The table fills in `seq`, `round` and `at` (Unix milliseconds)."""

    type: ClassVar[str]
    seq: int = 0
    round: int = 0
    at: int = 0

    def _drawn(self) -> Sequence[Card]:
        """The cards that this event took from the shoe, in dealing order."""
        if not marked_fields(type(self)):
            return ()
        return [marked.card for marked in marked_cards(self) if marked.marking in DRAWN]

    def _seen_by(self, viewer: str | None) -> Self:
        """This event with the cards blanked that `viewer` may not see. Call it through `views.view`."""
        return seen_by(self, viewer) if marked_fields(type(self)) else self


class Unknown(Event):
    """Of a type that this version does not know, which `named` gives."""

    type = "unknown"
    named: str


class SeatEvent(Event):
    """`id` is the command that caused it, where the seat's player sent one."""

    seat: int
    id: int | None = None


class DealtHand(Record):
    seat: int
    cards: tuple[Card, ...]


class Dealt(Event):
    type = "dealt"
    hands: tuple[DealtHand, ...]

    def _picked(self) -> int | None:
        """What the deal got from `Luck._pick`, if it asked."""
        return None

    def _left_out(self) -> Sequence[int]:
        """The seats of the entrants who must wait for a later round."""
        return ()


class Turn(Event):
    """A move is awaited."""

    type = "turn"
    seat: int
    actions: tuple[str, ...]
    seconds: int | float

    def _check_amount(self, action: str, to: int | None) -> None:
        """For a move that names one. A subclass may bound it with the fields `min_to` and `max_to`."""
        least, most = getattr(self, "min_to", 0), getattr(self, "max_to", MAX_CHIPS)
        if to is None or not least <= to <= most:
            span = f"between {least} and {most}" if least < most else most
            raise RefusedError(Code.BAD_AMOUNT, f"A {action} must come to {span} here.")


class Moved(SeatEvent):
    """The answer to a turn."""

    action: ClassVar[str]
    timed_out: bool = always(False)

    def _to(self) -> int | None:
        """The amount that the move named."""
        return getattr(self, "to", None)


class Settled(Event):
    """One seat's result. `chips` is its stack afterwards. A `tournament`'s chips never reach the bank."""

    type = "settled"
    seat: int
    name: str
    sitting: int
    net: int
    chips: int
    tournament: str | None = None


def could_be(seen: Sequence[Card], cards: Sequence[Card]) -> bool:
    """Whether these are the cards that were seen, where those were not hidden."""
    return len(seen) == len(cards) and all(a in (Card.HIDDEN, b) for a, b in zip(seen, cards, strict=True))

"""The events that only a tournament's tables have."""

from enum import StrEnum

from felt.base.records import Record
from felt.engine.interface.events import Event


class Blinds(Record):
    small_blind: int
    big_blind: int
    ante: int = 0


class Hold(StrEnum):
    """Why a table is not dealt to."""

    GATHERING = "gathering"  # the tournament has not begun
    BREAK = "break"
    HAND_FOR_HAND = "hand_for_hand"  # until the other tables have finished their hands
    SHORT = "short"  # until players come from another table
    CALLED_OFF = "called_off"


class Division(StrEnum):
    """What becomes of the pool when a tournament is called off."""

    REFUND = "refund"  # every entry goes back
    CHIPS = "chips"  # those still in get the least prize that they were sure of, and the rest by their stacks
    EQUAL = "equal"  # those still in share it equally


class Payment(StrEnum):
    PRIZE = "prize"
    REFUND = "refund"
    SHARE = "share"  # of a tournament that was called off


class Held(Event):
    """A hand in play is finished, and no other is dealt until `released`. A break has `seconds` left."""

    type = "held"
    why: Hold
    seconds: int | None = None


class Released(Event):
    """The table is dealt to again, or for the first time."""

    type = "released"


class LevelSet(Event):
    """The blinds from the next hand on. A `rules_changed` follows before that hand."""

    type = "level_set"
    level: int
    small_blind: int
    big_blind: int
    ante: int = 0

    @property
    def _blinds(self) -> Blinds:
        return Blinds(small_blind=self.small_blind, big_blind=self.big_blind, ante=self.ante)


class CalledOff(Event):
    """The tournament ends once the hands in play have. `seat` is the opener's, at the opener's table."""

    type = "called_off"
    division: Division
    seat: int | None = None
    id: int | None = None


class Paid(Event):
    """`amount` goes from the tournament's pool to the bank account of `name`, who may have left already."""

    type = "paid"
    tournament: str
    name: str
    amount: int
    why: Payment
    place: int | None = None


TOURNAMENT_EVENTS: tuple[type[Event], ...] = (Held, Released, LevelSet, CalledOff, Paid)

"""The events of what players do at a table besides playing: sitting out, talking, and running their own."""

from enum import StrEnum

from felt.engine.interface.events import Event, SeatEvent


class SatOut(SeatEvent):
    """The seat is left out from the next round on. With `timed_out`, its player did not ask for that."""

    type = "sat_out"
    timed_out: bool = False


class SatIn(SeatEvent):
    """One who `posts` would rather pay a blind at once than wait for the big blind."""

    type = "sat_in"
    posts: bool = False


class TimeAdded(SeatEvent):
    """The awaited turn has `seconds` more, and the seat's time bank has `left`."""

    type = "time_added"
    seconds: int
    left: int


class ToppingUp(SeatEvent):
    """When the round is over, a `bought` adds as much of `amount` as the stack then has room for."""

    type = "topping_up"
    amount: int


class MayShow(Event):
    """The round is settled, and stays open for `seconds` so that these seats may show their hands."""

    type = "may_show"
    seats: tuple[int, ...]
    seconds: int | float


class Showing(SeatEvent):
    """The seat's player chose to show. The game's own event for that follows."""

    type = "showing"


class ShowingEnded(Event):
    """The hands that are still hidden stay so."""

    type = "showing_ended"


class Said(SeatEvent):
    type = "said"
    name: str
    text: str


class Pauser(StrEnum):
    HOST = "host"
    OPENER = "opener"


class Paused(Event):
    """A round in play is finished, and no other is dealt. `seat` is the opener's; the host has none.

    A tournament's opener pauses all its tables. At those where they have no seat, it is `by_opener`.
    """

    type = "paused"
    seat: int | None = None
    id: int | None = None
    by_opener: bool = False


class Resumed(Event):
    type = "resumed"
    seat: int | None = None
    id: int | None = None
    by_opener: bool = False


class BlindsSet(SeatEvent):
    """By the table's opener. A `rules_changed` follows before the next hand."""

    type = "blinds_set"
    small_blind: int
    big_blind: int


class Removed(SeatEvent):
    """The opener, in `seat`, has removed the player `name`, who leaves after any round they are in."""

    type = "removed"
    name: str


PLAYER_EVENTS: tuple[type[Event], ...] = (
    SatOut,
    SatIn,
    TimeAdded,
    ToppingUp,
    MayShow,
    Showing,
    ShowingEnded,
    Said,
    Paused,
    Resumed,
    BlindsSet,
    Removed,
)

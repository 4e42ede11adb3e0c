"""The events that every table has, and the stored form of all events."""

from enum import StrEnum
from functools import cache, reduce
from operator import not_, or_
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from felt.games.events import Dealt, Event, SeatEvent, Settled, Turn
from felt.games.registry import GAMES, AnyRules
from felt.limits import FORMAT


class Departure(StrEnum):
    ASKED = "asked"
    IDLE = "idle"
    MADE_ROOM = "made_room"
    FINISHED = "finished"


class Seated(BaseModel, frozen=True):
    seat: int
    name: str
    chips: int
    bot: bool = Field(False, exclude_if=not_)


class RoundStart(BaseModel, frozen=True):
    """What else a round needs to stand alone. `sittings` and `ids` run parallel to the event's `seats`."""

    format: int = FORMAT
    table: str
    rules: AnyRules
    sittings: tuple[int, ...] = ()
    ids: tuple[int, ...] = ()
    shoe: int = 0
    shoe_size: int = 0
    shoe_position: int = 0
    carry: dict[str, int] = Field({}, exclude_if=not_)
    players: int | None = None
    leaving: dict[int, Departure] = Field({}, exclude_if=not_)


class RoundOpened(Event, frozen=True):
    """The last round is over. `start` is in the log, but is too large to travel in a datagram.

    `auto` marks a round of a tournament under way, which is dealt after a pause with no `ready`.
    """

    type: Literal["round_opened"] = "round_opened"
    game: str
    rules: str
    seats: tuple[Seated, ...]
    auto: bool = Field(False, exclude_if=not_)
    start: RoundStart | None = None


class Joined(SeatEvent, frozen=True):
    """`players` is how many the opener of a tournament asks for."""

    type: Literal["joined"] = "joined"
    name: str
    sitting: int
    chips: int
    bot: bool = False
    players: int | None = None


class Readied(SeatEvent, frozen=True):
    type: Literal["readied"] = "readied"
    bet: int


class Bought(SeatEvent, frozen=True):
    """`amount` was added to the stack, which is now `chips`."""

    type: Literal["bought"] = "bought"
    sitting: int
    amount: int
    chips: int


class Leaving(SeatEvent, frozen=True):
    """The seat will be freed when the round ends."""

    type: Literal["leaving"] = "leaving"
    reason: Departure


class Left(SeatEvent, frozen=True):
    type: Literal["left"] = "left"
    name: str
    sitting: int
    chips: int
    reason: Departure


class Started(SeatEvent, frozen=True):
    """A tournament's opener will wait for no more than the `players` who are there."""

    type: Literal["started"] = "started"
    players: int


class Stayed(SeatEvent, frozen=True):
    """One who was being blinded away has come back."""

    type: Literal["stayed"] = "stayed"


class Placed(Event, frozen=True):
    """A player's place in a tournament; 1 is the winner."""

    type: Literal["placed"] = "placed"
    seat: int
    name: str
    place: int


class CardSource(StrEnum):
    NEW_SHOE = "new_shoe"
    DISCARDS = "discards"
    FRESH_DECK = "fresh_deck"


class Shuffled(Event, frozen=True):
    """Shoe number `shoe` was filled with `cards` cards, or, when it ran out in a round, given that many."""

    type: Literal["shuffled"] = "shuffled"
    shoe: int
    cards: int
    source: CardSource


_TABLE_EVENTS = (RoundOpened, Joined, Readied, Bought, Leaving, Left, Shuffled, Started, Stayed, Placed)


@cache
def event_reader(game: str) -> TypeAdapter[Event]:
    """Reads one game's events. Of a game that is not registered, it reads what all games share."""
    own = GAMES[game].events if game in GAMES else (Dealt, Turn, Settled)
    union = reduce(or_, (*_TABLE_EVENTS, *own))
    return TypeAdapter(Annotated[union, Field(discriminator="type")])  # type: ignore[arg-type]


def event_types() -> list[str]:
    models: list[type[Event]] = [*_TABLE_EVENTS, *(model for game in GAMES.values() for model in game.events)]
    return sorted({model.model_fields["type"].default for model in models})


def event_json(event: Event) -> bytes:
    return event.__pydantic_serializer__.to_json(event, exclude_none=True)

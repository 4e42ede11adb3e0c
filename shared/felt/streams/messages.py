"""What the services say to one another.

A `link` names one client address at one edge. An answer goes to the link that asked, and a sitting takes
commands only from the link that joined or resumed it last.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, TypeAdapter

from felt.errors import RefusedError
from felt.protocol.replies import Listing, Welcome
from felt.protocol.requests import Order
from felt.table.menu import Menu

# Starts the `key_hash` of a text player, which is of an address and holds the name only while it is seated.
KEYLESS = "address:"


class Refusal(BaseModel, frozen=True):
    code: str
    message: str

    @classmethod
    def of(cls, error: RefusedError) -> Self:
        return cls(code=error.code, message=error.message)


class Terms(BaseModel, frozen=True):
    """What it takes to sit at a table: all that the bank needs to know of its rules."""

    least: int
    most: int | None = None


class JoinRequest(BaseModel, frozen=True):
    """`terms` is a refusal where the room has no such table, which matters only to a new sitting."""

    kind: Literal["join"] = "join"
    link: str
    xid: str
    name: str
    key_hash: str
    rules: str
    table: str | None = None
    terms: Terms | Refusal
    buy_in: int | None = None
    resume: bool = False
    bot: bool = False
    players: int | None = None
    new_table: bool = False


class BuyRequest(BaseModel, frozen=True):
    kind: Literal["buy"] = "buy"
    link: str
    sitting: int
    id: int
    chips: int | None = None
    terms: Terms


class SitCredit(BaseModel, frozen=True):
    """The bank holds `chips` until the dealer seats this player or voids the hold."""

    kind: Literal["sit"] = "sit"
    link: str
    xid: str
    name: str
    sitting: int
    chips: int
    rules: str
    table: str | None = None
    bot: bool = False
    players: int | None = None
    new_table: bool = False


class ResumeCredit(BaseModel, frozen=True):
    """The key is right, and as far as the bank knows the sitting goes on."""

    kind: Literal["resume"] = "resume"
    link: str
    xid: str
    sitting: int
    resumed: bool  # False for a copy of the join that began the sitting
    only_resume: bool


class BuyCredit(BaseModel, frozen=True):
    """The bank holds `chips`, or gives its `refusal`. The dealer answers, since it knows the ids."""

    kind: Literal["buy"] = "buy"
    link: str
    sitting: int
    id: int
    chips: int = 0
    refusal: Refusal | None = None


class PlayCommand(BaseModel, frozen=True):
    kind: Literal["play"] = "play"
    link: str
    sitting: int
    order: Order


class WatchCommand(BaseModel, frozen=True):
    kind: Literal["watch"] = "watch"
    link: str
    xid: str
    table: str


class Presence(BaseModel, frozen=True):
    """This sitting's client is still there."""

    kind: Literal["here"] = "here"
    sitting: int


class OpeningAnswer(BaseModel, frozen=True):
    """To a `join` or `watch`: a welcome or a refusal."""

    kind: Literal["opening"] = "opening"
    link: str
    xid: str
    welcome: Welcome | None = None
    refusal: Refusal | None = None


class CommandAnswer(BaseModel, frozen=True):
    kind: Literal["command"] = "command"
    link: str
    sitting: int
    id: int
    refusal: Refusal | None = None


class Void(BaseModel, frozen=True):
    """The dealer did not take these held chips. `id` is the buy's, or 0 for a buy-in."""

    sitting: int
    id: int
    refusal: Refusal


class TableEvents(BaseModel, frozen=True):
    table: str
    game: str
    events: list[dict[str, Any]]


class FeedEntry(BaseModel, frozen=True):
    """One commit of the dealer's."""

    answers: list[Annotated[OpeningAnswer | CommandAnswer, Field(discriminator="kind")]] = []
    voids: list[Void] = []
    tables: list[Listing] = []
    menu: Menu | None = None
    logs: list[TableEvents]


BankRequest = JoinRequest | BuyRequest
Credit = SitCredit | ResumeCredit | BuyCredit
DealerCommand = PlayCommand | WatchCommand | Presence

read_bank_request = TypeAdapter[BankRequest](
    Annotated[BankRequest, Field(discriminator="kind")]
).validate_json
read_credit = TypeAdapter[Credit](Annotated[Credit, Field(discriminator="kind")]).validate_json
read_command = TypeAdapter[DealerCommand](Annotated[DealerCommand, Field(discriminator="kind")]).validate_json


def encode(message: BaseModel) -> bytes:
    return message.__pydantic_serializer__.to_json(message, exclude_none=True)

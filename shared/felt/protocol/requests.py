"""What a client sends, and how a datagram is read."""

from collections.abc import Mapping
from functools import cache
from operator import not_
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationError
from pydantic_core import from_json, to_json

from felt.base import limits
from felt.base.errors import Code, RefusedError, first_fault, shown
from felt.base.names import clean_name
from felt.base.records import Model
from felt.engine.registry import all_actions
from felt.engine.tournament.events import Division
from felt.protocol.chat import clean_chat

_Number = Annotated[int, Field(ge=0, le=limits.MAX_COMMAND_ID)]
_Amount = Annotated[int, Field(ge=0, le=limits.MAX_CHIPS)]
_Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
_AMOUNT_FIELDS = ("bet", "chips", "buy_in", "to", "small_blind", "big_blind")
_MAX_OWN_BYTES = 400  # so that a join fits a datagram


def _echoable(xid: str) -> str:
    if not xid.isprintable() or len(xid) > limits.MAX_XID_CHARACTERS:
        raise ValueError(f"it has at most {limits.MAX_XID_CHARACTERS} printable characters")
    return xid


def _few(fields: dict[str, object]) -> dict[str, object]:
    if len(to_json(fields, serialize_unknown=True)) > _MAX_OWN_BYTES:
        raise ValueError(f"it takes at most {_MAX_OWN_BYTES} bytes; give only the fields that are to change")
    return fields


class Request(Model, frozen=True, strict=True):
    op: str


class Opening(Request, frozen=True):
    """A request made without a token."""

    v: int = limits.PROTOCOL_VERSION
    xid: Annotated[str, AfterValidator(_echoable)] | None = None
    cookie: str = ""
    port: int | None = Field(None, ge=1, le=65535)
    follows: bool = Field(False, exclude_if=not_)  # the client can follow a tournament from table to table


class Discover(Opening, frozen=True):
    op: Literal["discover"] = "discover"
    game: str | None = None
    rules: str | None = None
    pad: object = None


class Join(Opening, frozen=True):
    op: Literal["join"] = "join"
    code: str | None = Field(None, repr=False)
    xid: Annotated[str, Field(min_length=1), AfterValidator(_echoable)]
    name: Annotated[str, AfterValidator(clean_name)]
    key: str = Field(min_length=1, max_length=limits.MAX_KEY_CHARACTERS, repr=False)
    table: str | None = None
    rules: str | None = None
    buy_in: _Amount | None = None
    resume: bool = False
    new_table: bool = False
    bot: bool = False
    players: int | None = Field(None, ge=2, le=limits.MAX_ENTRANTS)
    promise: _Hash | None = None
    own: Annotated[dict[str, object], AfterValidator(_few)] | None = None
    private: bool = Field(False, exclude_if=not_)

    @property
    def opens_a_table(self) -> bool:
        return (self.own is not None or self.private) and not self.resume


class Watch(Opening, frozen=True):
    op: Literal["watch"] = "watch"
    code: str | None = Field(None, repr=False)
    table: str
    ticket: str | None = Field(None, repr=False)  # from an `account`, to see that player's cards
    past: bool = Field(False, exclude_if=not_)  # a table that has closed will do


class AskAccount(Opening, frozen=True):
    op: Literal["account"] = "account"
    code: str | None = Field(None, repr=False)
    xid: Annotated[str, Field(min_length=1), AfterValidator(_echoable)]
    name: Annotated[str, AfterValidator(clean_name)]
    key: str = Field(min_length=1, max_length=limits.MAX_KEY_CHARACTERS, repr=False)


class AskWinnings(Opening, frozen=True):
    op: Literal["winnings"] = "winnings"
    code: str | None = Field(None, repr=False)
    xid: Annotated[str, Field(min_length=1), AfterValidator(_echoable)]


class Browse(Opening, frozen=True):
    op: Literal["tables", "rules", "tournaments"]
    page: _Number = 0


class AskStandings(Opening, frozen=True):
    """`version` is that of the first page, so that the others are of the same moment."""

    op: Literal["standings"] = "standings"
    code: str | None = Field(None, repr=False)
    tournament: str
    page: _Number = 0
    version: _Number | None = None


class Sync(Request, frozen=True):
    op: Literal["sync"] = "sync"
    token: str = Field(repr=False)
    after: _Number
    table: str | None = None  # of a tournament: the one that the client has got to


class Order(Request, frozen=True):
    """A command, without its token."""

    id: _Number
    round: _Number | None = None
    bet: _Amount | None = None
    chips: _Amount | None = None
    turn: _Number | None = None
    to: _Amount | None = None
    root: _Hash | None = None
    seed: _Hash | None = None
    promise: _Hash | None = None


class Command(Order, frozen=True):
    token: str = Field(repr=False, exclude=True)


class _Ready(Command, frozen=True):
    round: _Number


class _Move(Command, frozen=True):
    turn: _Number


class _SitIn(Command, frozen=True):
    post: bool = False


class _Say(Command, frozen=True):
    text: Annotated[str, AfterValidator(clean_chat)]


class _SetBlinds(Command, frozen=True):
    small_blind: _Amount
    big_blind: _Amount


class _Remove(Command, frozen=True):
    name: Annotated[str, AfterValidator(clean_name)]


class _CallOff(Command, frozen=True):
    division: Division = Field(Division.CHIPS, strict=False)


_WITH_OWN_FIELDS: dict[str, type[Command]] = {
    "sit_in": _SitIn,
    "say": _Say,
    "set_blinds": _SetBlinds,
    "remove": _Remove,
    "call_off": _CallOff,
}
_MODELS: dict[str, type[Request]] = {
    "discover": Discover,
    "join": Join,
    "watch": Watch,
    "tables": Browse,
    "rules": Browse,
    "tournaments": Browse,
    "standings": AskStandings,
    "account": AskAccount,
    "winnings": AskWinnings,
    "sync": Sync,
    "ready": _Ready,
    "buy": Command,
    "leave": Command,
    "start": Command,
    "seed": Command,
    "sit_out": Command,
    "more_time": Command,
    "show": Command,
    "pause": Command,
    "resume": Command,
    **_WITH_OWN_FIELDS,
}


def order_of(op: str, number: int, fields: Mapping[str, object]) -> Order:
    """A command for a client to send. It is refused here as the edge would refuse it."""
    try:
        return _WITH_OWN_FIELDS.get(op, Order).model_validate({"op": op, "id": number, "token": "", **fields})
    except ValidationError as error:
        raise RefusedError(_code_of(error), f"{first_fault(error)}.") from None


def _code_of(error: ValidationError) -> Code:
    return Code.BAD_AMOUNT if error.errors()[0]["loc"][0] in _AMOUNT_FIELDS else Code.BAD_REQUEST


@cache
def models() -> dict[str, type[Request]]:
    """By `op`. Each game's moves are ops too."""
    return dict.fromkeys(all_actions(), _Move) | _MODELS


@cache
def moves() -> frozenset[str]:
    """The ops that answer a turn."""
    return frozenset(op for op, model in models().items() if model is _Move)


class BadRequestError(RefusedError):
    """A JSON object that is no request, with whatever in it can label and route the answer."""

    def __init__(self, code: Code, message: str, fields: dict[str, object]) -> None:
        super().__init__(code, message)
        xid, number, token = fields.get("xid"), fields.get("id"), fields.get("token")
        self.xid = (
            xid
            if isinstance(xid, str) and xid.isprintable() and len(xid) <= limits.MAX_XID_CHARACTERS
            else None
        )
        self.id = number if type(number) is int and 0 <= number <= limits.MAX_COMMAND_ID else None
        self.token = token if isinstance(token, str) else None
        port = fields.get("port")
        self.port = port if type(port) is int and 1 <= port <= 65535 else None


def read_request(data: bytes) -> Request | None:
    """The request in a datagram, or None for one that deserves no answer."""
    if len(data) > limits.MAX_DATAGRAM_BYTES:
        return None
    try:
        fields = from_json(data.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False, cache_strings="keys")
    except ValueError:
        return None
    # Answering an error would let one forged datagram set two rooms talking for ever.
    if not isinstance(fields, dict) or (op := fields.get("op")) == "error":
        return None
    if fields.get("v", limits.PROTOCOL_VERSION) != limits.PROTOCOL_VERSION:
        raise BadRequestError(Code.VERSION, f"This room speaks version {limits.PROTOCOL_VERSION}.", fields)
    if not isinstance(op, str) or op not in models():
        raise BadRequestError(Code.BAD_REQUEST, f"Unknown op {shown(op, 20)}.", fields)
    try:
        return models()[op].model_validate(fields)
    except ValidationError as error:
        raise BadRequestError(_code_of(error), f"{first_fault(error)}.", fields) from None

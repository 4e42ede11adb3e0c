"""What the server sends, and how it is made to fit a datagram."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import not_
from typing import Any

from msgspec.structs import replace
from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_json

from felt.audit.shoe_check import ShoeInUse
from felt.base.errors import Code
from felt.base.limits import MAX_REPLY_BYTES
from felt.base.records import Model, encode
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.engine.interface.rules import ShuffleKind
from felt.engine.registry import AnyRules
from felt.engine.table import Table
from felt.protocol.statements import Statement, Winner


class Listing(Model, frozen=True):
    """A table as it is offered. `free` counts empty seats; the `bots` give theirs up to people."""

    table: str
    game: str
    rules: str
    seats: int
    free: int
    min_bet: int
    max_bet: int
    bots: int = Field(0, exclude_if=not_)
    predictable: bool = Field(False, exclude_if=not_)
    closed: bool = Field(False, exclude_if=not_)  # an idle extra table, which is not offered
    stakes: str | None = None  # in words, where the bets do not tell them
    opener: str | None = Field(None, exclude_if=not_)  # the player whose own table it is
    paused: bool = Field(False, exclude_if=not_)
    tournament: str | None = Field(None, exclude_if=not_)  # whose table it is
    # These are for the edge, which sends them to nobody. Only a player's own table has a `rule_set` here.
    private: SkipJsonSchema[bool] = Field(False, exclude_if=not_)
    rule_set: SkipJsonSchema[AnyRules | None] = Field(None, exclude_if=not_)


def listing_of(table: Table, *, closed: bool = False, private: bool = False) -> Listing:
    state = table.state
    least, most = state.rules.bet_limits()
    return Listing(
        table=state.name,
        game=state.rules.game,
        rules=state.rules_name,
        seats=table.format.size,
        free=table.free_seats,
        closed=closed,
        min_bet=least,
        max_bet=most,
        bots=len(table.bots_to_spare()),
        stakes=state.rules.stakes() if state.rules.buy_in_limits()[1] else None,
        predictable=state.rules.shuffle is not ShuffleKind.RANDOM,
        opener=state.opener,
        paused=bool(state.paused),
        tournament=state.tournament,
        private=private,
        rule_set=state.rules if state.opener and not closed else None,
    )


class Offer(BaseModel, frozen=True):
    """The answer to `discover`, and, with `pages` and no cookie, to `tables`, `rules` and `tournaments`."""

    cookie: str = ""
    default: str | None = None
    locked: bool = False  # joining and watching need the room's code
    dtls: bool = False  # the port also speaks DTLS
    web_port: int | None = None
    tables: tuple[Listing, ...] = ()
    rules: tuple[dict[str, Any], ...] = ()
    tournaments: tuple[dict[str, Any], ...] = ()
    pages: int = 1


class Welcome(Model, frozen=True):
    """A place at a table. The datagram adds `op`, `xid` and `token`. A spectator has no seat."""

    table: str
    seat: int | None = None
    name: str | None = None
    sitting: int | None = None
    next_id: int = 1
    after: int
    head: int
    resumed: bool = False
    rule_set: AnyRules
    shoe: ShoeInUse | None = None  # as it was when this round opened
    seconds_left: int | None = Field(None, exclude_if=lambda left: left is None)  # of a turn that is awaited
    opener: str | None = Field(None, exclude_if=not_)  # the player whose own table it is
    private: bool = Field(False, exclude_if=not_)
    tournament: str | None = Field(None, exclude_if=not_)  # whose table it is


def welcome_datagram(place: Welcome, xid: str | None, token: str) -> bytes:
    """If names, rules and `xid` are all near their longest, the client does without this shoe's proof."""
    fields = {"op": "welcome", "xid": xid, "token": token, **place.model_dump()}
    return data if len(data := to_json(fields)) <= MAX_REPLY_BYTES else to_json(fields | {"shoe": None})


def account_datagram(statement: Statement, xid: str | None) -> bytes:
    """With as many of the newest stays as fit."""
    while len(data := encode({"op": "account", "xid": xid, "account": statement})) > MAX_REPLY_BYTES:
        statement = replace(statement, stays=statement.stays[:-1])
    return data


def winnings_datagram(winners: Sequence[Winner], xid: str | None) -> bytes:
    """With as many of the first as fit."""
    fields = {"op": "winnings", "xid": xid}
    room = MAX_REPLY_BYTES - len(with_list(fields, "players", ()))
    return with_list(fields, "players", next(fill(map(encode, winners), room)))


def wire_event(event: Event) -> bytes:
    """An event as it travels. Take the viewer's view of it first."""
    if isinstance(event, RoundOpened) and event.start:
        event = replace(event, start=None)
    return encode(event)


def error(code: str, message: str, limit: int, **about: str | int | None) -> bytes | None:
    """An error of at most `limit` bytes: the message goes first, and then the whole answer."""
    label = {key: value for key, value in about.items() if value is not None}
    for words in (message, ""):
        if len(data := to_json({"op": "error", **label, "code": code, "message": words})) <= limit:
            return data
    return None


def archived(table: str, after: int, oldest: int) -> bytes:
    """The answer to a `sync` for events that have left the broker, and that the edge cannot read."""
    message = (
        f"Events {after + 1} to {oldest - 1} of {table} are archived where this edge cannot read them; "
        "ask the host."
    )
    fields = {"code": Code.ARCHIVED, "message": message, "table": table, "after": after, "oldest": oldest}
    return to_json({"op": "error", **fields})


def with_list(fields: Mapping[str, Any], name: str, items: Iterable[bytes]) -> bytes:
    """A message with one more field: a list of items that are JSON already."""
    return b'%s,"%s":[%s]}' % (to_json(fields)[:-1], name.encode(), b",".join(items))


def fill(items: Iterable[bytes], room: int, gap: int = 1) -> Iterator[list[bytes]]:
    """Divide items, in order, into as few lists as take at most `room` bytes each, `gap` between items."""
    page: list[bytes] = []
    size = -gap
    for item in items:
        if page and size + gap + len(item) > room:
            yield page
            page, size = [], -gap
        page.append(item)
        size += gap + len(item)
    yield page


def event_datagrams(table: str, head: int, events: Sequence[bytes], ok: int | None = None) -> list[bytes]:
    """Events in as few datagrams as will do. An `ok` rides on the last of them where it fits."""
    tail = b'"table":%s,"head":%d,"events":[' % (encode(table), head)
    push = b'{"op":"events",' + tail
    answer = push if ok is None else b'{"op":"ok","id":%d,%s' % (ok, tail)
    if len(whole := b"%s%s]}" % (answer, b",".join(events))) <= MAX_REPLY_BYTES:
        return [whole]
    room = MAX_REPLY_BYTES - len(push) - 2
    # Only the `round_opened` of nine bots with the longest names can be too large, and it can spare this.
    events = [event if len(event) <= room else bytes(event).replace(b',"bot":true', b"") for event in events]
    *pages, last = (b",".join(page) + b"]}" for page in fill(events, room))
    fits = ok is None or len(answer) + len(last) <= MAX_REPLY_BYTES
    return [*(push + page for page in pages), *([answer + last] if fits else [push + last, answer + b"]}"])]

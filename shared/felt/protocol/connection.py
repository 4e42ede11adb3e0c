"""A client's end of the protocol: the handshake, resending, gap repair, rejoining and changing tables."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from random import Random
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from felt.audit.shoe_check import ShoeCheck
from felt.audit.verifier import Verifier
from felt.base.errors import UNREADABLE, Code, FeltError, RefusedError, printable
from felt.base.limits import KEEPALIVE_SECONDS, MAX_QUEUED
from felt.engine.events import Left, RulesChanged
from felt.engine.interface.events import Event, SeatEvent, Unknown
from felt.engine.registry import event_reader
from felt.engine.tournament.events import CalledOff
from felt.protocol.replies import Welcome
from felt.protocol.requests import Discover, Join, Order, Watch, order_of
from felt.protocol.resending import Resender
from felt.protocol.seat_view import SeatView
from felt.protocol.seeds import Seeds

ROUND_SILENCE_SECONDS = 1.0
BANK_PATIENCE_SECONDS = 1.0  # after which a move no longer waits behind a `buy`
PAD = "." * 400


class Stage(Enum):
    DISCOVERING = auto()
    JOINING = auto()
    AT_TABLE = auto()
    CLOSED = auto()


@dataclass
class Pending:
    """A command in flight. Once it is `done`, it took effect unless there is a `failure`."""

    order: Order
    done: bool = False
    failure: FeltError | None = None
    sent_at: float = inf


def read_reply(data: bytes) -> dict[str, Any]:
    """A server's message, or an empty one if the datagram holds none."""
    try:
        message = from_json(data)
    except ValueError:
        return {}
    return message if isinstance(message, dict) else {}


def refusal_in(message: dict[str, Any]) -> RefusedError:
    code = printable(str(message.get("code")))
    return RefusedError(code, printable(str(message.get("message") or f"The room answered '{code}'.")))


def _read_event(fields: dict[str, Any], welcome: Welcome) -> Event:
    try:
        return event_reader(welcome.rule_set.game)(to_json(fields))
    except UNREADABLE:
        # Of a type that this version does not know. It is still delivered, so that every number is.
        return Unknown(seq=fields["seq"], named=printable(str(fields.get("type"))))


def _stay_of(place: Welcome) -> tuple[str, int | None]:
    return place.tournament or place.table, place.sitting


class Connection:
    """Call `receive` with each datagram, then `datagrams` for what to send; call that again by `due`.

    It checks the shuffle proofs, and with `seeds` it gives the dealer its own, which it draws from `chance`.
    In a tournament, its events stop where it is moved, until the owner has taken them and calls `go_on`.
    """

    def __init__(self, opening: Join | Watch, chance: Random, now: float, *, seeds: bool = True) -> None:
        self.stage = Stage.DISCOVERING
        self.welcome: Welcome | None = None
        self.events: deque[Event] = deque()  # in order, each once, for the owner to take
        self.failure: FeltError | None = None  # why it closed, unless by leaving
        self.busy: RefusedError | None = None  # why the room is putting off the join, or the command
        self.seq = self.head = 0
        self.view = SeatView()
        self.verifier = Verifier()
        self.moving: Left | None = None  # the move to another table that it is to follow
        self._last_move: Left | None = None  # anyone's, from this table
        self._arrived = 0  # events up to this number are from before it came to this table
        self._chance = chance
        self._seeds = Seeds(chance) if seeds and isinstance(opening, Join) else None
        promise = {"promise": self._seeds.promise()} if self._seeds else {}
        self._opening = opening.model_copy(update={"xid": self._new_xid(), **promise})
        self._discovery = self._new_xid()
        self._token = ""
        self._next_id = 1
        self._pending: Pending | None = None  # in flight: the owner's command, or a seed
        self._owners: Pending | None = None  # in flight, or waiting for a seed to be answered
        self._passed: Pending | None = None  # a `buy` that a move has gone ahead of
        self._asked_at: float | None = None  # when the oldest datagram since the room's last was sent
        self._early: dict[int, dict[str, Any]] = {}
        self._synced_at = self._advanced_at = now
        self.recalled: list[Event] = []
        self.recall_failure: RefusedError | None = None
        self.recall_oldest = 0  # with a `recall_failure`: the next event that the edge may have
        self._recall_after = 0
        self._resend, self._repair, self._recall = Resender(chance), Resender(chance), Resender(chance)
        self._resend.start(now)

    @property
    def idle(self) -> bool:
        return self._owners is None

    @property
    def caught_up(self) -> bool:
        return self.welcome is not None and (self.seq >= self.head or self.moving is not None)

    def go_on(self, now: float) -> None:
        """Follow a move, if one waits and all before it has been taken. The new table's round comes whole."""
        if self.moving is None or self.events or self.stage is Stage.CLOSED:
            return
        move, arrival = self.moving, self.moving.arrival
        assert self.welcome is not None and arrival is not None
        seat = None if self.welcome.seat is None else arrival.seat
        place = {"table": move.moved_to, "seat": seat, "after": arrival.after, "head": arrival.seq}
        self.welcome = self.welcome.model_copy(
            update=place | {"rule_set": arrival.rule_set, "shoe": None, "seconds_left": None}
        )
        chips, self.view, self.verifier = self.view.chips, SeatView(), Verifier()
        self.view.chips, self.moving, self._last_move, self._early = chips, None, None, {}
        self._begin_at(self.welcome)
        self._repair.start(now)

    def command(self, op: str, now: float, **fields: object) -> Pending:
        assert self._owners is None, "one command at a time"
        pending = self._owners = self._numbered(op, fields)
        if self.stage is Stage.CLOSED:
            self._abandon_command()
        elif self._pending is None:
            self._send_next(pending, now)
        return pending

    def make_way(self, now: float) -> bool:
        """Whether a move can be sent. A `buy` that the bank is slow to answer must not cost the hand."""
        buy = self._owners
        if buy and buy.order.op == "buy" and now > buy.sent_at + BANK_PATIENCE_SECONDS and not self._passed:
            self._passed, self._owners, self._pending = buy, None, None
            self._resend.stop()
        return self.idle

    def _settle_passed(self, failure: FeltError | None) -> None:
        if self._passed:
            self._passed.done, self._passed.failure, self._passed = True, failure, None

    def _numbered(self, op: str, fields: Mapping[str, object]) -> Pending:
        pending = Pending(order_of(op, self._next_id, fields))
        self._next_id += 1
        return pending

    def _send_next(self, pending: Pending, now: float) -> None:
        self._pending, pending.sent_at = pending, now
        if self.stage is Stage.AT_TABLE:
            self._resend.start(now)

    def _carry_on(self, now: float) -> None:
        """With nothing in flight, send the command that has been waiting, or else a seed that is owed."""
        if self._owners:
            self._send_next(self._owners, now)
        elif self._seeds and self.welcome and self.caught_up and not self.moving:
            fields = self._seeds.owed(self.verifier, self.welcome, self.view.round)
            if fields:
                self._send_next(self._numbered("seed", fields), now)

    def recall(self, after: int, now: float) -> None:
        """Ask for earlier events. As many as fit a datagram come in `recalled`, or a `recall_failure`."""
        self.recalled, self.recall_failure, self._recall_after = [], None, after
        self._recall.start(now)

    def datagrams(self, now: float) -> list[bytes]:
        out = []
        if self._resend.fires(now):
            out.append(self._request())
        if self.stage is Stage.AT_TABLE and (self._repair.fires(now) or now >= self._routine_sync_at()):
            self._synced_at = now
            out.append(self._sync(self.seq))
        if self.stage is Stage.AT_TABLE and self._recall.fires(now):
            out.append(self._sync(self._recall_after))
        if out and self._asked_at is None:
            self._asked_at = now
        return out

    def _sync(self, after: int) -> bytes:
        table = {"table": self.welcome.table} if self.welcome and self.welcome.tournament else {}
        return to_json({"op": "sync", "token": self._token, "after": after, **table})

    def unanswered_seconds(self, now: float) -> float:
        return 0 if self._asked_at is None else now - self._asked_at

    def due(self) -> float:
        if self.stage is not Stage.AT_TABLE:
            return self._resend.due
        return min(self._resend.due, self._repair.due, self._recall.due, self._routine_sync_at())

    def _routine_sync_at(self) -> float:
        due = self._synced_at + KEEPALIVE_SECONDS
        if self._asked_at is not None:
            due = min(due, max(self._synced_at, self._asked_at) + ROUND_SILENCE_SECONDS)
        if self.view.dealt or self.view.ready:  # silence may well mean that a push was lost
            return min(due, max(self._synced_at, self._advanced_at) + ROUND_SILENCE_SECONDS)
        return due

    def _request(self) -> bytes:
        if self.stage is Stage.DISCOVERING:
            return to_json(Discover(xid=self._discovery, pad=PAD), exclude_none=True)
        if self.stage is Stage.JOINING:
            return to_json(self._opening, exclude_none=True)
        assert self._pending is not None
        return to_json({**self._pending.order.model_dump(exclude_none=True), "token": self._token})

    def receive(self, data: bytes, now: float) -> None:
        message = read_reply(data)
        if not message or self.stage is Stage.CLOSED:
            return
        self._asked_at = None
        op, xid = message.get("op"), message.get("xid")
        if self.stage is Stage.DISCOVERING and op == "offer" and xid == self._discovery:
            self._opening = self._opening.model_copy(update={"cookie": str(message.get("cookie"))})
            self._enter(Stage.JOINING, now)
        elif self.stage is Stage.DISCOVERING and op == "error" and xid == self._discovery:
            self.close(refusal_in(message))
        elif self.stage is Stage.JOINING and xid == self._opening.xid:
            self._answered_opening(message, now)
        elif self.stage is Stage.AT_TABLE and xid is None:
            self._take_events(message, now)
            self._answered_command(message, now)
        if self._pending is None and self.stage is Stage.AT_TABLE:
            if self._passed and self.caught_up:  # a later id has had its answer, so it can no longer be taken
                self._settle_passed(RefusedError(Code.STALE, "The bank did not answer in time; buy again."))
            self._carry_on(now)

    def _answered_opening(self, message: dict[str, Any], now: float) -> None:
        if message.get("op") == "welcome":
            try:
                self._welcomed(Welcome.model_validate(message), str(message.get("token")), now)
            except ValidationError:
                self.close(FeltError("The room's welcome cannot be read; is it a newer Felt than this?"))
        elif message.get("code") == Code.COOKIE:
            self._enter(Stage.DISCOVERING, now)
        elif message.get("code") == Code.BUSY:
            self.busy = refusal_in(message)
        else:
            self.close(refusal_in(message))

    def _begin_at(self, place: Welcome) -> None:
        self.seq, self.head, self._arrived = place.after, place.head, place.head
        self.verifier.begin(place.rule_set, ShoeCheck.resumed(place.shoe) if place.shoe else None)

    def _welcomed(self, welcome: Welcome, token: str, now: float) -> None:
        if (known := self.welcome) is None:
            self._begin_at(welcome)
        elif _stay_of(welcome) != _stay_of(known):
            self.close(RefusedError(Code.REPLACED, "This name has since sat down again from somewhere else."))
            return
        elif (welcome.table, welcome.seat) != (known.table, known.seat):
            # It was moved while out of touch. It reads on where it was, and follows from there.
            welcome = known.model_copy(update={"next_id": welcome.next_id, "seconds_left": None})
        elif welcome.head < self.seq:
            self.close(
                FeltError("The room has lost events that it had shown; join again to play on from there.")
            )
            return
        self.welcome, self._token, self.busy = welcome, token, None
        self.head, self._next_id = max(self.head, welcome.head), max(self._next_id, welcome.next_id)
        self._enter(Stage.AT_TABLE, now)
        self._repair.start(now)
        if self._pending is None or self._pending.order.id < welcome.next_id:
            self._finish(None)

    def _answered_command(self, message: dict[str, Any], now: float) -> None:
        code = message.get("code")
        if self.stage is Stage.CLOSED:
            return
        if code == Code.REJOIN:
            assert self.welcome is not None
            lasting_table = self.welcome.tournament or self.welcome.table
            again = {"resume": True} if isinstance(self._opening, Join) else {"table": lasting_table}
            self._opening = self._opening.model_copy(update={"xid": self._new_xid(), **again})
            self._enter(Stage.DISCOVERING, now)
        elif code == Code.REPLACED:
            self.close(refusal_in(message))
        elif code == Code.ARCHIVED:
            self._too_old(message)
        elif self._pending and message.get("id") == self._pending.order.id:
            if code == Code.BUSY:
                self.busy = refusal_in(message)
            else:
                self._finish(None if message.get("op") == "ok" else refusal_in(message))

    def _too_old(self, message: dict[str, Any]) -> None:
        if message.get("after") == self.seq < self.head:
            self.close(refusal_in(message))
        elif message.get("after") == self._recall_after and self._recall.due < inf:
            self.recall_failure = refusal_in(message)
            self.recall_oldest = oldest if isinstance(oldest := message.get("oldest"), int) else 0
            self._recall.stop()

    def _enter(self, stage: Stage, now: float) -> None:
        self.stage, self._discovery = stage, self._new_xid()
        self._resend.start(now)

    def _take_events(self, message: dict[str, Any], now: float) -> None:
        assert self.welcome is not None
        head, events, before = message.get("head"), message.get("events"), self.seq
        if message.get("table") != self.welcome.table or not isinstance(head, int):
            return
        self.head = max(self.head, head)
        listed = events if isinstance(events, list) else ()
        numbered = {e["seq"]: e for e in listed if isinstance(e, dict) and isinstance(e.get("seq"), int)}
        self._early |= {seq: e for seq, e in numbered.items() if self.seq < seq <= self.seq + MAX_QUEUED}
        if self._recall.due < inf and next(iter(numbered), None) == self._recall_after + 1:
            self.recalled = [_read_event(fields, self.welcome) for fields in numbered.values()]
            self._recall.stop()
        while self.stage is not Stage.CLOSED and not self.moving and self.seq + 1 in self._early:
            self.seq, self._advanced_at = self.seq + 1, now
            self._deliver(self._early.pop(self.seq), self.welcome)
        if self.caught_up:
            self._repair.stop()
        elif self.seq > before or self._repair.due == inf:
            self._repair.start(now)

    def _deliver(self, fields: dict[str, Any], welcome: Welcome) -> None:
        event = _read_event(fields, welcome)
        if isinstance(event, RulesChanged):
            self.welcome = welcome.model_copy(update={"rule_set": event.rule_set})
        self.events.append(event)
        self.view.evolve(event, welcome)
        self.verifier.add(event)
        is_new = event.seq > self._arrived
        # The event proves the command, and a `left` may close the connection before the `ok` is read.
        if is_new and isinstance(event, SeatEvent | CalledOff) and event.seat == welcome.seat:
            if self._pending and event.id == self._pending.order.id:
                self._finish(None)
            if self._passed and event.id == self._passed.order.id:
                self._settle_passed(None)
        if isinstance(event, Left):
            if is_new and event.arrival:
                self._last_move = event
            if event.sitting == welcome.sitting and not event.arrival:
                self.close(None)
            elif event.sitting == welcome.sitting and is_new:
                self.moving = event
            elif welcome.seat is None and not self.view.seated and welcome.table != welcome.tournament:
                self.moving = self._last_move  # a spectator goes with the last players of a broken table

    def close(self, failure: FeltError | None) -> None:
        is_gone = isinstance(failure, RefusedError) and failure.code == Code.NOT_SEATED
        was_asked_for = is_gone and self._owners is not None and self._owners.order.op == "leave"
        self.stage, self.failure = Stage.CLOSED, None if was_asked_for else failure
        self._abandon_command()
        self._resend.stop()

    def _abandon_command(self) -> None:
        failure = self.failure or RefusedError(Code.NOT_SEATED, "You have left the table.")
        gone = isinstance(failure, RefusedError) and failure.code == Code.NOT_SEATED
        self._settle_passed(failure)
        self._pending = self._owners
        self._finish(None if gone and self._pending and self._pending.order.op == "leave" else failure)

    def _finish(self, failure: FeltError | None) -> None:
        if self._pending is not None:
            self._pending.done, self._pending.failure, self.busy = True, failure, None
            if self._pending is self._owners:
                self._owners = None
            elif failure is None:  # a refusal may lack `head`, and the deal have come before it unseen
                self.verifier.seed_answered(self.head)
        self._pending = None
        self._resend.stop()

    def _new_xid(self) -> str:
        return f"{self._chance.getrandbits(64):016x}"

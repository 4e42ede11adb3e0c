"""A seat, or a spectator's place, over a real socket."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from math import inf
from random import SystemRandom
from typing import Self

from pydantic import ValidationError

from felt.audit.verdicts import Proof, Verdict
from felt.base.errors import Code, FeltError, RefusedError, first_fault
from felt.base.limits import DEFAULT_PORT
from felt.cards import Card
from felt.client.discovery import FoundRoom, find_rooms
from felt.client.keyring import Keyring
from felt.client.room_keys import KeyAttempts, RoomKeys
from felt.client.transport import Transport
from felt.client.udp_socket import Send, open_udp_socket
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.menu import rules_of_table
from felt.engine.registry import all_actions, installed_games
from felt.presentation.displays import display_of
from felt.protocol.connection import Connection, Stage
from felt.protocol.cookies import Address
from felt.protocol.replies import Welcome
from felt.protocol.requests import Join, Watch

_TOO_LATE = (Code.STALE, Code.NOT_NOW, Code.NOT_YOUR_TURN)
_LEAVE_SECONDS = 3
_BUSY_SECONDS = 300


class Player:
    """Iterating gives each of the table's events once and in order, and ends when the seat is gone.

    A command waits for its answer, through any outage, and raises RefusedError if that is no.
    Get a Player from `join` or `watch`.
    """

    def __init__(
        self,
        opening: Join | Watch,
        room: FoundRoom,
        host: str | None,
        encrypt: bool,
        _trial: KeyAttempts | None = None,
    ) -> None:
        self._loop, self._room = asyncio.get_running_loop(), (room.host, room.port)
        self._transport = Transport(room, host, self._transmit, encrypt=encrypt)
        self._connection = Connection(opening, SystemRandom(), self._loop.time())
        self._send: Send | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._changed = asyncio.Event()
        self._answered_turn = self._readied_round = 0
        self._has_left = False
        self._code = opening.code
        self._opening, self._trial = opening, _trial

    @property
    def table(self) -> str:
        return self._place.table

    @property
    def seat(self) -> int | None:
        """None for a spectator."""
        return self._place.seat

    @property
    def name(self) -> str | None:
        """As the account spells it."""
        return self._place.name

    @property
    def rules(self) -> Rules:
        """The table's rule fields, as attributes."""
        return self._place.rule_set

    @property
    def resumed(self) -> bool:
        """Whether the name held this seat already."""
        return self._place.resumed

    @property
    def fingerprint(self) -> str | None:
        """That of the room's certificate. None if the visit is not encrypted."""
        return self._transport.fingerprint

    @property
    def round(self) -> int:
        return self._connection.view.round

    @property
    def chips(self) -> int:
        """The stack. A bet stays in it until the round is settled."""
        return self._connection.view.chips

    @property
    def can_ready(self) -> bool:
        """Whether the table is waiting for `ready`. False while there are events still to take."""
        waiting = self._connection.view.can_ready and self._readied_round != self.round
        return waiting and self.seat is not None and self._up_to_date

    @property
    def turn(self) -> Turn | None:
        """The turn that awaits this player's move. None while there are events still to take."""
        turn = self._connection.view.turn
        return turn if turn and turn.seq != self._answered_turn and self._up_to_date else None

    @property
    def events(self) -> Sequence[Event]:
        """This round's, as far as they have arrived."""
        return tuple(self._connection.view.events)

    @property
    def hole_cards(self) -> tuple[Card, ...]:
        """In hold'em, this player's own."""
        return display_of(self.rules.game).hole_cards(self.events)

    @property
    def board(self) -> tuple[Card, ...]:
        return display_of(self.rules.game).board(self.events)

    @property
    def verdicts(self) -> Mapping[int, Verdict]:
        """What the shuffle proofs say of each of the last 500 rounds, by its number."""
        return self._connection.verifier.verdicts

    def verdicts_at(self, event: Event) -> Sequence[Verdict]:
        """Those that this event brought: a round's own when it ends, and a whole shoe's when it retires."""
        return self._connection.verifier.reached_at(event.seq)

    async def start(self) -> None:
        """As its opener, begin a tournament with those who are there. That also confirms this player."""
        await self._command("start")
        if self._connection.view.can_ready:
            await self.ready()

    async def ready(self, bet: int | None = None) -> bool:
        """Confirm this round, by default with the smallest bet. False if it was too late for that."""
        number = self.round
        in_time = await self._in_time(
            "ready", round=number, bet=self.rules.bet_limits()[0] if bet is None else bet
        )
        self._readied_round = number
        return in_time

    async def move(self, action: str, to: int | None = None) -> bool:
        """Answer the turn with one of its `actions`. False if it is not, or no longer, this player's turn.

        A raise names in `to` the player's total for the street.
        """
        turn = self._connection.view.turn
        if turn is None and self.rules.game not in installed_games():
            return False  # of such a game, only a turn tells what the moves are
        if action not in (known := dict.fromkeys((*all_actions(), *(turn.actions if turn else ())))):
            raise RefusedError(Code.ILLEGAL, f"A move is one of {', '.join(known)}.")
        if turn is None:
            return False
        in_time = await self._in_time(str(action), turn=turn.seq, to=to)
        self._answered_turn = turn.seq
        return in_time

    async def buy(self, chips: int | None = None) -> None:
        """Bring chips from the bank between rounds: by default all, with a refill for one who is broke."""
        await self._command("buy", chips=chips)
        await self._until(lambda: self._connection.caught_up or self._closed)

    async def leave(self) -> None:
        """Give up the seat. In a round the hand stands, and events go on until the round ends."""
        await self._command("leave")
        self._has_left = True
        if self.seat is None:
            self._connection.close(None)
            self._pump()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        connection = self._connection
        await self._until(lambda: bool(connection.events) or self._closed)
        if connection.events:
            event = connection.events.popleft()
            for verdict in self.verdicts_at(event):
                if verdict.proof is Proof.FAILED:  # so that a bot which never asks is still told
                    logging.getLogger("felt").warning("%s: %s", self.table, verdict)
            return event
        if connection.failure and not self._has_left:
            raise connection.failure
        raise StopAsyncIteration

    @property
    def _place(self) -> Welcome:
        assert self._connection.welcome is not None
        return self._connection.welcome

    @property
    def _newly_pinned(self) -> bool:
        return self._transport.newly_pinned

    @property
    def _closed(self) -> bool:
        return self._connection.stage is Stage.CLOSED

    @property
    def _up_to_date(self) -> bool:
        return self._connection.caught_up and not self._connection.events and not self._closed

    @property
    def _in_a_round(self) -> bool:
        view = self._connection.view
        return view.ready and (view.dealt or view.auto) and not self._closed

    @property
    def _unanswered_seconds(self) -> float:
        return self._connection.unanswered_seconds(self._loop.time())

    async def _recall(self, after: int) -> list[Event]:
        """Some of the table's earlier events, from number `after` + 1."""
        connection = self._connection
        connection.recall(after, self._loop.time())
        self._pump()
        await self._until(lambda: bool(connection.recalled or connection.recall_failure) or self._closed)
        if not connection.recalled:
            raise connection.recall_failure or connection.failure or FeltError("The visit has ended.")
        return connection.recalled

    def _keep_seat(self) -> None:
        """End the `async with` without leaving, so that the seat can be resumed."""
        self._has_left = True

    async def _in_time(self, op: str, **fields: int | None) -> bool:
        try:
            await self._command(op, **fields)
        except RefusedError as refusal:
            if refusal.code in _TOO_LATE or (refusal.code == Code.NOT_SEATED and self.seat is not None):
                return False
            raise
        return True

    async def _command(self, op: str, **fields: int | None) -> None:
        await self._until(lambda: self._connection.idle)
        try:
            pending = self._connection.command(op, self._loop.time(), **fields)
        except ValidationError as error:
            raise RefusedError(Code.BAD_AMOUNT, f"{first_fault(error)}.") from None
        self._pump()
        await self._until(lambda: pending.done)
        if pending.failure:
            raise pending.failure

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _receive(self, data: bytes, sender: Address) -> None:
        if sender != self._room or self._closed:
            return
        now = self._loop.time()
        try:
            messages = self._transport.receive(data, now)
            self._put_in_key()
        except FeltError as error:
            self._connection.close(error)
        else:
            for message in messages:
                self._connection.receive(message, now)
        self._pump()

    def _put_in_key(self) -> None:
        """Once it is known which room this is, and before any message from it is read."""
        if self._trial and (room_id := self._transport.room_id):
            opening = self._opening.model_copy(update={"key": self._trial.key_for(room_id)})
            self._connection, self._trial = Connection(opening, SystemRandom(), self._loop.time()), None

    def _transmit(self, data: bytes) -> None:
        if self._send:
            self._send(data, self._room)

    def _pump(self) -> None:
        """Send what is due, and wake for what will be."""
        if self._timer:
            self._timer.cancel()
        if self._closed:
            self._transport.close()
        else:
            now = self._loop.time()
            due = min(self._transport.send(self._connection.datagrams(now), now), self._connection.due())
            if due < inf:
                self._timer = self._loop.call_later(max(0.001, due - now), self._pump)
        self._changed.set()

    async def _arrive(self, timeout: float) -> None:
        began = self._loop.time()

        def lost_patience() -> bool:
            # While a bot plays out its hand for us the room says `busy`, and that is worth a longer wait.
            patience = _BUSY_SECONDS if self._connection.busy else timeout
            return self._loop.time() > began + patience or self._unanswered_seconds > timeout

        await self._until(lambda: self._connection.caught_up or self._closed or lost_patience())
        if not self._connection.caught_up:
            raise self._connection.failure or self._connection.busy or self._transport.why_silent()

    async def _depart(self) -> None:
        if self._connection.welcome and not (self._closed or self._has_left):
            with suppress(FeltError, TimeoutError):  # then the idle clock frees the seat
                await asyncio.wait_for(self.leave(), _LEAVE_SECONDS)


@asynccontextmanager
async def _visit(player: Player, timeout: float) -> AsyncIterator[Player]:
    async with open_udp_socket(player._receive) as player._send:
        try:
            player._put_in_key()
            player._pump()
            await player._arrive(timeout)
            yield player
        finally:
            try:
                await player._depart()
            finally:
                player._connection.close(player._connection.failure)
                player._pump()


@asynccontextmanager
async def join(
    name: str,
    *,
    key: str | RoomKeys | None = None,
    rules: str | None = None,
    table: str | None = None,
    buy_in: int | None = None,
    players: int | None = None,
    new_table: bool = False,
    resume: bool = False,
    bot: bool = False,
    code: str | None = None,
    encrypt: bool = True,
    host: str | None = None,
    port: int = DEFAULT_PORT,
    timeout: float = 10,
) -> AsyncIterator[Player]:
    """Find a room and sit down, or resume the seat that the name holds. Leaves when the block ends.

    Without `key`, the one that `felt play` keeps for the name in that room is used. A `bot` is labelled as
    one, and gives up its seat to a person when the table is full. `players` is how many a tournament is to
    have. `new_table` asks for an empty table, and `resume` for nothing but the seat that the name holds.
    `code` is the room's word, if its host has set one.

    The visit is encrypted unless `encrypt` is false. A room on another machine is remembered by its
    fingerprint, and UntrustedRoomError is raised if that changes or if a later visit would be in plain.
    """
    try:
        opening = Join(
            xid="-",
            name=name,
            key="-" if key is None or isinstance(key, RoomKeys) else key,
            rules=rules,
            table=table,
            buy_in=buy_in,
            players=players,
            new_table=new_table,
            resume=resume,
            bot=bot,
            code=code,
        )
    except ValidationError as error:
        raise RefusedError(Code.BAD_REQUEST, f"{first_fault(error)}.") from None
    key = RoomKeys(Keyring(), opening.name) if key is None else key
    room = await _choose(host, port, rules, table, timeout)
    if isinstance(key, str):
        async with _visit(Player(opening, room, host, encrypt), timeout) as player:
            yield player
        return
    trial = KeyAttempts(key)
    async with AsyncExitStack() as stack:
        while True:
            player = Player(opening, room, host, encrypt, trial)
            try:
                await stack.enter_async_context(_visit(player, timeout))
                break
            except RefusedError as refusal:
                trial.refused(refusal)
        trial.taken()
        yield player


@asynccontextmanager
async def watch(
    table: str,
    *,
    code: str | None = None,
    encrypt: bool = True,
    host: str | None = None,
    port: int = DEFAULT_PORT,
    timeout: float = 10,
) -> AsyncIterator[Player]:
    """Follow a table as a spectator, from the start of its current round."""
    room = await _choose(host, port, None, table, timeout)
    async with _visit(Player(Watch(table=table, code=code), room, host, encrypt), timeout) as player:
        yield player


async def _choose(
    host: str | None, port: int, rules: str | None, table: str | None, timeout: float
) -> FoundRoom:
    rooms = await find_rooms(
        host=host, port=port, rules=rules_of_table(table) if table else rules, timeout=timeout
    )
    return next((room for room in rooms if any(t.table == table for t in room.tables)), rooms[0])

"""What is under a `Player`: the socket and timer that drive its connection. Felt's front ends use it too."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from functools import partial
from math import inf
from random import SystemRandom

from felt.base.errors import Code, FeltError, RefusedError
from felt.client.discovery import FoundRoom, all_tables
from felt.client.room_keys import KeyAttempts
from felt.client.standings_reader import StandingsReader
from felt.client.transport import Transport
from felt.client.udp_socket import Send, open_udp_socket
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.registry import installed_games
from felt.engine.tournament.standings import Standings
from felt.protocol.connection import Connection, Stage
from felt.protocol.cookies import Address
from felt.protocol.replies import Welcome
from felt.protocol.requests import Join, Watch

OUT_OF_REACH = "The room is out of reach."
# Set around a `join` by a front end, to be told why the room puts it off, which may be for minutes.
WHEN_PUT_OFF: ContextVar[Callable[[str], None] | None] = ContextVar("when_put_off", default=None)

_LEAVE_SECONDS = 3
_BUSY_SECONDS = 300


class _ListedRules(Rules, frozen=True):
    # Of a game that this machine has not installed. Its bets are known only from the room's list of tables.
    min_bet: int
    max_bet: int

    def bet_limits(self) -> tuple[int, int]:
        return self.min_bet, self.max_bet


class Session:
    def __init__(
        self,
        opening: Join | Watch,
        room: FoundRoom,
        host: str | None,
        encrypt: bool,
        keys: KeyAttempts | None = None,
    ) -> None:
        opening = opening.model_copy(update={"follows": True})
        self._loop, self._room = asyncio.get_running_loop(), room
        self._new_reader = partial(StandingsReader, room, host, opening.code, encrypt)
        self._reader: StandingsReader | None = None  # kept for the visit, which spares the room a handshake
        self._until_the_end: AsyncExitStack | None = None
        self.transport = Transport(room, host, self._transmit, encrypt=encrypt)
        self.connection = Connection(opening, SystemRandom(), self._loop.time())
        self.opening, self._keys = opening, keys
        self.has_left = False
        self._urgent = 0  # commands other than chat that wait to be sent
        self._listed_bets: dict[str, int] | None = None
        self._send: Send | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def open(self, timeout: float) -> AsyncIterator[None]:
        async with open_udp_socket(self._receive) as self._send, AsyncExitStack() as self._until_the_end:
            try:
                self._put_in_key()
                self._pump()
                await self._arrive(timeout)
                yield
            finally:
                try:
                    await self.depart()
                finally:
                    self._until_the_end = None
                    self.connection.close(self.connection.failure)
                    self._pump()

    @property
    def welcome(self) -> Welcome:
        assert self.connection.welcome is not None
        return self.connection.welcome

    @property
    def room(self) -> FoundRoom:
        return self._room

    @property
    def rules(self) -> Rules:
        rules = self.welcome.rule_set
        return _ListedRules(**dict(rules), **self._listed_bets) if self._listed_bets else rules

    @property
    def closed(self) -> bool:
        return self.connection.stage is Stage.CLOSED

    @property
    def up_to_date(self) -> bool:
        connection = self.connection
        return connection.caught_up and not (connection.events or connection.moving or self.closed)

    @property
    def in_a_round(self) -> bool:
        view = self.connection.view
        in_a_tournament = view.auto and bool(self.rules.tournament_pause())
        return view.ready and (view.dealt or in_a_tournament) and not self.closed

    def outage(self, patience_seconds: float) -> str | None:
        """Why commands get no answer just now."""
        if self.connection.unanswered_seconds(self._loop.time()) > patience_seconds:
            return OUT_OF_REACH
        return self.connection.busy.message if self.connection.busy else None

    async def recall(self, after: int) -> list[Event]:
        """Some of the table's earlier events, from number `after` + 1."""
        connection = self.connection
        connection.recall(after, self._loop.time())
        self._pump()
        await self.until(lambda: bool(connection.recalled or connection.recall_failure) or self.closed)
        if not connection.recalled:
            raise connection.recall_failure or connection.failure or FeltError("The visit has ended.")
        return connection.recalled

    def go_on(self) -> None:
        """To the next table, if a move waits."""
        if self.connection.moving:
            self.connection.go_on(self._loop.time())
            self._pump()

    async def standings(self, timeout: float) -> Standings:
        """They also tell what no event at this table does: a final place, and who the opener now is."""
        standings, view = await self._read_standings(timeout), self.connection.view
        if self.welcome.tournament:
            if standings.entrants and standings.opener != self.welcome.opener:
                self.connection.welcome = self.welcome.model_copy(update={"opener": standings.opener})
            own = next((place for place in standings.places if place.name == self.welcome.name), None)
            if own and self.closed:
                view.place, view.prize = own.place, max(view.prize, own.prize)
        return standings

    async def _read_standings(self, timeout: float) -> Standings:
        if self._until_the_end is None:
            async with (reader := self._new_reader()).open():
                return await reader.read(self.welcome.table, timeout)
        if self._reader is None:
            self._reader = self._new_reader()
            await self._until_the_end.enter_async_context(self._reader.open())
        return await self._reader.read(self.welcome.table, timeout)

    def keep_seat(self) -> None:
        """End the `async with` without leaving, so that the seat can be resumed."""
        self.has_left = True

    async def leave(self) -> None:
        await self.command("leave")
        self.has_left = True
        if self.welcome.seat is None:
            self.connection.close(None)
            self._pump()

    async def depart(self) -> None:
        if self.connection.welcome and not (self.closed or self.has_left):
            with suppress(FeltError, TimeoutError):  # then the idle clock frees the seat
                await asyncio.wait_for(self.leave(), _LEAVE_SECONDS)

    async def command(self, op: str, **fields: object) -> None:
        """One is in flight at a time. Chat goes last, so a move waits for one line of it at most."""
        is_urgent = op != "say"

        def may_go() -> bool:
            if "turn" in fields:
                return self.connection.make_way(self._loop.time())
            return self.connection.idle and (is_urgent or not self._urgent)

        self._urgent += is_urgent
        try:
            await self.until(may_go)
        finally:
            self._urgent -= is_urgent
            self._changed.set()
        pending = self.connection.command(op, self._loop.time(), **fields)
        self._pump()
        await self.until(lambda: pending.done)
        if pending.failure:
            raise pending.failure

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _receive(self, data: bytes, sender: Address) -> None:
        if sender != (self._room.host, self._room.port) or self.closed:
            return
        now = self._loop.time()
        try:
            messages = self.transport.receive(data, now)
            self._put_in_key()
        except FeltError as error:
            self.connection.close(error)
        else:
            for message in messages:
                self.connection.receive(message, now)
        self._pump()

    def _put_in_key(self) -> None:
        """Once it is known which room this is, and before any message from it is read."""
        if self._keys and (room_id := self.transport.room_id):
            opening = self.opening.model_copy(update={"key": self._keys.key_for(room_id)})
            self.connection, self._keys = Connection(opening, SystemRandom(), self._loop.time()), None

    def _transmit(self, data: bytes) -> None:
        if self._send:
            self._send(data, (self._room.host, self._room.port))

    def _pump(self) -> None:
        """Send what is due, and wake for what will be."""
        if self._timer:
            self._timer.cancel()
        if self.closed:
            self.transport.close()
        else:
            now = self._loop.time()
            due = min(self.transport.send(self.connection.datagrams(now), now), self.connection.due())
            if due < inf:
                self._timer = self._loop.call_later(max(0.001, due - now), self._pump)
        self._changed.set()

    async def _arrive(self, timeout: float) -> None:
        began = self._loop.time()

        def lost_patience() -> bool:
            # While a bot plays out its hand for us the room says `busy`, and that is worth a longer wait.
            patience = _BUSY_SECONDS if self.connection.busy else timeout
            now = self._loop.time()
            return now > began + patience or self.connection.unanswered_seconds(now) > timeout

        def is_over() -> bool:
            return self.connection.caught_up or self.closed or lost_patience()

        await self.until(lambda: is_over() or self.connection.busy is not None)
        if self.connection.busy and (tell := WHEN_PUT_OFF.get()):
            tell(self.connection.busy.message)
        await self.until(is_over)
        if not self.connection.caught_up:
            raise self.connection.failure or self.connection.busy or self.transport.why_silent()
        wants_own = isinstance(self.opening, Join) and self.opening.opens_a_table
        if wants_own and not (self.welcome.opener or self.welcome.resumed):
            raise RefusedError(Code.VERSION, "This room is too old to open a table for a player.")
        if self.welcome.rule_set.game not in installed_games():
            own = (listing for listing in await all_tables(self._room) if listing.table == self.welcome.table)
            self._listed_bets = next((each.model_dump(include={"min_bet", "max_bet"}) for each in own), None)

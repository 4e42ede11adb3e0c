"""The bank's window's one spectator at each table, shared by all who look."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from felt.client import FeltError, Player
from felt.client.player import session_of
from felt.engine.events import Joined
from felt.engine.interface.events import Event, Settled
from felt.engine.tournament.events import Paid
from felt.presentation.painter import Painter
from felt.protocol.statements import Winner
from felt_web.accounts import bank_of
from felt_web.history import whole_rounds
from felt_web.room_client import RoomClient

_MAX_TABLES = 60
_HISTORY_EVENTS = 6000  # read back at each table when the window opens
_RESULTS_KEPT = 400  # of each player
_BANK_SECONDS = 2


class _Result(NamedTuple):
    at: int
    table: str
    seq: int
    chips: int


class Observer:
    def __init__(self, room: RoomClient) -> None:
        self.room = room
        self.painters: dict[str, Painter] = {}
        self.winners: list[Winner] | None = None  # until the bank has answered
        self._results: dict[str, set[_Result]] = {}
        self._viewers = 0
        self._task: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        """The tables are watched only while someone is looking."""
        self._viewers += 1
        self._task = self._task or self.room.spawn(self._watch_all())
        try:
            yield
        finally:
            self._viewers -= 1
            if not self._viewers:
                self._task.cancel()
                self._task = None

    def history(self, winner: Winner) -> list[tuple[int, int]]:
        """A player's winnings over time, as Unix milliseconds and chips, up to the bank's sum.

        What was won out of this observer's sight is one step at the start.
        """
        results = sorted(result for result in self._results.get(winner.name, ()) if result.at >= winner.since)
        won = winner.won - sum(result.chips for result in results)
        points = [(winner.since, 0), *([(winner.since, won)] if won else [])]
        return points + [(result.at, won := won + result.chips) for result in results]

    async def _ask_the_bank(self) -> None:
        while True:
            with suppress(FeltError):
                async with bank_of(self.room, self.room.code).open() as bank:
                    while True:
                        self.winners = await bank.winnings()
                        await asyncio.sleep(_BANK_SECONDS)
            await asyncio.sleep(_BANK_SECONDS)

    async def _watch_all(self) -> None:
        self.painters, self._results, self.winners = {}, {}, None
        tasks: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            group.create_task(self._ask_the_bank())
            while True:
                await self.room.refresh()
                for closed in tasks.keys() - {listing.table for listing in self.room.tables}:
                    tasks.pop(closed).cancel()  # players' own tables come and go without end
                    self.painters.pop(closed, None)
                occupied_first = sorted(self.room.tables, key=lambda table: table.free == table.seats)
                for listing in occupied_first[:_MAX_TABLES]:
                    if listing.table not in tasks or tasks[listing.table].done():
                        tasks[listing.table] = group.create_task(self._watch(listing.table))
                await asyncio.sleep(1)

    async def _watch(self, table: str) -> None:
        with suppress(FeltError):
            async with self.room.watch(table, self.room.code) as spectator:
                painter = Painter(spectator.rules.game, spectator.rules.seats)
                async for event in _from_some_time_ago(spectator):
                    painter.add(event)
                    self._note(spectator.table, event)
                    if event.seq >= session_of(spectator).welcome.head:
                        self.painters[table] = painter

    def _note(self, table: str, event: Event) -> None:
        match event:
            case Settled(tournament=None) if event.net:
                chips = event.net
            case Joined() if event.entry:
                chips = -event.entry
            case Paid():
                chips = event.amount
            case _:
                return
        results = self._results.setdefault(event.name, set())
        results.add(_Result(event.at, table, event.seq, chips))  # a table that is watched anew repeats some
        if len(results) > _RESULTS_KEPT:
            results.remove(min(results))


async def _from_some_time_ago(spectator: Player) -> AsyncIterator[Event]:
    """From the start of a round, and then live."""
    live_after = session_of(spectator).welcome.after
    async for event in whole_rounds(spectator, max(0, live_after - _HISTORY_EVENTS), live_after):
        yield event
    async for event in spectator:
        yield event

"""The bank's window's one spectator at each table, shared by all who look."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from felt.client import FeltError, Player
from felt.client.player import session_of
from felt.engine.events import Bought, Joined, Left
from felt.engine.interface.events import Event, Settled
from felt.presentation.painter import Painter
from felt_web.history import whole_rounds
from felt_web.room_client import RoomClient

_MAX_TABLES = 60
_HISTORY_EVENTS = 6000  # read back at each table when the window opens
_POINTS_KEPT = 400


class Observer:
    def __init__(self, room: RoomClient) -> None:
        self.room = room
        self.painters: dict[str, Painter] = {}
        self._points: dict[str, deque[tuple[int, int]]] = {}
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

    def history(self, name: str) -> list[tuple[int, int]]:
        """A player's stack over time, as Unix milliseconds and chips."""
        return list(self._points.get(name, ()))

    def stacks(self) -> list[tuple[str, int]]:
        """As each player was last seen at a table, the largest first."""
        return sorted(
            ((name, points[-1][1]) for name, points in self._points.items()), key=lambda row: -row[1]
        )

    async def _watch_all(self) -> None:
        self.painters, self._points = {}, {}
        tasks: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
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
                painter, names = Painter(spectator.rules.game, spectator.rules.seats), dict[int, str]()
                async for event in _from_some_time_ago(spectator):
                    painter.add(event)
                    self._note(event, names)
                    if event.seq >= session_of(spectator).welcome.head:
                        self.painters[table] = painter

    def _note(self, event: Event, names: dict[int, str]) -> None:
        if isinstance(event, Joined | Settled | Left):
            names[event.sitting] = event.name
        if isinstance(event, Joined | Settled | Left | Bought) and event.sitting in names:
            points = self._points.setdefault(names[event.sitting], deque(maxlen=_POINTS_KEPT))
            point = event.at, event.chips
            if not points or points[-1] <= point:
                points.append(point)
            elif point not in points:  # tables are read back side by side, so their pasts interleave
                self._points[names[event.sitting]] = deque(sorted([*points, point]), maxlen=_POINTS_KEPT)
        if isinstance(event, Left):
            del names[event.sitting]


async def _from_some_time_ago(spectator: Player) -> AsyncIterator[Event]:
    """From the start of a round, and then live."""
    live_after = session_of(spectator).welcome.after
    async for event in whole_rounds(spectator, max(0, live_after - _HISTORY_EVENTS), live_after):
        yield event
    async for event in spectator:
        yield event

"""Following every table: what is past comes from archive and logs, and what is new from each shard's feed."""

import asyncio
import heapq
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from msgspec import Raw
from msgspec.structs import replace

from felt.base.errors import UNREADABLE, FeltError, first_fault
from felt.base.limits import MAX_PAGE
from felt.base.records import Record, reader
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event, Unknown
from felt.engine.registry import event_classes, event_reader
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.messages.kinds import TableEvents
from felt.storage.archive.history import History
from felt.storage.archive.segments import OutOfReachError
from felt.storage.store import Cursor, StoreDownError, read_heads, read_shards, read_state, tip

# While the tables' logs are read side by side, they share this many. A file that is longer than its table's
# share is unpacked more than once, so very many tables cost time, and not memory.
_ENTRIES_HELD = 200_000
_LOOK_SECONDS = 1  # between tries of a broker that is down, and between looks for a new shard
_TURN_SECONDS = 0.05  # of waiting on one feed of many, since a cluster cannot wait on them all at once


@dataclass(frozen=True, slots=True)
class TableEvent:
    table: str
    game: str
    event: Event


@dataclass(frozen=True, slots=True)
class Gap:
    """The table's events from `first` to `last` cannot be read from here, and `reason` says why."""

    table: str
    first: int
    last: int
    reason: str = field(default="", compare=False)


class _Outline(Record):
    type: str
    seq: int
    round: int = 0
    at: int = 0
    game: str = ""


class _Commit(Record):
    logs: list[TableEvents]


_read_outline, _read_commit = reader(_Outline), reader(_Commit)


class Follower:
    """`seen` is each table's last number given. It moves on as an item is given, and at no other time."""

    def __init__(self, history: History, room: str, seen: dict[str, int]) -> None:
        self._history, self._store, self.room, self.seen = history, history.store, room, seen
        self._feeds: dict[str, Cursor] = {}

    async def ends(self) -> dict[str, int]:
        """Each table's newest number. The feeds are noted first, so nothing falls between them and these."""
        state = await read_state(self._store, keys.DEALER)
        state.check_format()
        if not state.room:
            raise FeltError("That Redis holds no room; 'felt redis-url' prints the URL of a running one.")
        self.room, self._feeds, ends = self.room or state.room, {}, dict[str, int]()
        for shard in await read_shards(self._store):
            newest, heads = await tip(self._store, shard.feed), await read_heads(self._store, shard)
            self._feeds[shard.feed], prefix = Cursor(newest, heads.get(shard.feed, 0)), shard.key("table:")
            ends |= {key.removeprefix(prefix): head for key, head in heads.items() if key.startswith(prefix)}
        if state.room != self.room or any(seq > ends.get(table, 0) for table, seq in self.seen.items()):
            raise FeltError(
                "The cursor is of another room, or this one has been restored or has lost events since; "
                "start again without it."
            )
        return ends

    async def forever(self) -> AsyncGenerator[TableEvent | Gap]:
        while True:
            try:
                async for item in self.read_logs(await self.ends()):
                    yield item
                async for item in self._read_feeds():
                    yield item
            except StoreDownError:
                await asyncio.sleep(_LOOK_SECONDS)

    async def read_logs(self, ends: dict[str, int]) -> AsyncGenerator[TableEvent | Gap]:
        """Different tables' events come in the order of their times."""
        behind = {table: end for table, end in ends.items() if end > self.seen.get(table, 0)}
        share = max(1, _ENTRIES_HELD // (len(behind) or 1))
        waiting: list[tuple[int, int, TableEvent | Gap, AsyncIterator[TableEvent | Gap]]] = []
        arrivals = count()

        async def draw(log: AsyncIterator[TableEvent | Gap]) -> None:
            if item := await anext(log, None):
                heapq.heappush(
                    waiting, (0 if isinstance(item, Gap) else item.event.at, next(arrivals), item, log)
                )

        for table, end in behind.items():
            await draw(self._read_log(table, self.seen.get(table, 0) + 1, end, share))
        while waiting:
            *_, item, log = heapq.heappop(waiting)
            self.seen[item.table] = item.last if isinstance(item, Gap) else item.event.seq
            yield item
            await draw(log)

    async def _read_log(self, table: str, seq: int, last: int, share: int) -> AsyncIterator[TableEvent | Gap]:
        key = keys.table_log(table)
        # Where `seq` is archived, a later round tells the game.
        game = await self._game_at(key, seq) or await self._game_at(key, last)
        while seq <= last:
            try:
                page = await self._history.page(key, seq, min(last, seq + share - 1))
            except OutOfReachError as error:
                end = await self._end_of_gap(key, error, last)
                yield Gap(table, seq, end, str(error))
                seq = end + 1
                continue
            for data in page:
                event = _read_event(table, game, data)
                if event.seq != seq:
                    raise StoreDamagedError(f"Entry {seq}-0 of {key} holds event {event.seq}.")
                if isinstance(event, RoundOpened):
                    game, event = event.game, replace(event, start=None)  # as the feed has it
                yield TableEvent(table, game, event)
                seq += 1
            page.clear()  # before the next is read

    async def _end_of_gap(self, key: str, error: OutOfReachError, last: int) -> int:
        """What is out of reach may go on past the page that was asked for."""
        end = error.last
        while end < last:
            try:
                await self._history.page(key, end + 1, last)
                break
            except OutOfReachError as further:
                end = further.last
        return min(end, last)

    async def _game_at(self, key: str, seq: int) -> str:
        while seq > 0 and (entries := await self._store.newest(key, 64, f"{seq}-0")):
            for entry in entries:
                with suppress(*UNREADABLE):
                    if (outline := _read_outline(entry.data)).type == RoundOpened.type:
                        return str(outline.game)
            seq -= len(entries)
        return ""

    async def _read_feeds(self) -> AsyncIterator[TableEvent]:
        """Ends where a feed does not go on from what has been seen, or there is a new shard."""
        now, quiet = asyncio.get_running_loop().time, False
        look_at = now() + _LOOK_SECONDS
        while True:
            longest_wait = _LOOK_SECONDS if len(self._feeds) == 1 else _TURN_SECONDS
            wait, quiet = longest_wait if quiet else 0, True
            for key, place in self._feeds.items():
                for entry in (await self._store.read({key: place.id}, MAX_PAGE, wait)).get(key, ()):
                    if (entry.number or 0) > place.number + 1:
                        return
                    place = self._feeds[key] = Cursor(entry.id, max(place.number, entry.number or 0))
                    quiet = False
                    try:
                        logs = _read_commit(entry.data).logs if entry.number else ()
                    except UNREADABLE:
                        return
                    for log in logs:
                        for data in log.events:
                            event = _read_event(log.table, log.game, data)
                            if (step := event.seq - self.seen.get(log.table, 0)) > 1:
                                return
                            if step == 1:
                                self.seen[log.table] = event.seq
                                yield TableEvent(log.table, log.game, event)
                wait = 0
            if now() > look_at:
                look_at = now() + _LOOK_SECONDS
                if len(await read_shards(self._store, len(self._feeds))) > len(self._feeds):
                    return


def _read_event(table: str, game: str, data: bytes | Raw) -> Event:
    try:
        return event_reader(game)(data)
    except UNREADABLE as error:
        with suppress(*UNREADABLE):
            if (seen := _read_outline(data)).type not in {kind.type for kind in event_classes(game)}:
                return Unknown(seq=seen.seq, round=seen.round, at=seen.at, named=seen.type)
        raise StoreDamagedError(f"An event of {table} cannot be read ({first_fault(error)}).") from None

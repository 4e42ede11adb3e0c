"""The loop that dealer and bank both run: read a batch, decide in memory, commit it with the cursors."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from math import ceil, inf
from typing import Any, Protocol

import structlog
from msgspec import Struct

from felt.base import metrics
from felt.base.errors import UNREADABLE, first_fault
from felt.base.limits import LEASE_SECONDS, MAX_BATCH, MAX_READ
from felt.base.runtime import cancel_all
from felt.messages.batch import Batch, Moment, RebuildError, RolledBackError, StoreDamagedError
from felt.messages.keys import Shard, Writer
from felt.storage.backoff import Backoff
from felt.storage.dead_letters import StraySweep, set_aside
from felt.storage.lease import Lease
from felt.storage.lost_keys import unread
from felt.storage.store import (
    Cursor,
    Entry,
    FencedError,
    Store,
    StoreDownError,
    StrayEntryError,
    WriterState,
    cursor_field,
    id_order,
    read_heads,
    read_shards,
    tip,
)
from felt.storage.trimmer import Trimmer

_IDLE_SECONDS = 1.0
_SURVEY_SECONDS = 2.5

log = structlog.get_logger()


@dataclass(frozen=True)
class Source:
    """A stream to read. A relay has one writer, who counts its entries; otherwise it is an inbox.

    `read` gives an entry's message, or a list of them.
    """

    key: str
    read: Callable[[bytes], Any]
    relay: bool


class Service(Protocol):
    """State in memory, which does no I/O."""

    def handle(self, message: Any, now: Moment) -> None: ...

    def tick(self, now: Moment) -> None:
        """Act on the clocks that have run out."""

    def due(self) -> float:
        """When `tick` next has work."""

    def flush(self, batch: Batch) -> Mapping[str, int]:
        """Move all that was decided into the batch. Returns how many items that adds to each relay."""


@dataclass(frozen=True)
class Role:
    writer: Writer
    # Given the room's shards. A backlog in one source holds back those after it.
    sources: Callable[[Sequence[Shard]], Sequence[Source]]
    restore: Callable[[Store, Mapping[str, int], Callable[[], Moment]], Awaitable[Service]]
    trimmer: Callable[[str], Trimmer]  # for a relay's key
    linger_seconds: float = 0  # how long its relays may wait after a commit, to make fewer and larger ones
    max_read: int = MAX_READ
    max_batch: int = MAX_BATCH


class _Item(Struct, gc=False):
    """An entry that has been read. If it could not be, it has no messages, and a `fault`."""

    source: Source
    entry: Entry
    messages: Sequence[Any] = ()
    fault: str = ""

    @property
    def size(self) -> int:
        return len(self.messages) or 1


_Work = list[_Item]
_Unfit = tuple[str, Entry, str]  # its stream, and what is wrong with it


def _read(source: Source, entry: Entry) -> _Item:
    try:
        message = source.read(entry.data)
    except UNREADABLE as error:
        return _Item(source, entry, fault=first_fault(error))
    return _Item(source, entry, message if isinstance(message, list) else (message,))


def _in_batches(work: _Work, most: int) -> list[_Work]:
    """As few as will do, of about one size; and at least one, for the clocks."""
    total = sum(item.size for item in work)
    if (count := ceil(total / most)) <= 1:
        return [work]
    batches: list[_Work] = [[] for _ in range(count)]
    before = 0
    for item in work:
        batches[before * count // total].append(item)
        before += item.size
    return [batch for batch in batches if batch]


@dataclass
class _UnhandledError(Exception):
    key: str
    entry_id: str
    index: int  # of the message in that entry


class ServiceLoop:
    def __init__(self, role: Role, store: Store, owner: str, wall_clock: Callable[[], float]) -> None:
        self._role, self._store, self._wall_clock = role, store, wall_clock
        self._lease = Lease(store, role.writer, owner)
        self._sweep = StraySweep(store, self._lease)
        self._unhandled: dict[tuple[str, str], dict[int, str]] = {}  # errors, by entry and message
        self._backoff = Backoff()
        self._trimmer = cache(role.trimmer)
        self._shards: Sequence[Shard] = ()
        self._sources: Sequence[Source] = ()
        self._surveyed_at = -inf
        # How far it has written and read each stream. Both are loaded afresh with each lease.
        self._heads: dict[str, int] = {}
        self._cursors: dict[str, Cursor] = {}

    async def run(self) -> None:
        """Serve, or stand by, until cancelled. Raises StoreDamagedError if it is not safe to go on."""
        try:
            while True:
                try:
                    await self._serve(await self._lease.acquire())
                except StoreDownError as error:
                    await self._backoff.failed(error)
                except (FencedError, RebuildError) as error:
                    log.warning("rebuilding from the log", reason=str(error))
                except StrayEntryError as error:
                    self._sweep.suspects.append(error.key)
        finally:
            with suppress(StoreDownError, TimeoutError):
                await asyncio.wait_for(self._lease.release(), 1)

    async def _serve(self, state: WriterState) -> None:
        heart = asyncio.create_task(self._lease.beat())
        try:
            self._heads, self._cursors = await read_heads(self._store, self._role.writer), {}
            await self._sweep.clear_suspects(self._heads)
            service = await self._role.restore(self._store, self._heads, self._now)
            await self._lease.confirm()  # so all that was read is of one moment
            log.info("serving", epoch=state.epoch, commit=state.commit)
            metrics.REBUILDS.add()
            awake, most = self._now().clock, self._role.max_read
            while not heart.done():
                if not self._cursors or awake > self._surveyed_at + _SURVEY_SECONDS:
                    await self._survey(state, awake)
                wait = min(service.due() - self._now().clock, _IDLE_SECONDS)
                found = await self._store.read({k: c.id for k, c in self._cursors.items()}, most, wait)
                now = self._now()
                if now.clock - awake > LEASE_SECONDS:
                    raise RebuildError(f"Nothing moved for {now.clock - awake:.0f} seconds.")
                awake = now.clock
                await self._step(service, found, now)
                await self._sweep.look(self._heads, now.clock)
                self._backoff.succeeded()
                if self._role.linger_seconds and 0 < sum(map(len, found.values())) < most:
                    inboxes = {s.key: self._cursors[s.key].id for s in self._sources if not s.relay}
                    await self._store.read(inboxes, 1, self._role.linger_seconds)
            heart.result()
        # To one who has been replaced without knowing it, the successor's work looks like a fault or damage.
        except _UnhandledError as error:
            await self._lease.confirm()
            log.exception("a message could not be handled", stream=error.key, id=error.entry_id)
            failed = self._unhandled.setdefault((error.key, error.entry_id), {})
            failed[error.index] = repr(error.__cause__)[:300]
            raise RebuildError("A message may have been half handled.") from None
        except RolledBackError as error:
            await self._lease.confirm()
            await self._lease.halt(str(error))
        except StoreDamagedError:
            await self._lease.confirm()
            raise
        finally:
            await cancel_all(heart)

    async def _survey(self, state: WriterState, now: float) -> None:
        """Take up the streams of any shard that has opened."""
        self._shards, self._surveyed_at = await read_shards(self._store, len(self._shards) or 1), now
        self._sources = self._role.sources(self._shards)
        for source in self._sources:
            if source.key not in self._cursors:
                last_read, count = state.cursor(source.key)
                # A broker forgets its commands in a crash. If its clock went back too, so do their ids.
                if not source.relay:
                    last_read = min(last_read, await tip(self._store, source.key), key=id_order)
                self._cursors[source.key] = Cursor(last_read, count)

    async def _step(self, service: Service, found: Mapping[str, list[Entry]], now: Moment) -> None:
        """While the broker writes one batch, the next is decided. It is sent once that has returned."""
        work, is_behind = self._work_in(found)
        *earlier, last = _in_batches(work, self._role.max_batch)
        writing: asyncio.Task[None] | None = None
        try:
            for part in (*earlier, last):
                unfit = self._take(service, part, now)
                if part is last and not is_behind:
                    service.tick(now)  # never while a move that beat its clock may still be unread
                if writing:
                    await writing
                batch = await self._batch(service, part, unfit, now)
                if part is last:
                    await self._commit(batch, part)
                else:
                    writing = asyncio.create_task(self._commit(batch, part))
                    await asyncio.sleep(0)  # for it to be written
                    await asyncio.sleep(0)  # and sent, which uvloop does at the end of that turn
        finally:
            if writing:
                await cancel_all(writing)

    def _work_in(self, found: Mapping[str, list[Entry]]) -> tuple[_Work, bool]:
        """And whether more may be waiting, which the next read then finds."""
        work: _Work = []
        for source in self._sources:
            taken = 0
            for entry in found.get(source.key, ()):
                work.append(item := _read(source, entry))
                taken += item.size
                if taken >= self._role.max_read:
                    return work, True
        return work, False

    def _take(self, service: Service, part: _Work, now: Moment) -> list[_Unfit]:
        """Handle the entries, and return those that must be set aside."""
        unfit = []
        for item in part:
            key, entry, objection = item.source.key, item.entry, item.fault
            # If one that cannot be read was the writer's own, the count of the next entry shows the gap.
            number = count = self._cursors[key].number
            if not objection:
                number = (entry.number or 0) if item.source.relay else count + 1
                if number > count + 1:
                    raise unread(key, count + 1, number - 1, self._role.writer)
                if number <= count:
                    number, objection = count, "it is not its writer's next entry"
            if objection := objection or self._handle(service, item, now):
                unfit.append((key, entry, objection))
            self._cursors[key] = Cursor(entry.id, number)
        return unfit

    def _handle(self, service: Service, item: _Item, now: Moment) -> str:
        """All of its messages but those that have failed before. Returns how they did."""
        place = item.source.key, item.entry.id
        failed = self._unhandled.get(place, {})
        for index, message in enumerate(item.messages):
            if index not in failed:
                try:
                    service.handle(message, now)
                except RolledBackError:
                    raise
                except Exception as error:
                    raise _UnhandledError(*place, index) from error
        return "; ".join(failed.values())

    async def _batch(self, service: Service, part: _Work, unfit: list[_Unfit], now: Moment) -> Batch:
        batch = Batch(self._heads, self._role.writer)
        for key, entry, objection in unfit:
            set_aside(batch, key, entry, objection)
        for key, relay in {item.source.key: item.source.relay for item in part}.items():
            batch.set(batch.writer.state, cursor_field(key), str(self._cursors[key]).encode())
            if not relay:
                batch.trims[key] = self._cursors[key].id
        for key, items in service.flush(batch).items():
            await self._trimmer(key).trim(self._store, batch, items, now.clock)
        return batch

    async def _commit(self, batch: Batch, part: _Work) -> None:
        if batch.appends or batch.hashes:
            await self._lease.commit(batch)
        if part:  # the oldest of a batch speaks for all of it
            waited = self._wall_clock() - id_order(part[0].entry.id)[0] / 1000
            metrics.LATENCY.add(waited, sum(item.size for item in part))

    def _now(self) -> Moment:
        return Moment(asyncio.get_running_loop().time(), int(self._wall_clock() * 1000))

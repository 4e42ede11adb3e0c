"""The loop that dealer and bank both run: read a batch, decide in memory, commit it with the cursors."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

import structlog
from pydantic import ValidationError
from pydantic_core import to_json

from felt.errors import first_fault
from felt.limits import LEASE_SECONDS, MAX_BATCH
from felt.streams.keys import Desk
from felt.streams.store import (
    Batch,
    Cursor,
    DeskState,
    Entry,
    FencedError,
    Kind,
    Store,
    StoreDamagedError,
    StoreDownError,
    StrayEntryError,
    cursor_field,
    read_heads,
)
from felt.streams.trimming import Trimmer

_BEAT_SECONDS = LEASE_SECONDS / 3
_STANDBY_SECONDS = 0.25
_IDLE_SECONDS = 1.0
_DEAD_LETTERS_KEPT = 1000
_DEAD_LETTER_BYTES = 4096

log = structlog.get_logger()


@dataclass(frozen=True)
class Moment:
    """`clock` is monotonic seconds, for deadlines; `at` is Unix milliseconds, for the record."""

    clock: float
    at: int


@dataclass(frozen=True)
class Source:
    """A stream to read. A relay has one writer, who counts its entries; otherwise it is an inbox."""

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

    def flush(self, batch: Batch) -> int:
        """Move all that was decided into the batch. Returns how many items that gives its relay's reader."""


@dataclass(frozen=True)
class Role:
    desk: Desk
    sources: Sequence[Source]  # a backlog in one holds back those after it
    restore: Callable[[Store, Mapping[str, int], Callable[[], Moment]], Awaitable[Service]]
    trimmer: Callable[[], Trimmer]


class _RebuildError(Exception):
    """Memory can no longer be trusted, or the clocks must start afresh."""


class Backoff:
    """Waits longer after each failure in a row, and logs a failure only when it is a new one."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._reason = ""

    async def failed(self, error: Exception) -> None:
        if str(error) != self._reason:
            self._reason = str(error)
            # The first failure is often just a broker that is starting beside us.
            (log.warning if self._seconds else log.info)("waiting for the broker", reason=self._reason)
        elif self._seconds == 0.8:
            log.warning("still waiting for the broker", reason=self._reason)
        self._seconds = min(2 * self._seconds or 0.05, 1.0)
        await asyncio.sleep(self._seconds)

    def succeeded(self) -> None:
        if self._seconds == 1.0:
            log.warning("the broker is back")
        self._seconds, self._reason = 0.0, ""


class ServiceLoop:
    def __init__(self, role: Role, store: Store, owner: str, wall_clock: Callable[[], float]) -> None:
        self._role, self._store, self._owner = role, store, owner
        self._wall_clock = wall_clock
        self._room = ""
        self._commit = 0  # the highest that the store has acknowledged or shown
        self._poison: dict[tuple[str, str], str] = {}
        self._backoff = Backoff()
        self._trimmer = role.trimmer()

    async def run(self) -> None:
        """Serve until cancelled. Raises StoreDamagedError if it is not safe to go on."""
        try:
            while True:
                try:
                    await self._serve(await self._acquire())
                except StoreDownError as error:
                    await self._backoff.failed(error)
                except (FencedError, _RebuildError) as error:
                    log.warning("rebuilding from the log", reason=str(error))
                except StrayEntryError as error:
                    raise StoreDamagedError(str(error)) from None
        finally:
            with suppress(StoreDownError, TimeoutError):
                await asyncio.wait_for(self._store.release(self._role.desk, self._owner), 1)

    async def _acquire(self) -> DeskState:
        desk, standing_by = self._role.desk, False
        while True:
            self._check(DeskState(await self._store.mapping(desk.state)))
            if state := await self._store.acquire(desk, self._owner):
                self._check(state)
                return state
            if not standing_by:
                standing_by = True
                log.info("standing by", reason=f"another {desk.role} is at work")
            await asyncio.sleep(_STANDBY_SECONDS)

    def _check(self, state: DeskState) -> None:
        state.check_format()
        if self._room and state.room != self._room:
            raise StoreDamagedError("The broker came back empty, or with another room's data.")
        if state.commit < self._commit:
            raise StoreDamagedError(f"The broker went back from commit {self._commit} to {state.commit}.")
        self._room, self._commit = state.room, state.commit

    async def _serve(self, state: DeskState) -> None:
        heart = asyncio.create_task(self._beat(state.epoch))
        try:
            heads = await read_heads(self._store, self._role.desk)
            service = await self._role.restore(self._store, heads, self._now)
            cursors = {source.key: state.cursor(source.key) for source in self._role.sources}
            log.info("serving", epoch=state.epoch, commit=state.commit)
            awake = self._now().clock
            while not heart.done():
                wait = min(service.due() - self._now().clock, _IDLE_SECONDS)
                found = await self._store.read({k: c.id for k, c in cursors.items()}, MAX_BATCH, wait)
                now = self._now()
                if now.clock - awake > LEASE_SECONDS:
                    raise _RebuildError(f"Nothing moved for {now.clock - awake:.0f} seconds.")
                awake = now.clock
                await self._step(service, found, cursors, heads, state.epoch)
                self._backoff.succeeded()
            heart.result()
        finally:
            heart.cancel()
            await asyncio.gather(heart, return_exceptions=True)

    async def _beat(self, epoch: int) -> None:
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            if not await self._store.beat(self._role.desk, self._owner, epoch):
                raise FencedError(f"Another {self._role.desk.role} has taken over.")

    async def _step(
        self,
        service: Service,
        found: Mapping[str, list[Entry]],
        cursors: dict[str, Cursor],
        heads: dict[str, int],
        epoch: int,
    ) -> None:
        desk, batch, now = self._role.desk, Batch(heads), self._now()
        for source in self._role.sources:
            entries = found.get(source.key, [])
            for entry in entries:
                cursors[source.key] = self._take(service, source, entry, cursors[source.key], batch, now)
            if entries:
                batch.set(desk.state, cursor_field(source.key), str(cursors[source.key]).encode())
            if entries and not source.relay:
                batch.trims[source.key] = entries[-1].id
            if len(entries) == MAX_BATCH:
                break
        else:
            service.tick(now)  # never while a move that beat its clock may still be unread
        relayed = service.flush(batch)
        if not batch.appends and not batch.hashes:
            return
        batch.trims |= await self._trimmer.trims(self._store, relayed, now.clock)
        await self._store.commit(desk, epoch, self._commit + 1, batch)
        self._commit += 1
        heads |= {key: append.after + len(append.entries) for key, append in batch.appends.items()}

    def _take(
        self, service: Service, source: Source, entry: Entry, cursor: Cursor, batch: Batch, now: Moment
    ) -> Cursor:
        try:
            message = source.read(entry.data)
        except ValidationError as error:
            # If it was the writer's own, the count of the next entry shows the gap.
            self._set_aside(source, entry, first_fault(error), batch)
            return Cursor(entry.id, cursor.number)
        number = (entry.number or 0) if source.relay else cursor.number + 1
        if number <= cursor.number:
            self._set_aside(source, entry, "it is not its writer's next entry", batch)
            return Cursor(entry.id, cursor.number)
        if number > cursor.number + 1:
            raise StoreDamagedError(f"{source.key} has lost entries {cursor.number + 1} to {number - 1}.")
        if reason := self._poison.get((source.key, entry.id)):
            self._set_aside(source, entry, reason, batch)
            return Cursor(entry.id, number)
        try:
            service.handle(message, now)
        except Exception as error:
            log.exception("a message could not be handled", stream=source.key, id=entry.id)
            self._poison[source.key, entry.id] = f"{type(error).__name__}: {error}"[:300]
            raise _RebuildError("A message may have been half handled.") from None
        return Cursor(entry.id, number)

    def _set_aside(self, source: Source, entry: Entry, reason: str, batch: Batch) -> None:
        log.warning("an entry was set aside", stream=source.key, id=entry.id, reason=reason)
        data = entry.data[:_DEAD_LETTER_BYTES].decode(errors="replace")
        letter = to_json({"stream": source.key, "id": entry.id, "error": reason, "data": data})
        batch.append(self._role.desk.dead, Kind.RELAY, "dead", letter, keep=_DEAD_LETTERS_KEPT)

    def _now(self) -> Moment:
        return Moment(asyncio.get_running_loop().time(), int(self._wall_clock() * 1000))

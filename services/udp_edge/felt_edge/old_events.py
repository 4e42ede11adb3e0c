"""Answering a `sync` for events that have moved to the archive, in the time that play can spare."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path

import structlog

from felt.base.errors import UNREADABLE, first_fault
from felt.engine.interface.events import Event
from felt.engine.registry import event_reader
from felt.messages import keys
from felt.protocol import replies
from felt.storage.archive.history import History
from felt.storage.archive.segments import OutOfReachError
from felt.storage.store import Store, StoreDownError
from felt_edge.edge import Edge
from felt_edge.sessions import Session

EVENTS_PER_SYNC = 16  # more never fit a datagram

_CACHE_BYTES = 16 << 20  # of unpacked files
_SHARE = 0.25  # of the edge's time
_SAVED_SECONDS = 0.02  # the longest idle spell whose share may be spent at once
_WARNING_SECONDS = 60  # between warnings, since any spectator can ask again and again

log = structlog.get_logger()


class OldEvents:
    """Sessions are served in turn, apart from all other lookups, so a slow disk delays nobody's play.

    `folder` is tried before the one that the room has noted. `flush` sends what is in the edge's outbox.
    """

    def __init__(self, store: Store, folder: Path | None, edge: Edge, flush: Callable[[], None]) -> None:
        self._history = History(store, folder, seek=True, cache_bytes=_CACHE_BYTES)
        self._edge, self._flush = edge, flush
        self._waiting: dict[Session, int] = {}  # who wants the events after which number
        self._has_waiting = asyncio.Event()
        self._now = asyncio.get_running_loop().time
        self._warned_at = -inf

    def is_archived(self, table: str, seq: int) -> bool:
        """As far as is known without asking the broker."""
        return seq <= self._history.known_mark(keys.table_log(table))

    def ask(self, session: Session, after: int) -> None:
        self._waiting[session] = after
        self._has_waiting.set()

    async def run(self) -> None:
        free_at = -inf  # when the work so far will have been no more than its share
        while await self._has_waiting.wait():
            self._has_waiting.clear()
            while self._waiting:
                session = next(iter(self._waiting))
                began_at, cpu_seconds = self._now(), time.process_time()
                with suppress(StoreDownError):  # the client asks again
                    await self._answer(session, self._waiting.pop(session))
                self._flush()
                spent = time.process_time() - cpu_seconds
                free_at = max(free_at, began_at - _SAVED_SECONDS) + spent / _SHARE
                await asyncio.sleep(max(0, free_at - self._now()))

    async def _answer(self, session: Session, after: int) -> None:
        table, game = session.place.table, session.place.rule_set.game
        last = min(after + EVENTS_PER_SYNC, self._edge.lobby.heads[table])
        try:
            page = await self._history.page(keys.table_log(table), after + 1, last)
            events = _readable_events(page, game, after + 1)
        except OutOfReachError as error:
            if self._now() > self._warned_at + _WARNING_SECONDS:
                self._warned_at = self._now()
                log.warning("old events cannot be read", table=table, reason=str(error))
            self._edge.outbox.datagrams.append((replies.archived(table, after, error.last + 1), session.peer))
        else:
            self._edge.looked_up(session, after, events)


def _readable_events(page: Sequence[bytes], game: str, first: int) -> list[Event]:
    """Up to the first that cannot be read, which is an error only for one who asks for that very one."""
    read, events = event_reader(game), list[Event]()
    try:
        for data in page:
            events.append(read(data))
    except UNREADABLE as error:
        if not events:
            raise OutOfReachError(f"Entry {first} is no event ({first_fault(error)}).", first) from None
    return events

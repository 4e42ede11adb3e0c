"""Answering a `sync` for events that have moved to the archive, in the time that play can spare."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

import structlog
from msgspec.structs import replace

from felt.base.errors import UNREADABLE, first_fault
from felt.base.limits import MAX_REPLY_BYTES
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.engine.registry import event_reader
from felt.messages import keys
from felt.protocol import replies
from felt.protocol.replies import Welcome
from felt.storage.archive.history import History
from felt.storage.archive.segments import OutOfReachError
from felt.storage.store import Store, StoreDownError
from felt_edge.edge import Edge
from felt_edge.sessions import Session

EVENTS_PER_SYNC = 16  # more never fit a datagram

# A file is unpacked whole, so some of what follows is kept for the session's next `sync`.
_ENTRIES_AHEAD = 2000  # for one session, while few are waiting
_ENTRIES_KEPT = 64_000  # for all: about 16 MB
_SHARE = 0.25  # of the edge's time
_SAVED_SECONDS = 0.02  # the longest idle spell whose share may be spent at once
_ENVELOPE_BYTES = 100  # the most that a datagram adds to its events
_WARNING_SECONDS = 60  # between warnings, since any spectator can ask again and again

log = structlog.get_logger()


class _Page(NamedTuple):
    first: int
    entries: list[bytes]


class OldEvents:
    """Sessions are served in turn, apart from all other lookups, so a slow disk delays nobody's play.

    `folder` is tried before the one that the room has noted. `flush` sends what is in the edge's outbox.
    """

    def __init__(self, store: Store, folder: Path | None, edge: Edge, flush: Callable[[], None]) -> None:
        self._history = History(store, folder, seek=True)
        self._edge, self._flush = edge, flush
        self._waiting: dict[Session, int] = {}  # who wants the events after which number
        self._has_waiting = asyncio.Event()
        self._kept: dict[Session, _Page] = {}  # the longest unused first
        self._entries_kept = 0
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
        try:
            events = _readable_events(await self._entries(session, after + 1), game, after + 1)
        except OutOfReachError as error:
            if self._now() > self._warned_at + _WARNING_SECONDS:
                self._warned_at = self._now()
                log.warning("old events cannot be read", table=table, reason=str(error))
            self._edge.outbox.datagrams.append((replies.archived(table, after, error.last + 1), session.peer))
        else:
            self._edge.looked_up(session, after, with_old_rules(events, session.place))

    async def _entries(self, session: Session, first: int) -> list[bytes]:
        page = self._forget(session)
        if not page.first <= first < page.first + len(page.entries):
            table, fair_part = session.place.table, _ENTRIES_KEPT // 2 // (len(self._waiting) + 1)
            ahead = max(EVENTS_PER_SYNC, min(_ENTRIES_AHEAD, fair_part))
            last = max(first, min(first + ahead - 1, self._edge.lobby.heads[table]))
            page = _Page(first, await self._history.page(keys.table_log(table), first, last))
        self._kept[session] = page
        self._entries_kept += len(page.entries)
        while self._entries_kept > _ENTRIES_KEPT:
            self._forget(next(iter(self._kept)))
        start = first - page.first
        return page.entries[start : start + EVENTS_PER_SYNC]

    def _forget(self, session: Session) -> _Page:
        page = self._kept.pop(session, _Page(0, []))
        self._entries_kept -= len(page.entries)
        return page


def with_old_rules(events: Sequence[Event], place: Welcome) -> list[Event]:
    """A round that was played by other rules than the table's present ones says by which, if that fits.

    It always fits the first round, which has nobody seated, and each later change is an event of its own.
    """

    def told(event: Event) -> Event:
        if isinstance(event, RoundOpened) and event.start and event.start.rules != place.rule_set:
            fuller = replace(event, rule_set=event.start.rules)
            if len(replies.wire_event(fuller)) <= MAX_REPLY_BYTES - _ENVELOPE_BYTES:
                return fuller
        return event

    return list(map(told, events))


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

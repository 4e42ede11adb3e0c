"""Rewriting the journal as the writes that make the data as it stands, while the broker goes on serving."""

import threading
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NoReturn

import structlog
from fakeredis import FakeServer
from fakeredis.model import Hash, XStream

from felt.storage.embedded.groups import copy_groups
from felt.storage.embedded.journal import Journal, Place, Write

SPARE_WRITES = 5000  # a journal is left alone until it has so many, and a quarter, more than it needs
_LOOK_EVERY_WRITES = 500

log = structlog.get_logger()


class Compactor:
    def __init__(self, server: FakeServer, journal: Journal, halt: Callable[[OSError], NoReturn]) -> None:
        self._server, self._journal, self._halt = server, journal, halt
        self._look_at = 0
        self.thread: threading.Thread | None = None

    def start_if_due(self) -> None:
        """The caller holds the server's lock."""
        if self._journal.writes < self._look_at or (self.thread and self.thread.is_alive()):
            return
        self._look_at = self._journal.writes + _LOOK_EVERY_WRITES
        # All else is a heartbeat, which is never written down.
        items = self._server.dbs[0]._dict.items()
        values = {key: item.value for key, item in items if isinstance(item.value, Hash | XStream)}
        streams = {key: value for key, value in values.items() if isinstance(value, XStream)}
        groups = [group for stream in streams.values() for group in stream._groups.values()]
        needed = sum(map(len, values.values())) + sum(1 + len(group.consumers) for group in groups)
        if self._journal.writes > needed + needed // 4 + SPARE_WRITES:
            copies = [_copy(key, value) for key, value in values.items()]
            copies += [iter(list(copy_groups(key, stream))) for key, stream in streams.items()]
            self.thread = threading.Thread(
                target=self._compact, args=(chain(*copies), self._journal.end), daemon=True
            )
            self.thread.start()

    def _compact(self, writes: Iterator[Write], since: Place) -> None:
        try:
            drafted = self._journal.draft(writes)
            with self._server.lock:
                self._journal.catch_up(since)
                try:
                    self._journal.swap(since, drafted)
                except OSError as error:
                    self._halt(error)
                self._look_at = 0
        except OSError as error:
            self._look_at += 10 * SPARE_WRITES
            log.warning("the journal cannot be compacted", reason=error.strerror)


def _copy(key: bytes, value: Any) -> Iterator[Write]:
    """Quick, since only references are copied now; the writes are made when they are asked for."""
    if isinstance(value, Hash):
        return ([b"hset", key, *pair] for pair in list(value.items()))
    if value.last_id == (0, 0):  # only MKSTREAM makes a stream that has never had an entry
        return iter([[b"xgroup create", key, b"", b"0", b"MKSTREAM"], [b"xgroup destroy", key, b""]])
    if not len(value):  # an empty stream still has a last id, which later ones must pass
        return iter([[b"xadd", key, b"MAXLEN", b"0", value.last_id.encode(), b"data", b""]])
    return ([b"xadd", key, entry_id.encode(), *flat] for entry_id, flat in value._values_dict.copy().items())

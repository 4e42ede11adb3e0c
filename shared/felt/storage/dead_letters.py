"""Setting aside entries that are nobody's, or that cannot be handled."""

from collections import deque
from math import inf

import structlog
from pydantic_core import to_json

from felt.base.limits import MAX_PAGE
from felt.messages.batch import Batch, Kind
from felt.messages.keys import is_log
from felt.storage.lease import Lease
from felt.storage.store import Entry, Store, StrayEntryError, read_log

_LETTERS_KEPT = 1000
_LETTER_BYTES = 4096
_SWEEP_SECONDS = 3
_SWEEP_LOGS = 100

log = structlog.get_logger()


def dead_letter(key: str, entry: Entry, reason: str) -> bytes:
    data = entry.data or b" ".join(b"%s %s" % field for field in entry.fields.items())
    text = data[:_LETTER_BYTES].decode(errors="replace")
    return to_json({"stream": key, "id": entry.id, "error": reason, "data": text})


def set_aside(batch: Batch, key: str, entry: Entry, reason: str) -> None:
    log.warning("an entry was set aside", stream=key, id=entry.id, reason=reason)
    batch.append(batch.writer.dead, Kind.RELAY, "dead", dead_letter(key, entry, reason), keep=_LETTERS_KEPT)


class StraySweep:
    """Finds what others have added to a writer's logs. A commit does too, but only where it writes."""

    def __init__(self, store: Store, lease: Lease) -> None:
        self._store, self._lease = store, lease
        self.suspects: list[str] = []
        self._unseen: deque[str] = deque()
        self._looked_at = -inf

    async def look(self, heads: dict[str, int], now: float) -> None:
        """At some of the logs, in turn. Raises StrayEntryError."""
        if now < self._looked_at + _SWEEP_SECONDS:
            return
        self._looked_at, self._unseen = now, self._unseen or deque(filter(is_log, heads))
        keys = [self._unseen.popleft() for _ in range(min(_SWEEP_LOGS, len(self._unseen)))]
        pages = await self._store.ranges([(key, f"({heads[key]}-0", "+") for key in keys], 1)
        if strayed := [key for key, page in zip(keys, pages, strict=True) if page]:
            self.suspects += strayed[1:]
            raise StrayEntryError(strayed[0])

    async def clear_suspects(self, heads: dict[str, int]) -> None:
        while self.suspects:
            key = self.suspects[-1]
            head, batch = heads.get(key, 0), Batch(heads, self._lease.writer)
            async for _ in read_log(self._store, key, max(1, head), head):
                pass  # a log that has lost its own last entry is past mending, and this says so
            (strays,) = await self._store.ranges([(key, f"({head}-0", "+")], MAX_PAGE)
            for entry in strays:
                set_aside(batch, key, entry, f"only the {batch.writer.role} writes here")
            await self._lease.commit(batch)
            await self._store.truncate_log(self._lease.writer, self._lease.epoch, key, head)
            self.suspects.pop()

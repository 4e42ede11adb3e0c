"""How a writer trims its relay: never past its reader's published cursor."""

from math import inf

from felt.base.records import encode, reader
from felt.messages.batch import Batch
from felt.messages.keys import Writer
from felt.storage.store import START, Store, id_order, read_state, tip

_EVERY_SECONDS = 5
_MARKS = 10

_read_progress = reader(tuple[int, list[tuple[int, str]]])


class Trimmer:
    """Keeps what `reader` has yet to read, and about the newest `keep` items for anyone else.

    Its count is kept in the writer's state, or a room that restarts often would never get to trim.
    """

    def __init__(self, key: str, reader: Writer, keep: int) -> None:
        self._key, self._reader, self._keep = key, reader, keep
        self._written = 0
        self._marks: list[tuple[int, str]] = []  # how many items had been written, and the tip then
        self._looked_at = -inf

    async def trim(self, store: Store, batch: Batch, items: int, now: float) -> None:
        """In a commit that adds so many items."""
        field = f"trim {self._key}"
        if self._looked_at == -inf and (stored := (await store.mapping(batch.writer.state)).get(field)):
            self._written, self._marks = _read_progress(stored)
        written, self._written = self._written, self._written + items
        if now < self._looked_at + _EVERY_SECONDS:
            return
        self._looked_at = now
        if not self._marks or written >= self._marks[-1][0] + self._keep // _MARKS:
            self._marks.append((written, await tip(store, self._key)))
        oldest = START
        while self._marks and self._marks[0][0] <= written - self._keep:
            oldest = self._marks.pop(0)[1]
        if oldest != START:
            read_to = (await read_state(store, self._reader)).cursor(self._key).id
            batch.trims[self._key] = min(oldest, read_to, key=id_order)
        batch.set(batch.writer.state, field, encode((self._written, self._marks)))

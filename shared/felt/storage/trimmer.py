"""How a writer trims its relay: never past its reader's published cursor, and late for a slow group."""

from math import inf

from felt.base.records import encode, reader
from felt.messages.batch import Batch
from felt.messages.keys import Writer
from felt.storage import groups
from felt.storage.store import START, Store, id_order, read_state, tip

_EVERY_SECONDS = 5
_MARKS = 10

_Mark = tuple[int, str]  # how many items had been written, and the tip then
_read_progress = reader(tuple[int, list[_Mark]])


class Trimmer:
    """Keeps what `reader` has yet to read, and about the newest `keep` items for anyone else.

    Its count is kept in the writer's state, or a room that restarts often would never get to trim.
    """

    def __init__(self, key: str, reader: Writer, keep: int) -> None:
        self._key, self._reader, self._keep = key, reader, keep
        self._written = 0
        self._marks: list[_Mark] = []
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
        if due := [mark for mark in self._marks if mark[0] <= written - self._keep]:
            held = await self._cut(store, batch, due, written - self._keep - groups.MAX_HELD)
            # Those that a group holds up are thinned out, so that there are never many.
            thinned = {count * _MARKS // groups.MAX_HELD: (count, last) for count, last in held}
            self._marks[: len(due)] = thinned.values()
        batch.set(batch.writer.state, field, encode((self._written, self._marks)))

    async def _cut(self, store: Store, batch: Batch, due: list[_Mark], given_up: int) -> list[_Mark]:
        """Trim to the last of these marks, or as near as the groups allow. Returns those not reached.

        No group is waited for among the first `given_up` items.
        """
        key, oldest = self._key, due[-1][1]
        if found := (await store.groups([key])).get(key):
            needed = min(oldest, await groups.oldest_needed(store, key, found), key=id_order)
            oldest = max([needed, *(last for count, last in due if count <= given_up)], key=id_order)
        if oldest != START:
            read_to = (await read_state(store, self._reader)).cursor(key).id
            batch.trims[key] = cut = min(oldest, read_to, key=id_order)
            if found:
                notes = await groups.note_trim(store, batch.writer, key, batch.heads.get(key, 0), found, cut)
                batch.set(groups.notes_key(batch.writer), key, notes)
        return [mark for mark in due if id_order(mark[1]) > id_order(oldest)]

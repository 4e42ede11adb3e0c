"""How a writer trims its relay: never past its reader's published cursor."""

from collections import deque
from math import inf

from felt.streams.keys import Desk
from felt.streams.store import START, DeskState, Store, id_order, tip

_EVERY_SECONDS = 5


class Trimmer:
    """Keeps what `reader` has yet to read, and about the newest `keep` items for anyone else."""

    def __init__(self, key: str, reader: Desk, keep: int) -> None:
        self._key, self._reader, self._keep = key, reader, keep
        self._written = 0
        self._marks: deque[tuple[int, str]] = deque()  # how many items had been written, and the tip then
        self._looked_at = -inf

    async def trims(self, store: Store, items: int, now: float) -> dict[str, str]:
        """What to trim in a commit that adds so many items."""
        written, self._written = self._written, self._written + items
        if not items or now < self._looked_at + _EVERY_SECONDS:
            return {}
        self._looked_at = now
        self._marks.append((written, await tip(store, self._key)))
        oldest = START
        while self._marks and self._marks[0][0] <= written - self._keep:
            oldest = self._marks.popleft()[1]
        if oldest == START:
            return {}
        read_to = DeskState(await store.mapping(self._reader.state)).cursor(self._key).id
        return {self._key: min(oldest, read_to, key=id_order)}

"""Every table's events from the first, in the form that the feed gives its newest in."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing

from msgspec import Raw

from felt.base.records import encode
from felt.messages.batch import StoreDamagedError
from felt.messages.kinds import FeedEntry, TableEvents
from felt.storage.archive.history import History
from felt.storage.follower import Follower, Gap, TableEvent
from felt.storage.store import Entry


class AllTablesReader:
    """It stands in for a reader of the feed, which holds only the last few thousand events."""

    def __init__(self, history: History, follower: Follower, ends: dict[str, int]) -> None:
        self._history, self._follower, self._ends = history, follower, ends
        self.size = sum(ends.values()) - sum(follower.seen.values())

    @classmethod
    async def open(cls, history: History, newest: int | None = None) -> "AllTablesReader":
        """With `newest`, only so many of each table's events are read."""
        follower = Follower(history, "", {})
        ends = await follower.ends()
        if newest is not None:
            follower.seen |= {table: max(0, end - newest) for table, end in ends.items()}
        return cls(history, follower, ends)

    async def stored(self) -> AsyncIterator[Entry]:
        async with aclosing(self._follower.read_logs(self._ends)) as items:
            async for item in items:
                yield _as_entry(item)
                self._history.on_read(1)

    async def follow(self, show: Callable[[Entry], object]) -> None:
        async with aclosing(self._follower.forever()) as items:
            async for item in items:
                show(_as_entry(item))


def _as_entry(item: TableEvent | Gap) -> Entry:
    if isinstance(item, Gap):
        raise StoreDamagedError(item.reason)
    log = TableEvents(table=item.table, game=item.game, events=[Raw(encode(item.event))])
    return Entry(f"{item.event.seq}-0", {b"data": encode(FeedEntry(logs=[log]))})

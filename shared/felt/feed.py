"""Follow all of a room's tables from its streams, and go on later from where you stopped."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Self

from felt.base.errors import UNREADABLE, BadInputError
from felt.base.records import Record, encode, reader
from felt.engine.views import view
from felt.storage.follower import Follower, Gap, TableEvent
from felt.storage.redis.store import RedisStore

__all__ = ["Feed", "Gap", "TableEvent", "follow"]


class _Cursor(Record):
    room: str
    tables: dict[str, int]


class Feed:
    """Iterating gives each table's events once and in order, or a Gap in their place."""

    def __init__(self, follower: Follower, items: AsyncGenerator[TableEvent | Gap], hidden: bool) -> None:
        self._follower, self._items, self._hidden = follower, items, hidden

    @property
    def cursor(self) -> str:
        """Just past the last item given. Store it in one write with what you made of those items."""
        return encode(_Cursor(room=self._follower.room, tables=self._follower.seen)).decode()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> TableEvent | Gap:
        item = await anext(self._items)
        if isinstance(item, Gap) or self._hidden:
            return item
        return TableEvent(item.table, item.game, view(item.event, None))


@asynccontextmanager
async def follow(
    url: str, cursor: str | None = None, *, hidden: bool = False, wait: bool = True
) -> AsyncIterator[Feed]:
    """Follow the room in the Redis at `url`: from its beginning, from `"now"`, or from a Feed's `cursor`.

    Events are as a spectator sees them, unless `hidden` asks for the hidden cards too. The feed waits for
    new events, through any outage; with `wait=False` it ends when it has given those that there were.
    """
    place = _Cursor(room="", tables={}) if cursor in (None, "now") else _read_cursor(cursor or "")
    async with RedisStore(url) as store:
        follower = Follower(store, place.room, place.tables)
        ends = await follower.ends()
        if cursor == "now":
            follower.seen |= ends
        async with aclosing(follower.forever() if wait else follower.read_logs(ends)) as items:
            yield Feed(follower, items, hidden)


def _read_cursor(text: str) -> _Cursor:
    try:
        cursor: _Cursor = reader(_Cursor)(text)
        if cursor.room and all(seq >= 0 for seq in cursor.tables.values()):
            return cursor
    except UNREADABLE:
        pass
    raise BadInputError('That is no cursor; give a Feed\'s `cursor`, "now" or None.')

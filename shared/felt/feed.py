"""Follow all of a room's tables from their first events, and go on later from where you stopped."""

import os
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import Self

from felt.base.errors import UNREADABLE, BadInputError
from felt.base.records import Record, encode, reader
from felt.engine.views import view
from felt.storage.archive.history import History
from felt.storage.follower import Follower, Gap, TableEvent
from felt.storage.redis.store import RedisStore

__all__ = ["Feed", "Gap", "TableEvent", "follow"]


class _Cursor(Record):
    room: str
    tables: dict[str, int]


class Feed:
    """Iterating gives each table's events once and in order, or a Gap for those out of reach."""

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
        seen = view(item.event, None)
        return item if seen is item.event else TableEvent(item.table, item.game, seen)


@asynccontextmanager
async def follow(
    url: str,
    cursor: str | None = None,
    *,
    hidden: bool = False,
    wait: bool = True,
    archive: str | os.PathLike[str] | None = None,
) -> AsyncIterator[Feed]:
    """Follow the room in the Redis at `url`: from its beginning, from `"now"`, or from a Feed's `cursor`.

    Events are as a spectator sees them, unless `hidden` asks for the hidden cards too. The feed waits for
    new events, through any outage; with `wait=False` it ends when it has given those that there were.

    Old events come from the room's archive. On the room's machine that is found by itself; elsewhere,
    `archive` names a mount or a copy of its folder.
    """
    folder = None if archive is None else _archive_folder(archive)
    place = _Cursor(room="", tables={}) if cursor in (None, "now") else _read_cursor(cursor or "")
    async with RedisStore(url) as store:
        follower = Follower(History(store, folder, seek=True), place.room, place.tables)
        ends = await follower.ends()
        if cursor == "now":
            follower.seen |= ends
        async with aclosing(follower.forever() if wait else follower.read_logs(ends)) as items:
            yield Feed(follower, items, hidden)


def _archive_folder(name: str | os.PathLike[str]) -> Path:
    if not (folder := Path(name).expanduser()).is_dir():
        raise BadInputError(f"{folder} is not a folder; `archive` names the folder of the room's archive.")
    return folder


def _read_cursor(text: str) -> _Cursor:
    try:
        cursor: _Cursor = reader(_Cursor)(text)
        if cursor.room and all(seq >= 0 for seq in cursor.tables.values()):
            return cursor
    except UNREADABLE:
        pass
    raise BadInputError('That is no cursor; give a Feed\'s `cursor`, "now" or None.')

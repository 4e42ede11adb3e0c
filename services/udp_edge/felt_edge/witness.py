"""The edge's memory of what it has shown.

An edge can read a commit whose reply never reaches the dealer. If the broker then loses that commit, only the
edge knows that players have seen its cards.
"""

import asyncio

from felt.base.records import encode
from felt.messages.keys import Shard
from felt.messages.kinds import LostCommit
from felt.storage.lease import check_room
from felt.storage.store import Cursor, Store, read_heads

_REPORT_SECONDS = 1


class Witness:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.shown: dict[str, Cursor] = {}  # the newest entry of each feed

    async def check(self, shard: Shard) -> None:
        """If the feed has lost what was shown, have the dealer halt the room, and raise StoreDamagedError."""
        shown = self.shown.get(shard.feed)
        if shown is None or not await self._is_lost(shard, shown):
            return
        while True:
            await check_room(self._store)
            await self._store.submit(shard.commands, [encode(LostCommit(number=shown.number))])
            await asyncio.sleep(_REPORT_SECONDS)

    async def _is_lost(self, shard: Shard, shown: Cursor) -> bool:
        """A feed is trimmed from its start, so an entry that has gone while an older one stays is lost."""
        if nearest := await self._store.newest(shard.feed, 1, shown.id):
            return nearest[0].id != shown.id
        return (await read_heads(self._store, shard)).get(shard.feed, 0) < shown.number

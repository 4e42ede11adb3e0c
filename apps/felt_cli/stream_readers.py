"""A room's streams: which there are, what each holds, and what is then added to it."""

import asyncio
import heapq
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import chain

from felt.base.limits import MAX_PAGE
from felt.engine.menu import table_order
from felt.messages import keys
from felt.storage.archive.history import History, is_record, writer_of
from felt.storage.redis.store import RedisStore
from felt.storage.store import START, Entry, id_order, read_heads, read_shards

_WAIT_SECONDS = 2


def cursor_owners(shards: Sequence[keys.Shard]) -> dict[str, keys.Writer]:
    pairs = [((shard.commands, shard), (shard.credits, shard), (shard.feed, keys.BANK)) for shard in shards]
    return dict(chain(*pairs)) | {keys.REQUESTS: keys.BANK, keys.ADMIN: keys.BANK}


async def stream_keys(store: RedisStore) -> list[str]:
    """Every stream but the vaults, which are not for reading."""
    shards = await read_shards(store)
    writers = [*shards, keys.BANK]
    written = set(await read_heads(store, *writers))
    logs = sorted(filter(is_record, written - {keys.LEDGER}), key=table_order)
    dead = [writer.dead for writer in writers if writer.dead in written]
    return [*cursor_owners(shards), keys.ANSWERS, keys.LEDGER, *logs, *dead]


class LogReader:
    """A table's log or the ledger. One who falls behind the archiver is served from the archive."""

    def __init__(self, history: History, key: str, first: int, last: int) -> None:
        self._history, self._key, self._first, self._last = history, key, first, last
        self.size = last + 1 - first

    async def stored(self) -> AsyncIterator[Entry]:
        async for first, page in self._history.pages(self._key, self._first, self._last):
            for number, data in enumerate(page, first):
                yield Entry(f"{number}-0", {b"data": data})

    async def follow(self, show: Callable[[Entry], object]) -> None:
        store = self._history.store
        while True:
            if not await store.read({self._key: f"{self._last}-0"}, 1, _WAIT_SECONDS):
                continue
            head = (await read_heads(store, writer_of(self._key))).get(self._key, 0)
            if head <= self._last:  # a stranger's entry, which the log's writer will remove
                await asyncio.sleep(_WAIT_SECONDS)
                continue
            self._first, self._last = self._last + 1, head
            async for entry in self.stored():
                show(entry)


class StreamReader:
    """Working streams, merged by time. Each is read by itself, since they may be on different nodes."""

    size = 0

    def __init__(self, store: RedisStore, keys: Sequence[str]) -> None:
        self._store, self._after = store, dict.fromkeys(keys, START)

    async def stored(self) -> AsyncIterator[Entry]:
        streams = {key: self._store.entries(key, after) for key, after in self._after.items()}
        waiting: list[tuple[tuple[int, ...], str, Entry]] = []

        async def pull(key: str) -> None:
            if entry := await anext(streams[key], None):
                heapq.heappush(waiting, (id_order(entry.id), key, entry))

        for key in streams:
            await pull(key)
        while waiting:
            _, key, entry = heapq.heappop(waiting)
            self._after[key] = entry.id
            yield entry
            await pull(key)

    async def follow(self, show: Callable[[Entry], object]) -> None:
        async def follow_one(key: str, after: str) -> None:
            while True:
                for entry in (await self._store.read({key: after}, MAX_PAGE, _WAIT_SECONDS)).get(key, ()):
                    after = entry.id
                    show(entry)

        await asyncio.gather(*(follow_one(key, after) for key, after in self._after.items()))

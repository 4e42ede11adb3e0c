"""Loading a backup into an empty broker.

The first write marks the broker as `restoring`, and the last lifts that. No service or reader accepts a
broker with the mark, and the next restore clears what an interrupted one left.
"""

import secrets
import shutil
from collections.abc import Awaitable, Callable, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

from felt.base.errors import FeltError
from felt.base.limits import MAX_PAGE, MAX_SHARDS
from felt.base.records import Record, encode, reader
from felt.messages import keys
from felt.messages.batch import Batch
from felt.storage.archive.backup_file import Backup
from felt.storage.archive.history import PLACE
from felt.storage.archive.room_snapshot import hashes_of
from felt.storage.archive.segments import Archive
from felt.storage.redis.store import RedisStore
from felt.storage.store import read_heads

_MARK = "restoring"

# KEYS: the first shard's state. ARGV: the mark that it has, or nothing if it must be empty; the new one.
_CLAIM = """
local mark = redis.call('HGET', KEYS[1], 'restoring')
if (mark or '') ~= ARGV[1] or (not mark and redis.call('EXISTS', KEYS[1]) == 1) then return 0 end
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], 'restoring', ARGV[2])
return 1
"""

# KEYS: the first shard's state. ARGV: the mark.
_FINISH = """
if redis.call('HGET', KEYS[1], 'restoring') ~= ARGV[1] then return 0 end
return redis.call('HDEL', KEYS[1], 'restoring')
"""

# KEYS: a stream. ARGV: for each entry, how many arguments XADD takes for it, and those.
_LOAD = """
local at = 1
while at <= #ARGV do
  local count = tonumber(ARGV[at])
  redis.call('XADD', KEYS[1], unpack(ARGV, at + 1, at + count))
  at = at + count + 1
end
"""


class _Mark(Record):
    """What a restore writes."""

    room: str
    keys: list[str]


_read_mark: Callable[[str], _Mark] = reader(_Mark)


def occupied(place: str) -> FeltError:
    return FeltError(
        f"{place} holds a room already, and a restore never overwrites one; "
        "give a new folder with --data, or an empty Redis with --redis."
    )


class Restore:
    def __init__(self, store: RedisStore, backup: Backup, folder: Path, place: str) -> None:
        self._store, self._backup, self._folder, self._place = store, backup, folder, place
        # With a new id it has an archive of its own, and a service left over from the old room halts.
        self._room = secrets.token_hex(8)
        self._mark = ""
        self._shards = [s for s in map(keys.shard, range(MAX_SHARDS)) if s.state in backup.contents.hashes]
        self._keys = {*chain(*map(hashes_of, [keys.BANK, *self._shards])), *backup.contents.streams, PLACE}
        self.on_written: Callable[[int], object] = lambda entries: None

    async def check_empty(self) -> None:
        """Raises FeltError if the broker holds any of a room."""
        self._mark = (await self._store.mapping(keys.DEALER.state)).get(_MARK, "")
        for key in sorted(self._keys - set(self._left.keys)):
            if await self._holds_data(key):
                raise occupied(self._place)

    async def _holds_data(self, key: str) -> bool:
        """A consumer that waits for the room may have made an empty stream, with MKSTREAM."""
        kind = await self._store.call("TYPE", key)
        return bool(await self._store.length(key)) if kind == b"stream" else kind != b"none"

    @property
    def _left(self) -> _Mark:
        return _read_mark(self._mark) if self._mark else _Mark(room="", keys=[])

    async def claim(self) -> None:
        """Mark the broker that `check_empty` has passed, and clear what an earlier restore left in it."""
        left, mark = self._left, encode(_Mark(room=self._room, keys=sorted({*self._keys, *self._left.keys})))
        if not await self._store.script(_CLAIM, [keys.DEALER.state], [self._mark, mark]):
            raise occupied(self._place)
        self._mark = mark.decode()
        passing = [key for shard in self._shards for key in (shard.commands, shard.heartbeat)]
        for key in [*left.keys, keys.REQUESTS, keys.ADMIN, *passing]:
            if key != keys.DEALER.state:
                await self._store.call("DEL", key)
        if left.room:
            shutil.rmtree(Archive(self._folder, left.room).path, ignore_errors=True)

    async def load(self, make_safe: Callable[[Batch], Awaitable[None]]) -> None:
        """`make_safe` adds to a last commit of each shard's."""
        await self._load_archive()
        for key in self._backup.contents.streams:
            await self._load_stream(key)
        for key, fields in self._backup.contents.hashes.items():
            renamed = {"room": self._room} if "room" in fields and key.endswith("}:state") else {}
            for page in _pages((fields | renamed).items()):
                await self._store.call("HSET", key, *chain(*page))
        for shard in self._shards:
            if not (state := await self._store.acquire(shard, self._room)):
                raise FeltError(f"A dealer is at work on {self._place}; stop it, and restore again.")
            batch = Batch(await read_heads(self._store, shard), shard)
            await make_safe(batch)
            await self._store.commit(shard, state.epoch, state.commit + 1, batch)
            await self._store.release(shard, self._room)
        if not await self._store.script(_FINISH, [keys.DEALER.state], [self._mark]):
            raise FeltError(f"Another restore into {self._place} has begun.")

    async def _load_archive(self) -> None:
        if not self._backup.contents.archive:
            return
        archive = Archive(self._folder, self._room)
        with archive.locked():
            for segment in self._backup.contents.archive:
                archive.write(segment, self._backup.packed(segment))
                self.on_written(segment.size)
        await self._store.call("HSET", PLACE, "folder", bytes(archive.folder))

    async def _load_stream(self, key: str) -> None:
        entries = ([entry_id, *chain(*fields.items())] for entry_id, fields in self._backup.entries(key))
        for page in _pages(entries):
            arguments = [part for parts in page for part in (str(len(parts)), *parts)]
            await self._store.script(_LOAD, [key], arguments)
            self.on_written(len(page))


def _pages(items: Iterable[Sequence[str]]) -> Iterable[list[Sequence[str]]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, MAX_PAGE)), [])

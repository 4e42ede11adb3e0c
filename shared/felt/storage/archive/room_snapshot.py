"""One consistent moment of a running room, across writers that no one script can read together.

Each writer is read in one script, the bank first. That is a moment which the room could have been in, with a
slow bank, unless a dealer has since taken a credit that the bank's part does not have. Then it is read again.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field

from felt.base.errors import FeltError
from felt.messages import keys
from felt.storage.archive.history import is_record
from felt.storage.redis.store import RedisStore, as_entries, as_mapping
from felt.storage.store import START, Cursor, Entry, WriterState, cursor_field, read_heads, read_shards

_TRIES_UNPAUSED = 5
_TRIES = 25
_PAUSE_MILLISECONDS = 2000

# KEYS: hashes, then vaults. ARGV: how many are hashes.
_READ = """
local found = {}
for k = 1, #KEYS do
  if k <= tonumber(ARGV[1]) then found[k] = redis.call('HGETALL', KEYS[k])
  else found[k] = redis.call('XRANGE', KEYS[k], '-', '+') end
end
return found
"""

# Takes the lease, as a standby would. KEYS: state, heartbeat. ARGV: owner, milliseconds.
_PAUSE = """
redis.call('HINCRBY', KEYS[1], 'epoch', 1)
if redis.set_repl then redis.set_repl(redis.REPL_NONE) end
redis.call('SET', KEYS[2], ARGV[1], 'PX', ARGV[2])
"""


def hashes_of(writer: keys.Writer) -> list[str]:
    own = [keys.SNAPSHOT]
    if isinstance(writer, keys.Shard):
        own = [
            writer.tables,
            writer.lobby,
            writer.visits,
            writer.tournaments,
            writer.finished,
            writer.directors,
        ]
    return [writer.state, writer.heads, writer.archived, *own]


class MovedOnError(FeltError):
    """What a snapshot needs of a working stream has been read and trimmed since, so another must be taken."""


@dataclass
class RoomSnapshot:
    shards: Sequence[keys.Shard]
    hashes: dict[str, dict[str, str]] = field(default_factory=dict)
    vaults: dict[str, list[Entry]] = field(default_factory=dict)

    @property
    def writers(self) -> list[keys.Writer]:
        return [keys.BANK, *self.shards]

    @property
    def heads(self) -> dict[str, int]:
        return {key: int(n) for w in self.writers for key, n in self.hashes.get(w.heads, {}).items()}

    @property
    def marks(self) -> dict[str, int]:
        return {key: int(n) for w in self.writers for key, n in self.hashes.get(w.archived, {}).items()}

    @property
    def cursors(self) -> dict[str, Cursor]:
        """Of each relay that a service reads."""
        feeds = {shard.feed: self._state(keys.BANK).cursor(shard.feed) for shard in self.shards}
        return feeds | {shard.credits: self._state(shard).cursor(shard.credits) for shard in self.shards}

    def _state(self, writer: keys.Writer) -> WriterState:
        return WriterState(self.hashes[writer.state])

    def is_consistent(self) -> bool:
        heads, cursors = self.heads, self.cursors
        has_vaults = all(key in self.vaults for key in heads if _is_vault(key))
        return has_vaults and all(cursors[s.credits].number <= heads.get(s.credits, 0) for s in self.shards)

    async def take_in(self, store: RedisStore, writer: keys.Writer, vaults: Sequence[str] = ()) -> None:
        hashes = hashes_of(writer)
        found = await store.script(_READ, [*hashes, *vaults], [len(hashes)])
        self.hashes.update(zip(hashes, map(as_mapping, found), strict=False))
        self.vaults.update(zip(vaults, map(as_entries, found[len(hashes) :]), strict=True))

    def portable_hashes(self) -> dict[str, dict[str, str]]:
        """The id in a cursor or a trimming mark is a time, which another broker's clock may be behind."""
        hashes, heads = {key: dict(fields) for key, fields in self.hashes.items() if fields}, self.heads
        for writer in self.writers:
            state = self._state(writer)
            for name in state.fields:
                kind, _, key = name.partition(" ")
                if kind == "trim":
                    del hashes[writer.state][name]
                elif name == cursor_field(key):
                    count = state.cursor(key).number if key in heads else 0
                    hashes[writer.state][name] = str(Cursor(START, count))
        return hashes

    async def working_entries(self, store: RedisStore, key: str) -> AsyncIterator[Entry]:
        """What a relay's reader has yet to read; of any other working stream, all. Raises MovedOnError."""
        if key in self.vaults:
            for entry in self.vaults[key]:
                yield entry
            return
        cursor, head = self.cursors.get(key), self.heads[key]
        after, count = cursor or Cursor()
        if count == head:
            return
        async for entry in store.entries(key, after):
            # A stranger's entry has any count or none, and its reader would only set it aside.
            if entry.number == count + 1 or (cursor is None and count < (entry.number or 0) <= head):
                yield entry
                if (count := entry.number or 0) == head:
                    return
        if cursor:
            raise MovedOnError(f"{key} has lost entries {count + 1} to {head}, which nobody has read.")


def _is_vault(key: str) -> bool:
    return keys.is_log(key) and not is_record(key)


async def take_snapshot(store: RedisStore) -> RoomSnapshot:
    for attempt in range(_TRIES):
        shards = await read_shards(store)
        vaults = {shard: list(filter(_is_vault, await read_heads(store, shard))) for shard in shards}
        snapshot = RoomSnapshot(shards)
        async with nullcontext() if attempt < _TRIES_UNPAUSED else _bank_paused(store):
            await snapshot.take_in(store, keys.BANK)
            await asyncio.gather(*(snapshot.take_in(store, shard, vaults[shard]) for shard in shards))
        if snapshot.is_consistent() and await read_shards(store, len(shards)) == shards:
            return snapshot
    raise FeltError("The dealer has taken credits that the bank never sent; run 'felt audit'.")


@asynccontextmanager
async def _bank_paused(store: RedisStore) -> AsyncIterator[None]:
    """Play goes on meanwhile. If this process dies, the pause runs out as any lease does."""
    owner = f"backup-{secrets.token_hex(8)}"
    await store.script(_PAUSE, [keys.BANK.state, keys.BANK.heartbeat], [owner, _PAUSE_MILLISECONDS])
    try:
        yield
    finally:
        await store.release(keys.BANK, owner)

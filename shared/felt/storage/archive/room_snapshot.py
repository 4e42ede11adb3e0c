"""One consistent moment of a running room, across writers that no one script can read together.

Each writer is read in one script, the bank first. That is a moment which the room could have been in, with a
slow bank, unless a dealer has since taken a credit that the bank's part does not have. Then it is read again.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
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
    own = [writer.tables, writer.lobby, writer.visits] if isinstance(writer, keys.Shard) else [keys.SNAPSHOT]
    return [writer.state, writer.heads, keys.archived(writer), *own]


class MovedOnError(FeltError):
    """What a snapshot needs of a working stream has been read and trimmed since, so another must be taken."""


@dataclass
class RoomSnapshot:
    writers: list[keys.Writer] = field(default_factory=list)
    hashes: dict[str, dict[str, str]] = field(default_factory=dict)
    vaults: dict[str, list[Entry]] = field(default_factory=dict)

    @property
    def heads(self) -> dict[str, int]:
        return {key: int(head) for writer in self.writers for key, head in self.hashes[writer.heads].items()}

    @property
    def marks(self) -> dict[str, int]:
        return {
            key: int(n) for writer in self.writers for key, n in self.hashes[keys.archived(writer)].items()
        }

    @property
    def cursors(self) -> dict[str, Cursor]:
        """Of each stream that a service reads."""
        sources = [(key, state) for state in map(self._state, self.writers) for key in _sources(state)]
        unread = {
            key: Cursor() for d in self.writers if isinstance(d, keys.Shard) for key in (d.feed, d.credits)
        }
        return unread | {key: state.cursor(key) for key, state in sources}

    def _state(self, writer: keys.Writer) -> WriterState:
        return WriterState(self.hashes[writer.state])

    def is_consistent(self) -> bool:
        heads, cursors = self.heads, self.cursors
        credits = [writer.credits for writer in self.writers if isinstance(writer, keys.Shard)]
        has_vaults = all(key in self.vaults for key in heads if _is_vault(key))
        return has_vaults and all(cursors[key].number <= heads.get(key, 0) for key in credits)

    def portable_hashes(self) -> dict[str, dict[str, str]]:
        """The id in a cursor or a trimming mark is a time, which another broker's clock may be behind."""
        hashes, heads = {key: dict(fields) for key, fields in self.hashes.items() if fields}, self.heads
        for writer in self.writers:
            for name in [name for name in self.hashes[writer.state] if name.startswith("trim ")]:
                del hashes[writer.state][name]
            for key in _sources(state := self._state(writer)):
                count = state.cursor(key).number if key in heads else 0
                hashes[writer.state][cursor_field(key)] = str(Cursor(START, count))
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

    @property
    def working_streams(self) -> list[str]:
        return [key for key in self.heads if not is_record(key)]


def _is_vault(key: str) -> bool:
    return keys.is_log(key) and not is_record(key)


def _sources(state: WriterState) -> list[str]:
    return [name.partition(" ")[2] for name in state.fields if name.startswith(cursor_field(""))]


async def take_snapshot(store: RedisStore) -> RoomSnapshot:
    for attempt in range(_TRIES):
        shards = await read_shards(store)
        vaults = {shard: list(filter(_is_vault, await read_heads(store, shard))) for shard in shards}
        snapshot = RoomSnapshot()
        async with AsyncExitStack() as stack:
            if attempt >= _TRIES_UNPAUSED:
                await stack.enter_async_context(_bank_paused(store))
            await _read_writer(store, snapshot, keys.BANK, [])
            await asyncio.gather(*(_read_writer(store, snapshot, shard, vaults[shard]) for shard in shards))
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


async def _read_writer(
    store: RedisStore, snapshot: RoomSnapshot, writer: keys.Writer, vaults: Sequence[str]
) -> None:
    snapshot.writers.append(writer)
    hashes = hashes_of(writer)
    found = await store.script(_READ, [*hashes, *vaults], [len(hashes)])
    snapshot.hashes.update(zip(hashes, map(as_mapping, found), strict=False))
    snapshot.vaults.update(zip(vaults, map(as_entries, found[len(hashes) :]), strict=True))

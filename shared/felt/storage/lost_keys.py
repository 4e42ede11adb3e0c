"""Finding that part of a room's keys are gone, or are older than the rest.

Bank and dealers each count what they have read of the other's streams. A reader that is ahead of the writer
shows that the writer's keys were lost, even if no service was running then.
"""

from felt.base.limits import MAX_SHARDS
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.messages.keys import BANK, Writer
from felt.storage.store import Store, WriterState, read_heads, read_shards, read_state

_HOW_TO_RESTORE = (
    "Put the right data back, or load a backup into a new folder or an empty Redis with 'felt restore FILE'."
)


async def check_nothing_is_lost(store: Store) -> None:
    """Raises StoreDamagedError. Readers are read before writers, so a running room passes too."""
    bank = await read_state(store, BANK)
    followed = [keys.shard(n) for n in range(MAX_SHARDS) if bank.cursor(keys.shard(n).feed).number]
    states = {shard: await read_state(store, shard) for shard in await read_shards(store)}
    shards = dict.fromkeys([*states, *followed])
    heads = {writer: await read_heads(store, writer) for writer in (BANK, *shards)}
    for shard, state in states.items():
        _check_count(BANK, shard.credits, heads[BANK], state)
    for shard in followed:
        _check_count(shard, shard.feed, heads[shard], bank)
    for writer, written in heads.items():
        if written and not (await read_state(store, writer)).commit:
            raise missing(writer.state)


def _check_count(writer: Writer, key: str, heads: dict[str, int], reader: WriterState) -> None:
    read, written = reader.cursor(key).number, heads.get(key, 0)
    if read > written:
        holds = "every account and the ledger" if writer == BANK else "its tables and their logs"
        raise StoreDamagedError(
            f"The room has halted: the {writer.role}'s keys, {writer.key('*')}, which hold {holds}, are "
            f"missing or older than the rest. They count {written} entries of {key}, but {read} have been "
            f"read. {_HOW_TO_RESTORE}"
        )


def missing(key: str) -> StoreDamagedError:
    return StoreDamagedError(f"The room has halted: {key} is missing. {_HOW_TO_RESTORE}")


def unread(key: str, first: int, last: int, reader: Writer) -> StoreDamagedError:
    return StoreDamagedError(
        f"The room has halted: {key} has lost entries {first} to {last}, which the {reader.role} had not "
        f"read. Only Felt may trim this stream. {_HOW_TO_RESTORE}"
    )

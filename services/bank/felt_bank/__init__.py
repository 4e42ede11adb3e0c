"""Private: the bank, which owns accounts and the ledger. It knows no rule of any game."""

from collections.abc import Callable, Mapping, Sequence

from felt.base.limits import OPENING_CHIPS
from felt.messages import keys
from felt.messages.batch import Moment
from felt.messages.kinds import read_bank_request, read_feed, read_host_order
from felt.storage.archive.history import History
from felt.storage.service import Role, Source
from felt.storage.store import Store
from felt.storage.trimmer import Trimmer
from felt_bank.bank import Bank
from felt_bank.snapshot import SnapshotBank, read_books


def _sources(shards: Sequence[keys.Shard]) -> list[Source]:
    """The feeds come first, so that a request meets books that hold all that its player has seen."""
    return [
        *(Source(shard.feed, read_feed, relay=True) for shard in shards),
        Source(keys.ADMIN, read_host_order, relay=False),
        Source(keys.REQUESTS, read_bank_request, relay=False),
    ]


def bank_role(*, refill: bool, starting_chips: int = OPENING_CHIPS) -> Role:
    open_shards = [keys.DEALER]  # shared with the bank, which pauses them all

    def sources(shards: Sequence[keys.Shard]) -> list[Source]:
        open_shards[:] = shards
        return _sources(shards)

    async def restore(store: Store, heads: Mapping[str, int], now: Callable[[], Moment]) -> Bank:
        books = (await read_books(History(store))).books
        return SnapshotBank(books, refill=refill, starting_chips=starting_chips, shards=open_shards)

    return Role(
        writer=keys.BANK,
        sources=sources,
        restore=restore,
        trimmer=lambda key: Trimmer(key, keys.shard(int(key.rpartition(":")[2])), keep=0),
        linger_seconds=0.1,  # each commit holds the broker up for a sync, and no move waits for the bank
    )

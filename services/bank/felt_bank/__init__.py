"""Private: the bank, which owns accounts and the ledger. It knows no rule of any game."""

from collections.abc import Callable, Mapping

from felt.streams import keys
from felt.streams.messages import read_bank_request, read_feed
from felt.streams.service import Moment, Role, Source
from felt.streams.store import Store
from felt.streams.trimming import Trimmer
from felt_bank.bank import Bank
from felt_bank.books import read_books


def bank_role(*, refill: bool) -> Role:
    async def restore(store: Store, heads: Mapping[str, int], now: Callable[[], Moment]) -> Bank:
        return Bank(await read_books(store, heads.get(keys.LEDGER, 0)), refill=refill)

    return Role(
        desk=keys.BANK,
        # The feed comes first, so that a request meets books that hold all that its player has seen.
        sources=(
            Source(keys.FEED, read_feed, relay=True),
            Source(keys.REQUESTS, read_bank_request, relay=False),
        ),
        restore=restore,
        trimmer=lambda: Trimmer(keys.CREDITS, keys.DEALER, keep=0),
    )

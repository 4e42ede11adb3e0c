"""Reading a table's log."""

from collections.abc import AsyncIterator, Sequence

from felt.base.errors import UNREADABLE, first_fault
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.engine.menu import table_order
from felt.engine.registry import event_reader, game_named
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.protocol.replies import Listing
from felt.storage.archive.history import History
from felt.storage.store import Store, read_fields, read_heads, read_shards

_PAGE = 64


async def read_listings(store: Store, shards: Sequence[keys.Shard] | None = None) -> dict[str, Listing]:
    """Of these shards, or of all."""
    return {
        name: listing
        for shard in shards or await read_shards(store)
        for name, listing in (await read_fields(store, shard.tables, Listing.model_validate_json)).items()
    }


class TableLog:
    """A table's events up to `head`, which is the count that the dealer has committed.

    Without a `history`, it has only those that are still in the broker.
    """

    def __init__(self, store: Store, listing: Listing, head: int, history: History | None = None) -> None:
        self._store, self._history = store, history or History(store)
        self.table, self.game, self.head = listing.table, listing.game, head
        self.tournament = listing.tournament
        self.key = keys.table_log(listing.table)

    async def pages(self, first: int = 1, last: int | None = None) -> AsyncIterator[list[Event]]:
        async for start, page in self._history.pages(self.key, first, self.head if last is None else last):
            yield self._events(start, page)

    async def events(self, first: int = 1, last: int | None = None) -> AsyncIterator[Event]:
        async for page in self.pages(first, last):
            for event in page:
                yield event

    async def last_round(self) -> list[Event]:
        found: list[Event] = []
        stored: dict[str, bytes] = {}
        for seq in range(self.head, 0, -1):
            if f"{seq}-0" not in stored:
                page = await self._store.newest(self.key, _PAGE, f"{seq}-0")
                stored = {entry.id: entry.data for entry in page}
            data = stored.get(f"{seq}-0")
            found += [await self.event(seq)] if data is None else self._events(seq, [data])
            if isinstance(found[-1], RoundOpened):
                return found[::-1]
        raise StoreDamagedError(f"{self.key} holds no round; restore the room from a backup.")

    async def event(self, seq: int) -> Event:
        (event,) = [event async for event in self.events(seq, seq)]
        return event

    async def round_at(self, seq: int) -> int:
        return (await self.event(seq)).round

    async def start_of(self, round_number: int) -> int:
        """The `seq` that opens a round; past the head if there is no such round yet.

        A round that is still in the broker is found without the archive.
        """
        low, high, archived = 1, self.head + 1, await self._history.mark(self.key)
        if archived < self.head and (oldest := await self.round_at(archived + 1)) <= round_number:
            if oldest == round_number:
                return archived + 1
            low = archived + 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if await self.round_at(middle) < round_number else (low, middle)
        return low

    def _events(self, first: int, page: Sequence[bytes]) -> list[Event]:
        read, events = event_reader(self.game), []
        for number, data in enumerate(page, first):
            try:
                events.append(event := read(data))
            except UNREADABLE as error:
                game_named(self.game)  # which says so, if the cause is that it is not installed
                raise StoreDamagedError(
                    f"Entry {number} of {self.key} is no event ({first_fault(error)})."
                ) from None
            if event.seq != number:
                raise StoreDamagedError(f"Entry {number} of {self.key} holds event {event.seq}.")
        return events


async def read_logs(history: History) -> dict[str, TableLog]:
    """Every table's, on every shard, in the lobby's order."""
    store, shards = history.store, await read_shards(history.store)
    listings = await read_listings(store, shards)
    heads = await read_heads(store, *shards)
    return {
        name: TableLog(store, listings[name], heads.get(keys.table_log(name), 0), history)
        for name in sorted(listings, key=table_order)
    }

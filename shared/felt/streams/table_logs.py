"""Reading a table's log."""

from collections.abc import AsyncIterator

from felt.errors import first_fault
from felt.games.events import Event
from felt.protocol.replies import Listing
from felt.records import UNREADABLE
from felt.streams import keys
from felt.streams.store import Entry, Store, StoreDamagedError, read_log
from felt.table.events import RoundOpened, event_reader

_PAGE = 64


async def read_listings(store: Store) -> dict[str, Listing]:
    return {
        name: Listing.model_validate_json(data) for name, data in (await store.mapping(keys.TABLES)).items()
    }


class TableLog:
    """A table's events up to `head`, which is the count that the dealer has committed."""

    def __init__(self, store: Store, listing: Listing, head: int) -> None:
        self._store = store
        self.table, self.game, self.head = listing.table, listing.game, head
        self.key = keys.table_log(listing.table)

    async def events(self, first: int = 1, last: int | None = None) -> AsyncIterator[Event]:
        async for number, entry in read_log(
            self._store, self.key, first, self.head if last is None else last
        ):
            yield self._event(number, entry)

    async def last_round(self) -> list[Event]:
        found: list[Event] = []
        for last in range(self.head, 0, -_PAGE):
            page = [event async for event in self.events(max(1, last - _PAGE + 1), last)]
            for event in reversed(page):
                found.append(event)
                if isinstance(event, RoundOpened):
                    return found[::-1]
        raise StoreDamagedError(f"{self.key} holds no round; restore the room from a copy.")

    async def round_at(self, seq: int) -> int:
        (event,) = [event async for event in self.events(seq, seq)]
        return event.round

    async def start_of(self, round_number: int) -> int:
        """The `seq` that opens a round, by bisection; past the head if there is no such round yet."""
        low, high = 1, self.head + 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if await self.round_at(middle) < round_number else (low, middle)
        return low

    def _event(self, number: int, entry: Entry) -> Event:
        try:
            event = event_reader(self.game)(entry.data)
        except UNREADABLE as error:
            raise StoreDamagedError(
                f"Entry {number} of {self.key} is no event ({first_fault(error)})."
            ) from None
        if event.seq != number:
            raise StoreDamagedError(f"Entry {number} of {self.key} holds event {event.seq}.")
        return event

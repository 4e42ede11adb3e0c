"""Finding ledger entries without reading the whole ledger.

The ledger is only roughly in order of time: a posting bears its event's time, however late the bank made it.
So time says only where to start looking. What ends a search is exact: a table's postings are in the order of
its events, and sittings begin in the order of their numbers.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NamedTuple

from felt.storage.archive.history import History
from felt_bank.ledger import LedgerEntry, Movement
from felt_bank.snapshot import read_ledger

_FIRST_PAGE, _LARGEST_PAGE = 64, 8192


class Numbered(NamedTuple):
    number: int
    entry: LedgerEntry


async def first_after(at: int, head: int, time_of: Callable[[int], Awaitable[int]]) -> int:
    """In a log of `head` entries, the number of one that is later than `at` while the one before is not."""
    low, high = 1, head + 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if await time_of(middle) > at else (middle + 1, high)
    return low


def begins_sitting(entry: LedgerEntry) -> bool:
    return entry.type is Movement.RESERVED and not entry.id


class Ledger:
    def __init__(self, history: History, head: int) -> None:
        self._history, self.head = history, head

    async def read(self, first: int, last: int) -> list[Numbered]:
        entries = read_ledger(self._history, max(first, 1), min(last, self.head))
        return [Numbered(*numbered) async for numbered in entries]

    async def place_of(self, at: int) -> int:
        """The number of an entry that was written after that time, or one past the head."""

        async def time_of(number: int) -> int:
            return (await self.read(number, number))[0].entry.at

        return await first_after(at, self.head, time_of)

    async def onward(self, first: int) -> AsyncIterator[Numbered]:
        size = _FIRST_PAGE
        while first <= self.head:
            for numbered in await self.read(first, first + size - 1):
                yield numbered
            first, size = first + size, min(2 * size, _LARGEST_PAGE)

    async def backward(self, last: int) -> AsyncIterator[Numbered]:
        last, size = min(last, self.head), _FIRST_PAGE
        while last >= 1:
            for numbered in reversed(await self.read(last - size + 1, last)):
                yield numbered
            last, size = last - size, min(2 * size, _LARGEST_PAGE)

    async def next(self, first: int, is_wanted: Callable[[LedgerEntry], object]) -> Numbered | None:
        return await anext((found async for found in self.onward(first) if is_wanted(found.entry)), None)

    async def previous(self, last: int, is_wanted: Callable[[LedgerEntry], object]) -> Numbered | None:
        return await anext((found async for found in self.backward(last) if is_wanted(found.entry)), None)

    async def posting(self, due: LedgerEntry, near: int) -> Numbered | None:
        """The entry that posts the event which `due` names. None if the bank has not come to it yet."""
        assert due.seq
        low, high = 1, self.head  # it lies between these, if anywhere
        start, end, size = near, near - 1, _FIRST_PAGE  # and all from `start` to `end` has been read
        while low <= high and (low < start or end < high):
            wider = max(low, start - size), min(high, end + size)
            for found in await self.read(wider[0], start - 1) + await self.read(end + 1, wider[1]):
                number, entry = found
                if entry.table == due.table and entry.seq:
                    if entry.seq == due.seq:
                        return found
                    low, high = (max(low, number), high) if entry.seq < due.seq else (low, min(high, number))
                elif begins_sitting(entry) and (entry.sitting or 0) <= (due.sitting or 0):
                    low = max(low, number)
            start, end, size = min(start, wider[0]), max(end, wider[1]), min(2 * size, _LARGEST_PAGE)
        return None

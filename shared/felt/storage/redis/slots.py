"""Reading streams that no one XREAD may name together, because they are in several slots of a Cluster."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping

from felt.base.runtime import cancel_all
from felt.storage.redis.nodes import tag_of
from felt.storage.store import Entry

_WAITER_SECONDS = 3

Found = dict[str, list[Entry]]
Cursors = tuple[tuple[str, str], ...]  # of one slot


class SlotReader:
    """Each slot has a waiter, a blocking read that is kept from one call to the next.

    What a waiter brings is dropped, and read afresh: one that ended between two calls holds only the first
    of what has come since, and the caller would take that for all.
    """

    def __init__(self, read: Callable[[Mapping[str, str], int, float], Awaitable[Found]]) -> None:
        self._read = read
        self._waiters: dict[Cursors, asyncio.Task[Found]] = {}

    async def read(self, after: Mapping[str, str], count: int, wait_seconds: float) -> Found:
        by_tag: dict[str, list[tuple[str, str]]] = {}
        for key, entry_id in after.items():
            by_tag.setdefault(tag_of(key), []).append((key, entry_id))
        slots, now = [tuple(cursors) for cursors in by_tag.values()], asyncio.get_running_loop().time
        deadline = now() + wait_seconds
        found = await self._look(slots, count)
        while not found and (left := deadline - now()) > 0:
            waiters = {self._waiter(slot): slot for slot in slots}
            woken, _ = await asyncio.wait(waiters, timeout=left, return_when=asyncio.FIRST_COMPLETED)
            found = await self._look([waiters[waiter] for waiter in woken if waiter.result()], count)
        return found

    async def _look(self, slots: Iterable[Cursors], count: int) -> Found:
        parts = await asyncio.gather(*(self._read(dict(slot), count, 0) for slot in slots))
        return {key: entries for part in parts for key, entries in part.items()}

    def _waiter(self, slot: Cursors) -> asyncio.Task[Found]:
        def forget(waiter: asyncio.Task[Found]) -> None:
            del self._waiters[slot]
            if not waiter.cancelled():
                waiter.exception()  # if nobody is waiting, the next look meets the same trouble

        if slot not in self._waiters:
            self._waiters[slot] = asyncio.ensure_future(self._read(dict(slot), 1, _WAITER_SECONDS))
            self._waiters[slot].add_done_callback(forget)
        return self._waiters[slot]

    async def close(self) -> None:
        await cancel_all(*self._waiters.values())

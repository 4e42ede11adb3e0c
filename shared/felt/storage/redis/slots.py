"""Reading streams that no one XREAD may name together, because they are in several slots of a Cluster."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping

from felt.storage.redis.nodes import tag_of
from felt.storage.store import Entry

_BELL_SECONDS = 3

Found = dict[str, list[Entry]]
Cursors = tuple[tuple[str, str], ...]  # of one slot


class SlotReader:
    """A blocking read for each slot serves as its bell, and is kept from one call to the next.

    What a bell brings is dropped, and read afresh: a bell that rang between two calls holds only the first
    of what has come since, and the caller would take that for all.
    """

    def __init__(self, read: Callable[[Mapping[str, str], int, float], Awaitable[Found]]) -> None:
        self._read = read
        self._bells: dict[Cursors, asyncio.Task[Found]] = {}

    async def read(self, after: Mapping[str, str], count: int, wait_seconds: float) -> Found:
        by_tag: dict[str, list[tuple[str, str]]] = {}
        for key, entry_id in after.items():
            by_tag.setdefault(tag_of(key), []).append((key, entry_id))
        slots, now = [tuple(cursors) for cursors in by_tag.values()], asyncio.get_running_loop().time
        deadline = now() + wait_seconds
        found = await self._look(slots, count)
        while not found and (left := deadline - now()) > 0:
            bells = {self._bell(slot): slot for slot in slots}
            rung, _ = await asyncio.wait(bells, timeout=left, return_when=asyncio.FIRST_COMPLETED)
            found = await self._look([bells[bell] for bell in rung if bell.result()], count)
        return found

    async def _look(self, slots: Iterable[Cursors], count: int) -> Found:
        parts = await asyncio.gather(*(self._read(dict(slot), count, 0) for slot in slots))
        return {key: entries for part in parts for key, entries in part.items()}

    def _bell(self, slot: Cursors) -> asyncio.Task[Found]:
        def forget(bell: asyncio.Task[Found]) -> None:
            del self._bells[slot]
            if not bell.cancelled():
                bell.exception()  # if nobody is waiting, the next look meets the same trouble

        if slot not in self._bells:
            self._bells[slot] = asyncio.ensure_future(self._read(dict(slot), 1, _BELL_SECONDS))
            self._bells[slot].add_done_callback(forget)
        return self._bells[slot]

    async def close(self) -> None:
        for bell in self._bells.values():
            bell.cancel()
        await asyncio.gather(*self._bells.values(), return_exceptions=True)

"""Letting a spectator read back a table that has closed, of which only its log still knows."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from felt.base.errors import UNREADABLE, Code, shown
from felt.base.records import read_type, reader
from felt.engine.events import RoundOpened
from felt.messages import keys, kinds
from felt.protocol.replies import Welcome
from felt.storage.archive.history import History
from felt.storage.archive.segments import OutOfReachError
from felt.storage.store import StoreDownError, read_heads
from felt_edge.handshakes import Handshakes

_LAST_ROUND_EVENTS = 2000  # how far back its last round may have opened
_read_opening = reader(RoundOpened)


class ClosedTables:
    """It answers a `watch` in the dealer's place. `flush` sends what is in the edge's outbox."""

    def __init__(
        self, history: History, handshakes: Handshakes, flush: Callable[[], None], now: Callable[[], float]
    ) -> None:
        self._history, self._handshakes, self._flush, self._now = history, handshakes, flush, now
        self.wanted = asyncio.Event()

    async def run(self) -> None:
        while await self.wanted.wait():
            self.wanted.clear()
            while self._handshakes.for_closed_tables:
                with suppress(StoreDownError):  # the client asks again
                    answer = await self._answer(self._handshakes.for_closed_tables.popleft())
                    self._handshakes.answer(answer, self._now())
                    self._flush()

    async def _answer(self, watch: kinds.WatchCommand) -> kinds.OpeningAnswer:
        table, welcome = watch.table, None
        refusal = kinds.Refusal(code=Code.NO_SUCH_TABLE, message=f"There is no table {shown(table)}.")
        heads = await read_heads(self._history.store, keys.shard_of(table))
        if head := heads.get(keys.table_log(table)):
            message = f"The log of {table} is archived where the room cannot read it just now."
            refusal = kinds.Refusal(code=Code.ARCHIVED, message=message)
            with suppress(OutOfReachError, *UNREADABLE):
                welcome = await self._welcome(table, head)
        return kinds.OpeningAnswer(
            client_id=watch.client_id, xid=watch.xid, welcome=welcome, refusal=None if welcome else refusal
        )

    async def _welcome(self, table: str, head: int) -> Welcome | None:
        for reach in (20, _LAST_ROUND_EVENTS):
            pages = self._history.pages(keys.table_log(table), max(1, head - reach), head)
            for data in reversed([data async for _, page in pages for data in page]):
                if read_type(data).type == RoundOpened.type and (
                    start := (opened := _read_opening(data)).start
                ):
                    return Welcome(table=table, after=opened.seq - 1, head=head, rule_set=start.rules)
        return None

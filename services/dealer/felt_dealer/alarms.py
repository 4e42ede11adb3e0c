"""When each table next needs the dealer, though nobody has asked for anything."""

import heapq
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import inf

import structlog

from felt.engine.commands import Command
from felt.engine.table import Table
from felt.messages.batch import RebuildError
from felt_dealer.live_table import LiveTable

log = structlog.get_logger()


class Alarms:
    def __init__(self, tables: Mapping[str, LiveTable], stopped: set[str]) -> None:
        """`stopped` outlives a rebuild. It names the tables whose game failed when a clock ran out."""
        self._tables, self.stopped = tables, stopped
        self._heap: list[tuple[float, str]] = []
        self.held: dict[str, LiveTable] = {}  # whose clock has run out, if its players could be heard

    def can_deal(self, table: Table) -> bool:
        return table.state.name not in self.stopped and not table.state.game._why_unavailable()

    def set(self, live: LiveTable) -> None:
        """An alarm that is too early is left to ring, which costs less than moving it at every move."""
        clock = live.clocks.next()
        due = clock[0] if clock else live.closes
        if due < live.alarm and self.can_deal(live.table):
            live.alarm = due
            heapq.heappush(self._heap, (due, live.table.state.name))

    def due(self) -> float:
        return self._heap[0][0] if self._heap else inf

    def ringing(
        self, now: float, counts_from: float, counts_until: float
    ) -> Iterator[tuple[LiveTable, Command | None]]:
        """Each table whose clock has run out, with what happens then; or with None, which is to close it.

        Players' time counts only while they could be heard. A clock that ends after that is held.
        """
        held, self.held = self.held, {}
        for live in held.values():
            self.set(live)
        while self.due() <= now:
            alarm, name = heapq.heappop(self._heap)
            if name not in self._tables or alarm != self._tables[name].alarm:
                continue
            live = self._tables[name]
            live.alarm = inf
            live.clocks.start_afresh(counts_from)
            clock = live.clocks.next()
            if clock and clock[0] <= now:
                if clock[0] > counts_until:
                    self.held[name] = live
                    continue
                yield live, clock[1]
            elif live.closes <= now:
                yield live, None
            self.set(live)

    @contextmanager
    def guarding(self, table: Table) -> Iterator[None]:
        """One game's fault must not stop the other tables."""
        try:
            yield
        except Exception:
            name, game = table.state.name, table.state.game.name
            self.stopped.add(name)
            log.exception("a game failed, so its table's clocks are stopped", table=name, game=game)
            raise RebuildError(f"{name} may be half changed.") from None

"""Keeping a tournament's standings fresh, for either terminal."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import NoReturn

from felt.client import FeltError, Player
from felt.engine.events import Joined, Left, Placed
from felt.engine.interface.events import Event
from felt.engine.player_events import Paused, Resumed
from felt.engine.tournament.events import TOURNAMENT_EVENTS
from felt.engine.tournament.standings import Stage, Standings
from felt.presentation.standings import headline

_REFRESH_SECONDS = 4
_LAG_SECONDS = 1.2  # a dealer publishes standings at most once a second
_NEWS: tuple[type[Event], ...] = (Joined, Left, Placed, Paused, Resumed, *TOURNAMENT_EVENTS)


class StandingsWatch:
    """The room answers for standings but does not send them, so they are asked for now and again."""

    def __init__(self, player: Player) -> None:
        self.latest: Standings | None = None
        self._player, self._fetched, self._news = player, 0.0, asyncio.Event()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._fetched

    @property
    def is_over(self) -> bool:
        return bool(self._player.tournament and self.latest and self.latest.state is Stage.FINISHED)

    def headline(self) -> list[str]:
        return headline(self.latest, self._player.name, self.elapsed) if self.latest else []

    def see(self, event: Event) -> None:
        if isinstance(event, _NEWS):
            self._news.set()

    async def fetch(self) -> Standings:
        self.latest, self._fetched = await self._player.standings(), time.monotonic()
        return self.latest

    @asynccontextmanager
    async def kept_fresh(
        self, fetched: Callable[[Standings], object] = lambda _: None
    ) -> AsyncIterator[None]:
        """At a table that is no tournament's, it does nothing."""
        task = asyncio.create_task(self._keep_fresh(fetched)) if self._player.tournament else None
        try:
            yield
        finally:
            if task:
                task.cancel()

    async def _keep_fresh(self, fetched: Callable[[Standings], object]) -> NoReturn:
        while True:
            self._news.clear()
            with suppress(FeltError):  # nobody has entered yet, or there is an outage, which is told anyway
                fetched(await self.fetch())
            with suppress(TimeoutError):
                async with asyncio.timeout(_REFRESH_SECONDS):
                    await self._news.wait()
                await asyncio.sleep(_LAG_SECONDS)

"""What the gateway's visitors share: the room's address, its lobby, and work that outlives a socket."""

import asyncio
from collections.abc import Coroutine
from math import inf
from typing import Any

from felt.client import FeltError, FoundRoom, find_rooms
from felt.client.autoplay import Autoplay
from felt.client.bots import Bot
from felt.client.discovery import all_rules, all_tables
from felt.client.keyring import Keyring
from felt.games.rules import Rules
from felt.protocol.replies import Listing

_FRESH_SECONDS = 0.8
_MAX_BOTS = 32
_BOT_PACE = 1.0


class House:
    def __init__(self, host: str, port: int, keyring: Keyring) -> None:
        self.host, self.port, self._keyring = host, port, keyring
        self.rules: dict[str, Rules] = {}
        self.tables: list[Listing] = []
        self.default_rules: str | None = None
        self.trouble: str | None = None
        self.parked: dict[
            str, asyncio.Task[None]
        ] = {}  # by name: seats that wait for their browser to come back
        self._tasks: set[asyncio.Task[None]] = set()
        self._bots = 0
        self._refreshing, self._refreshed_at = asyncio.Lock(), -inf

    async def refresh(self, *, at_once: bool = False) -> None:
        """However many are looking at the lobby, the room is asked about once a second."""
        now = asyncio.get_running_loop().time
        async with self._refreshing:
            if now() < self._refreshed_at + _FRESH_SECONDS and not at_once:
                return
            try:
                await self._ask(*(await find_rooms(host=self.host, port=self.port, timeout=2))[:1])
                self.trouble = None
            except FeltError:
                self.trouble = "The room is out of reach."
            self._refreshed_at = now()

    async def _ask(self, room: FoundRoom) -> None:
        self.default_rules, self.tables, self.rules = (
            room.default_rules,
            await all_tables(room),
            await all_rules(room),
        )

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def invite_bot(self, table: str) -> None:
        """It plays until the last person has left that table."""
        if self._bots >= _MAX_BOTS:
            raise FeltError("All the house bots are busy.")
        self._bots += 1
        try:
            autoplay = Autoplay(_BOT_PACE, only_with_people=True)
            await Bot(autoplay, self._keyring, self.host, self.port, table=table).run(once=True)
        finally:
            self._bots -= 1

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

"""The house bots that a person invites. They run in this process, and leave when their host does."""

import asyncio
from collections.abc import Callable
from typing import Self

from felt.client import FeltError, Player
from felt.client.autoplay import Autoplay
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
from felt.client.player import session_of


class InvitedBots:
    """They may outlast a sitting, since one who is out of a tournament may enter again, or watch on."""

    def __init__(self, keyring: Keyring, pace: float) -> None:
        self._keyring, self._pace = keyring, pace
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.dismiss()

    def invite(self, player: Player, complain: Callable[[str], None]) -> None:
        self._tasks.append(asyncio.create_task(self._run(player, complain)))

    async def dismiss(self) -> None:
        tasks, self._tasks = self._tasks, []
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, player: Player, complain: Callable[[str], None]) -> None:
        session, table = session_of(player), player.tournament or player.table
        autoplay, (host, port) = Autoplay(self._pace), session.transport.address
        code, encrypt = session.opening.code, bool(player.fingerprint)
        bot = HouseBot(autoplay, self._keyring, host, port, table=table, code=code, encrypt=encrypt)
        try:
            await bot.run(once=True)
        except FeltError as error:
            complain(f"The bot cannot play: {error}")

"""House bots that a person invites. They run in this process, and leave when their host does."""

import asyncio
from collections.abc import Callable

from felt.client import FeltError, Player
from felt.client.autoplay import Autoplay
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
from felt.client.player import session_of


class InvitedBots:
    def __init__(self, host: Player, keyring: Keyring, pace: float, complain: Callable[[str], None]) -> None:
        self._host, self._keyring, self._pace, self._complain = host, keyring, pace, complain
        self._visits: list[asyncio.Task[None]] = []

    def invite(self) -> None:
        self._visits.append(asyncio.create_task(self._visit()))

    async def stop(self) -> None:
        for visit in self._visits:
            visit.cancel()
        await asyncio.gather(*self._visits, return_exceptions=True)

    async def _visit(self) -> None:
        session, table = session_of(self._host), self._host.table
        autoplay, (host, port) = Autoplay(self._pace), session.transport.address
        code, encrypt = session.opening.code, bool(self._host.fingerprint)
        bot = HouseBot(autoplay, self._keyring, host, port, table=table, code=code, encrypt=encrypt)
        try:
            await bot.run(once=True)
        except FeltError as error:
            self._complain(f"The bot cannot play: {error}")

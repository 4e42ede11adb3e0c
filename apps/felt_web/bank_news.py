"""What the bank says of the visitor at a table."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from felt.base.errors import Code
from felt.client import FeltError, Player, RefusedError
from felt.client.bank_reader import BankReader
from felt.client.player import session_of
from felt.client.room_keys import RoomKeys
from felt_web.room_client import RoomClient
from felt_web.visitor import Message

_POLL_SECONDS = 5  # each question costs the bank a commit


class BankNews:
    """`chips` is None until the bank has answered. `ban` is its refusal of a name that is banned."""

    def __init__(self) -> None:
        self.chips: int | None = None
        self.ban: str | None = None
        self._stale = asyncio.Event()

    def ask_again(self) -> None:
        self._stale.set()

    async def follow(
        self, first: Message, address: str, player: Player, room: RoomClient, changed: Callable[[int], None]
    ) -> None:
        """`changed` is told by how much the account has grown, if at all."""
        session = session_of(player)
        if not (first.name and (key := _key(room.key_of(first), player))):
            return
        async with BankReader(session.room, room.host, first.code, room.encrypt).open() as bank:
            while True:
                before = self.chips
                self._stale.clear()
                try:
                    # A spectator's key has not been tried yet, so for them this is a guess like any other.
                    with room.limits.guess(address):
                        self.chips, self.ban = (await bank.account(first.name, key)).chips, None
                except RefusedError as refusal:
                    if refusal.code not in (Code.BANNED, Code.BUSY):
                        return
                    self.ban = refusal.message if refusal.code == Code.BANNED else self.ban
                except FeltError:
                    pass  # the bank is down, and play goes on without it
                changed(0 if before is None else max(0, (self.chips or 0) - before))
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stale.wait(), _POLL_SECONDS)


def _key(key: str | RoomKeys, player: Player) -> str | None:
    if isinstance(key, str):
        return key
    room_id = session_of(player).transport.room_id
    return key.taken_by(room_id) if room_id else None

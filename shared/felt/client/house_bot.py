"""House bots: labelled players who come back when they lose their seat."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from felt.base.errors import Code, RefusedError
from felt.client.autoplay import Autoplay
from felt.client.discovery import NoRoomError
from felt.client.joining import join
from felt.client.keyring import Keyring
from felt.client.player import Player
from felt.client.room_keys import RoomKeys
from felt.engine.tournament.names import first_table

_NAMES = ("Clover", "Marble", "Domino", "Pepper", "Biscuit", "Nickel")
_COME_BACK_SECONDS = 15  # long enough for the person who was given the seat to take it
_TEMPORARY = (Code.TABLE_FULL, Code.BUSY, Code.NOT_SEATED)
_OF_THE_NAME = (Code.BANNED, Code.NO_FUNDS)  # refusals that a bot of another name may not get
_NAMES_REFUSED = 6  # at most, since each new name opens an account


def _bot_names() -> Iterator[str]:
    for lap in count(1):
        yield from (name if lap == 1 else f"{name} {lap}" for name in _NAMES)


@dataclass
class HouseBot:
    autoplay: Autoplay
    keyring: Keyring
    host: str | None
    port: int
    rules: str | None = None
    table: str | None = None
    seated: Callable[[Player], None] = lambda player: None
    players: int | None = None
    code: str | None = None
    encrypt: bool = True
    use_key: str | None = None
    _has_sat: bool = False

    def __post_init__(self) -> None:
        self.autoplay.strategy = self.autoplay.strategy or "basic"

    async def run(self, name: str | None = None, *, once: bool = False) -> None:
        """Without a name, it takes the first that nobody else has. With `once` it does not come back."""
        refused = 0
        for candidate in [name] if name else _bot_names():
            if not (claim := self.keyring.claim(candidate)):
                continue
            try:
                if await self._play(candidate, once, insists=not name):
                    return
            except RefusedError as refusal:
                refused += refusal.code in _OF_THE_NAME
                # One that was sent away from its seat does not come back in disguise.
                may_rename = refusal.code in _OF_THE_NAME and refused < _NAMES_REFUSED and not self._has_sat
                if name or not (may_rename or refusal.code == Code.BAD_KEY):
                    raise
            finally:
                claim.release()
        raise RefusedError(
            Code.REPLACED, f"{name} is playing on this machine already; choose another --name."
        )

    async def _play(self, name: str, once: bool, *, insists: bool) -> bool:
        """False if it `insists` on its table, and the name turns out to have an old seat at another."""
        key = RoomKeys(self.keyring, name, use=self.use_key)
        has_entered = False  # a freezeout or tournament, of which it plays only one
        while True:
            try:
                async with join(
                    name,
                    key=key,
                    rules=self.rules,
                    table=self.table,
                    players=self.players,
                    resume=has_entered,
                    bot=True,
                    code=self.code,
                    encrypt=self.encrypt,
                    host=self.host,
                    port=self.port,
                ) as player:
                    if insists and self.table and first_table(self.table) != first_table(player.table):
                        return False
                    self._has_sat, has_entered = True, player.rules.bots_need_inviting()
                    self.seated(player)
                    await self.autoplay.play(player)
                    if once or has_entered:
                        return True
            except NoRoomError:
                if not self._has_sat:
                    raise
            except RefusedError as refusal:
                if has_entered and refusal.code == Code.NOT_SEATED:
                    return True  # its game ended while it was out of touch
                if once or refusal.code not in _TEMPORARY:
                    raise
            if self.autoplay.rounds == 0:
                return True
            await asyncio.sleep(_COME_BACK_SECONDS)

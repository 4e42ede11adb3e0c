"""A visitor's account, and the tables that they may read back as themselves."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from felt.client import FeltError, FoundRoom, Player
from felt.client.bank_reader import BankReader
from felt.client.room_links import key_at
from felt.client.session import OUT_OF_REACH, Session
from felt.protocol.requests import Watch
from felt.protocol.statements import Statement
from felt_web.room_client import RoomClient
from felt_web.visitor import Message, Visitor

_PATIENCE_SECONDS = 10


class Account:
    """That of the name and key in a page's `first` message."""

    def __init__(self, visitor: Visitor, first: Message, room: RoomClient) -> None:
        self._address, self._first, self._room = visitor.address, first, room
        self._key = room.key_of(first)

    async def statement(self, bank: BankReader | None = None) -> Statement:
        """One who asks again and again brings a `bank`, which spares the room a handshake each time."""
        room, first = self._room, self._first
        if bank is None:
            async with bank_of(room, first.code).open() as bank:
                return await self.statement(bank)
        with room.limits.guess(self._address):
            if not isinstance(self._key, str):
                self._key = await key_at(found_room(room), room.host, self._key, first.code, room.encrypt)
            return await bank.account(first.name, self._key)

    @asynccontextmanager
    async def reading(self, table: str) -> AsyncIterator[Player]:
        """A spectator who is shown this player's cards, if the bank takes the key."""
        ticket = None
        if self._first.name:
            with suppress(FeltError):
                ticket = (await self.statement()).ticket
        async with reading_back(self._room, table, self._first.code, ticket) as spectator:
            yield spectator


@asynccontextmanager
async def reading_back(
    room: RoomClient, table: str, code: str | None, ticket: str | None = None
) -> AsyncIterator[Player]:
    """A spectator at a table, open or closed."""
    watch = Watch(table=table, code=code, ticket=ticket, past=True)
    async with (session := Session(watch, found_room(room), room.host, room.encrypt)).open(_PATIENCE_SECONDS):
        yield Player(session)


async def show_account(visitor: Visitor, first: Message, room: RoomClient) -> None:
    """For a page that wants to know whether a name can be had."""
    room.limits.count_join(visitor.address)
    name = (await Account(visitor, first, room).statement()).name
    visitor.show(lambda: {"show": "account", "name": name})


def found_room(room: RoomClient) -> FoundRoom:
    if room.found is None:
        raise FeltError(OUT_OF_REACH)
    return room.found


def bank_of(room: RoomClient, code: str | None) -> BankReader:
    return BankReader(found_room(room), room.host, code, room.encrypt)

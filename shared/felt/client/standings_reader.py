"""Asking a room how its tournaments stand."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from pydantic_core import to_json

from felt.base.errors import UNREADABLE, Code, FeltError
from felt.base.limits import DEFAULT_PORT, MAX_ENTRANTS
from felt.base.records import encode, reader
from felt.client.discovery import FoundRoom, NoRoomError, find_rooms, pages_of
from felt.client.transport import Transport
from felt.client.udp_socket import Send, open_udp_socket
from felt.engine.tournament.standings import Standings
from felt.protocol.connection import PAD, read_reply, refusal_in
from felt.protocol.cookies import Address
from felt.protocol.requests import AskStandings, Discover, Opening
from felt.protocol.standings import TournamentListing, from_pages

_RESEND_SECONDS = 0.25
_NEWER = "The room's standings cannot be read; is it a newer Felt than this?"
_read_listing = reader(TournamentListing)


class StandingsReader:
    """It has a socket of its own, and encrypts as a visit does, since it sends the room's code."""

    def __init__(self, room: FoundRoom, host: str | None, code: str | None, encrypt: bool) -> None:
        self._address, self._code = (room.host, room.port), code
        self._transport = Transport(room, host, self._transmit, encrypt=encrypt)
        self._now = asyncio.get_running_loop().time
        self._arrivals: asyncio.Queue[bytes] = asyncio.Queue()
        self._one_at_a_time = asyncio.Lock()
        self._send: Send | None = None
        self._cookie = ""

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        async with open_udp_socket(self._receive) as self._send:
            try:
                yield
            finally:
                self._transport.close()

    async def read(self, tournament: str, timeout: float) -> Standings:
        try:
            async with asyncio.timeout(timeout), self._one_at_a_time:
                return from_pages(await self._pages(tournament))
        except TimeoutError:
            if self._transport.room_id is None:
                raise self._transport.why_silent() from None
            raise NoRoomError(f"The room at {self._address[0]} stopped answering.") from None
        except (*UNREADABLE, KeyError, TypeError, AttributeError):
            raise FeltError(_NEWER) from None

    async def _pages(self, tournament: str) -> list[dict[str, Any]]:
        """All are of one version: if the room no longer has that, they are read again from the first."""
        pages: list[dict[str, Any]] = []
        version, count = None, 1
        while len(pages) < min(count, MAX_ENTRANTS):
            reply = await self._ask(
                AskStandings(
                    tournament=tournament,
                    page=len(pages),
                    version=version,
                    code=self._code,
                    cookie=self._cookie,
                )
            )
            if reply.get("code") == Code.COOKIE:
                self._cookie = str((await self._ask(Discover(pad=PAD))).get("cookie"))
            elif reply.get("code") == Code.BUSY:
                await asyncio.sleep(_RESEND_SECONDS)
            elif reply.get("op") != "standings":
                raise refusal_in(reply)
            elif pages and reply["version"] != version:
                pages, version = [], None
            else:
                pages.append(reply["standings"])
                version, count = reply["version"], reply["pages"]
        return pages

    async def _ask(self, request: Opening) -> dict[str, Any]:
        xid = secrets.token_hex(8)
        data = to_json(request.model_copy(update={"xid": xid}), exclude_none=True)
        while True:
            self._transport.send([data], self._now())
            with suppress(TimeoutError):
                async with asyncio.timeout(_RESEND_SECONDS):
                    while True:
                        for message in self._transport.receive(await self._arrivals.get(), self._now()):
                            if (reply := read_reply(message)).get("xid") == xid:
                                return reply

    def _receive(self, data: bytes, sender: Address) -> None:
        if sender == self._address and self._one_at_a_time.locked():
            self._arrivals.put_nowait(data)

    def _transmit(self, data: bytes) -> None:
        if self._send:
            self._send(data, self._address)


async def standings_at(
    room: FoundRoom,
    name: str,
    code: str | None = None,
    *,
    host: str | None = None,
    encrypt: bool = True,
    timeout: float = 10,
) -> Standings:
    """`host` is the room's name as it was given."""
    async with (asking := StandingsReader(room, host, code, encrypt)).open():
        return await asking.read(name, timeout)


async def tournaments_at(room: FoundRoom, timeout: float = 3) -> list[TournamentListing]:
    pages = await pages_of(room, "tournaments", timeout)
    try:
        listings = [_read_listing(encode(fields)) for page in pages for fields in page.tournaments]
    except UNREADABLE:
        raise FeltError(_NEWER) from None
    return list({listing.name: listing for listing in listings}.values())


async def standings(
    name: str,
    *,
    code: str | None = None,
    encrypt: bool = True,
    host: str | None = None,
    port: int = DEFAULT_PORT,
    timeout: float = 10,
) -> Standings:
    """How a tournament or a freezeout stands, or how it ended. Any of its tables may name it."""
    room, *_ = await find_rooms(host=host, port=port, timeout=timeout)
    return await standings_at(room, name, code, host=host, encrypt=encrypt, timeout=timeout)


async def tournaments(
    *, host: str | None = None, port: int = DEFAULT_PORT, timeout: float = 10
) -> list[TournamentListing]:
    """The tournaments and freezeouts in progress, and then the last to finish. None that is private."""
    room, *_ = await find_rooms(host=host, port=port, timeout=timeout)
    return await tournaments_at(room, timeout)

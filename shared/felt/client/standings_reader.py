"""Asking a room how its tournaments stand."""

from typing import Any

from felt.base.errors import UNREADABLE, FeltError
from felt.base.limits import DEFAULT_PORT, MAX_ENTRANTS
from felt.base.records import encode, reader
from felt.client.discovery import UNREADABLE_ANSWER, FoundRoom, find_rooms, pages_of
from felt.client.enquirer import Enquirer
from felt.engine.tournament.standings import Standings
from felt.protocol.requests import AskStandings
from felt.protocol.standings import TournamentListing, from_pages

_read_listing = reader(TournamentListing)


class StandingsReader(Enquirer):
    async def read(self, tournament: str, timeout: float) -> Standings:
        async with self._enquiry(timeout):
            return from_pages(await self._pages(tournament))

    async def _pages(self, tournament: str) -> list[dict[str, Any]]:
        """All are of one version: if the room no longer has that, they are read again from the first."""
        pages: list[dict[str, Any]] = []
        version, count = None, 1
        while len(pages) < min(count, MAX_ENTRANTS):
            reply = await self._answer_to(
                AskStandings(tournament=tournament, page=len(pages), version=version)
            )
            if pages and reply["version"] != version:
                pages, version = [], None
            else:
                pages.append(reply["standings"])
                version, count = reply["version"], reply["pages"]
        return pages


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
        raise FeltError(UNREADABLE_ANSWER) from None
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

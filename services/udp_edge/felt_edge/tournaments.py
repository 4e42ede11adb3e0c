"""The edge's copy of the standings, from which it answers anyone who asks for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

from felt.base.limits import MAX_REPLY_BYTES
from felt.base.records import encode
from felt.engine.tournament.names import first_table
from felt.engine.tournament.standings import Stage, Standings
from felt.protocol.requests import AskStandings
from felt.protocol.standings import in_pages, listing_from

FINISHED_KEPT = 1000
_FINISHED_LISTED = 20
_VERSIONS_KEPT = 200  # for those who are part of the way through their pages
_PAGE_BYTES = MAX_REPLY_BYTES - 250  # the rest is for the longest xid and the other fields


@dataclass
class _Version:
    standings: Standings
    heard_at: float

    @cached_property
    def number(self) -> int:
        return crc32(encode(self.standings))

    @cached_property
    def pages(self) -> list[dict[str, Any]]:
        return in_pages(self.standings, _PAGE_BYTES)

    def page(self, number: int, now: float) -> dict[str, Any]:
        """The clock is brought up to now, since a client's own time of day may be wrong."""
        page = self.pages[number] if number < len(self.pages) else {}
        if "seconds_left" not in page or self.standings.state is Stage.PAUSED:
            return page
        passed = min(int(now - self.heard_at), page["seconds_left"])
        return page | {"seconds_left": page["seconds_left"] - passed, "at": self.standings.at + 1000 * passed}


class Tournaments:
    def __init__(self) -> None:
        self._live: dict[str, _Version] = {}
        self._finished: dict[str, _Version] = {}  # oldest first
        self._newest_at: dict[str, str] = {}  # by first table, which in a freezeout is not the name
        self._being_read: dict[tuple[str, int], _Version] = {}

    def update(self, news: Iterable[Standings], now: float) -> None:
        for standings in news:
            self._forget(standings.name)
            if (is_over := standings.state is Stage.FINISHED) or standings.entrants:
                (self._finished if is_over else self._live)[standings.name] = _Version(standings, now)
                self._newest_at[first_table(standings.name)] = standings.name
            if len(self._finished) > FINISHED_KEPT:
                self._forget(next(iter(self._finished)))

    def _forget(self, name: str) -> None:
        self._live.pop(name, None)
        self._finished.pop(name, None)
        if self._newest_at.get(first_table(name)) == name:
            del self._newest_at[first_table(name)]

    def in_progress(self) -> list[Standings]:
        return [version.standings for version in self._live.values()]

    def listed(self) -> list[bytes]:
        """Those in progress, and then the last to finish, newest first."""
        finished = [
            each.standings for each in reversed(self._finished.values()) if not each.standings.private
        ]
        live = [standings for standings in self.in_progress() if not standings.private]
        return [encode(listing_from(standings)) for standings in (*live, *finished[:_FINISHED_LISTED])]

    def answer(self, request: AskStandings, otherwise: Standings | None, now: float) -> bytes | None:
        """None if it is not known. `otherwise` stands in for one that nobody has entered yet."""
        name = request.tournament if ":" in request.tournament else first_table(request.tournament)
        name = self._newest_at.get(name, name)
        version = (
            self._being_read.get((name, -1 if request.version is None else request.version))
            or self._live.get(name)
            or self._finished.get(name)
            or (otherwise and _Version(otherwise, now))
        )
        if not version:
            return None
        if len(version.pages) > 1:
            self._being_read[name, version.number] = version
            if len(self._being_read) > _VERSIONS_KEPT:
                del self._being_read[next(iter(self._being_read))]
        label = {} if request.xid is None else {"xid": request.xid}
        page = {"page": request.page, "pages": len(version.pages), "version": version.number}
        return encode({"op": "standings", **label, **page, "standings": version.page(request.page, now)})

"""Standings as they travel: one tournament's in pages, and a line for each in a lobby's list."""

from collections.abc import Sequence
from typing import Any

from msgspec import to_builtins

from felt.base.records import Record, always, encode
from felt.engine.tournament.events import Blinds, Division
from felt.engine.tournament.standings import Stage, Standings, read_standings

_LISTS = ("prizes", "tables", "stacks", "places")


class TournamentListing(Record):
    """What a lobby tells of a tournament or a freezeout. The fields are those of its standings."""

    name: str
    rules: str
    game: str
    state: Stage
    began: int = 0
    entry: int = always(0)
    pool: int = always(0)
    starts_with: int = 0
    entrants: int = always(0)
    players_left: int = always(0)
    entry_open: bool = False
    opener: str | None = None
    level: int = always(0)
    blinds: Blinds | None = None
    called_off: Division | None = None


def listing_from(standings: Standings) -> TournamentListing:
    return TournamentListing(
        **{name: getattr(standings, name) for name in TournamentListing.__struct_fields__}
    )


def in_pages(standings: Standings, room: int) -> list[dict[str, Any]]:
    """Each takes at most `room` bytes. The first has all but the lists, which run on from page to page."""
    fields = to_builtins(standings)
    lists = {name: fields.pop(name, ()) for name in _LISTS}
    pages, size = [fields], len(encode(fields))
    for name, rows in lists.items():
        heading = len(f',"{name}":[]')
        for row in rows:
            length = len(encode(row)) + 1
            if size + length + heading * (name not in pages[-1]) > room:
                pages, size = [*pages, {}], len("{}")
            size += length + heading * (name not in pages[-1])
            pages[-1].setdefault(name, []).append(row)
    return pages


def from_pages(pages: Sequence[dict[str, Any]]) -> Standings:
    lists = {name: [row for page in pages for row in page.get(name, ())] for name in _LISTS}
    return read_standings(encode(pages[0] | lists))

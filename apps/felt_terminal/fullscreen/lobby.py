"""The lobby: a room's tables, kept up to date."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Literal, NoReturn

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import DataTable, Static

from felt.client.analysis import HouseEdges
from felt.client.discovery import FoundRoom, NoRoomError, all_tables
from felt.client.standings_reader import tournaments_at
from felt.engine.interface.rules import Rules
from felt.engine.tournament.names import first_table
from felt.presentation.displays import display_of, in_lobby_order, in_words
from felt.protocol.replies import Listing
from felt.protocol.standings import TournamentListing
from felt_terminal.fullscreen.styles import BAD, FAINT, key_lines, list_css, words

_REFRESH_SECONDS = 1.5
_HEADINGS: tuple[str, ...] = ("Table", "Game", "Seats", "Stakes")
_KEYS = (("enter", "Sit"), ("w", "Watch"), ("n", "New table"), ("o", "Own table"))

Purpose = Literal["sit", "watch", "new", "own"]


class LobbyScreen(Screen[tuple[Purpose, Listing]]):
    """`notice` says why the last choice came to nothing, and `show_link` shows the link to another device."""

    DEFAULT_CSS = """
    LobbyScreen Static { padding: 0 1; }
    LobbyScreen #rules { height: 5; padding: 1 1 0 1; }
    """ + list_css("LobbyScreen")
    BINDINGS: ClassVar[list[BindingType]] = [
        ("w", "choose('watch')"),
        ("n", "choose('new')"),
        ("o", "choose('own')"),
        ("t", "show_standings"),
        ("e", "show_link"),
        ("q", "app.quit"),
    ]

    def __init__(
        self,
        room: FoundRoom,
        rules: Mapping[str, Rules],
        tables: list[Listing],
        last: str | None,
        notice: str,
        show_link: Callable[[], object] | None,
        show_standings: Callable[[Sequence[str]], object],
    ) -> None:
        super().__init__()
        self._show_standings = show_standings
        self._tournaments: dict[str, TournamentListing] = {}
        self._room, self._rules, self._notice, self._show_link = room, rules, notice, show_link
        self._tables = self._in_order(tables)
        self._first = last if any(table.table == last for table in tables) else self._newcomers_table()
        self._edges = HouseEdges(self._refill)
        self._list = DataTable[Text](cursor_type="row")
        self._names_games = True  # in a column, which gives way to the stakes on a narrow screen

    def compose(self) -> ComposeResult:
        locked = ", which has a code" if self._room.locked else ""
        yield Static(words("Felt", "bold") + words(f" · the room at {self._room.host}{locked}", FAINT))
        yield self._list
        yield Static(id="rules")
        yield Static(words(self._notice, BAD), id="notice")
        yield Static(self._keys(), id="keys")

    def _keys(self) -> Text:
        standings = ("t", "Standings" if self._tournaments else "")
        keys = [*_KEYS, standings, ("e", "Other device" if self._show_link else ""), ("q", "Quit")]
        return Text("\n").join(key_lines(keys, self.app.size.width - 2))

    def on_mount(self) -> None:
        self._fill(self._first)
        self.run_worker(self._keep_fresh)
        self._edges.work_out(self._rules.values())

    def on_resize(self) -> None:
        self._refill()

    def on_unmount(self) -> None:
        self._edges.stop()

    def on_data_table_row_highlighted(self) -> None:
        if listing := self._highlighted:
            rules = self._rules.get(listing.rules)
            bots = " Bots give up their seats to people." if listing.bots else ""
            about = in_words(rules) if rules else ""
            if listing.opener:  # who may have changed some of the rules
                about = f"{listing.opener} opened this table, and runs it. It is based on {listing.rules}."
            paused = " It is paused." if listing.paused else ""
            game = "" if self._names_games else f"{display_of(listing.game).title}. "
            self.query_one("#rules", Static).update(words(game + about + bots + paused))

    def on_data_table_row_selected(self) -> None:
        self.action_choose("sit")

    def action_show_link(self) -> None:
        if self._show_link:
            self._show_link()

    def action_show_standings(self) -> None:
        """Those of the highlighted table come first."""
        here = first_table(listing.table) if (listing := self._highlighted) else None
        if names := sorted(self._tournaments, key=lambda name: first_table(name) != here):
            self._show_standings(names)

    def action_choose(self, purpose: Purpose) -> None:
        if self.is_active and (listing := self._highlighted):
            self.dismiss((purpose, listing))

    @property
    def _highlighted(self) -> Listing | None:
        return self._tables[self._list.cursor_row] if self._list.cursor_row < len(self._tables) else None

    def _in_order(self, tables: list[Listing]) -> list[Listing]:
        menu = {
            name: index for index, name in enumerate(in_lobby_order(self._rules, self._room.default_rules))
        }
        return sorted(
            tables, key=lambda t: (menu.get(t.rules, len(menu)), bool(t.opener), len(t.table), t.table)
        )

    def _newcomers_table(self) -> str | None:
        """Of the default rules, with a seat to be had, and then with the most company."""
        best = max(
            self._tables,
            key=lambda t: (
                t.rules == self._room.default_rules and not t.opener,
                t.free + t.bots > 0,
                t.seats - t.free,
            ),
            default=None,
        )
        return best.table if best else None

    def _refill(self) -> None:
        self._fill(listing.table if (listing := self._highlighted) else None)

    def _fill(self, highlight: str | None) -> None:
        rows = [_HEADINGS]
        for listing in self._tables:
            edge, tournament = self._edges.words(self._rules.get(listing.rules)), listing.tournament or ""
            rows.append(_row(listing, edge, self._tournaments.get(tournament)))
        columns = zip(*rows, strict=True)
        width = sum(max(map(cell_len, column)) + 2 * self._list.cell_padding for column in columns)
        self._names_games = width <= self.app.size.width
        headings, *rows = rows if self._names_games else [(table, *rest) for table, _, *rest in rows]
        self._list.clear(columns=True).add_columns(*headings)
        self._list.add_rows(map(words, row) for row in rows)
        names = [listing.table for listing in self._tables]
        self._list.move_cursor(row=names.index(highlight) if highlight in names else 0)

    async def _keep_fresh(self) -> NoReturn:
        notice = self.query_one("#notice", Static)
        while True:
            try:
                await self._refresh()
                notice.update(words(self._notice, BAD))
            except NoRoomError:
                notice.update(words("The room is out of reach. Still trying.", BAD))
            await asyncio.sleep(_REFRESH_SECONDS)

    async def _refresh(self) -> None:
        tables = self._in_order(await all_tables(self._room))
        # A room of release one offers none, and would not answer the question.
        holds_any = any(listing.tournament for listing in tables)
        tournaments = {each.name: each for each in await tournaments_at(self._room)} if holds_any else {}
        if (tables, tournaments) != (self._tables, self._tournaments):
            before, self._tables, self._tournaments = self._highlighted, tables, tournaments
            self._fill(before.table if before else None)
            self.query_one("#keys", Static).update(self._keys())


def _row(listing: Listing, edge: str, tournament: TournamentListing | None) -> tuple[str, ...]:
    bets = f"bets {listing.min_bet:,} to {listing.max_bet:,}" if listing.max_bet else "no stakes"
    bots = f", {listing.bots} bot{'s' if listing.bots > 1 else ''}" if listing.bots else ""
    seats = f"{listing.free}/{listing.seats} free{bots}"
    if listing.tournament:
        seats = _field(tournament) if listing.table == listing.tournament else ""
    stakes = (
        (listing.stakes or bets)
        .replace(" and rising", "↑")
        .replace(" to ", "-")
        .replace("for a stack of", "stack")
    )
    return listing.table, display_of(listing.game).title, seats, f"{stakes}, {edge}" if edge else stakes


def _field(tournament: TournamentListing | None) -> str:
    if tournament is None:
        return "open"
    if not tournament.began:
        return f"{tournament.entrants}/{tournament.starts_with} entered"
    return f"{tournament.players_left} left{', open' if tournament.entry_open else ''}"

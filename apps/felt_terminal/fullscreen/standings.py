"""A tournament's full standings, over whichever screen asked for them."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, NoReturn

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import DataTable, Static

from felt.client import FeltError
from felt.engine.tournament.standings import Standings
from felt.presentation.standings import facts, title
from felt_terminal.fullscreen.styles import BAD, FAINT, GOLD, key_caps, list_css, words
from felt_terminal.standings import table_of

Fetch = Callable[[], Awaitable[Standings]]

_REFRESH_SECONDS = 3


class StandingsScreen(Screen[None]):
    """Each of `fetches` is for one tournament. The row of `me` is marked."""

    DEFAULT_CSS = "StandingsScreen Static { padding: 0 1; }" + list_css("StandingsScreen")
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape,t", "dismiss"),
        Binding("left", "turn(-1)", priority=True),
        Binding("right", "turn(1)", priority=True),
    ]

    def __init__(self, fetches: Sequence[Fetch], me: str | None) -> None:
        super().__init__()
        self._fetches, self._me, self._index = fetches, me, 0
        self._standings: Standings | None = None
        self._fetched = 0.0
        self._facts, self._notice = Static(words("Asking the room…", FAINT)), Static()
        self._list = DataTable[Text](cursor_type="row")

    def compose(self) -> ComposeResult:
        yield from (self._facts, self._list, self._notice)
        others = ("←→", "Other tournaments" if len(self._fetches) > 1 else "")
        yield Static(key_caps([("up", "Scroll"), others, ("escape", "Back")]))

    def on_mount(self) -> None:
        self.action_turn(0)
        self.set_interval(0.5, self._draw_facts)

    def action_turn(self, step: int) -> None:
        self._index = (self._index + step) % len(self._fetches)
        self.run_worker(self._keep_fresh, exclusive=True)

    async def _keep_fresh(self) -> NoReturn:
        while True:
            try:
                self._take(await self._fetches[self._index]())
                self._notice.update("")
            except FeltError as error:
                self._notice.update(words(str(error), BAD))
            await asyncio.sleep(_REFRESH_SECONDS)

    def _take(self, standings: Standings) -> None:
        before, self._standings, self._fetched = self._standings, standings, time.monotonic()
        self._draw_facts()
        headings, players = table_of(standings)
        if before and table_of(before) == (headings, players):
            return
        own = next((index for index, row in enumerate(players) if self._me in row), 0)
        cursor = self._list.cursor_row if before and before.name == standings.name else own
        self._list.clear(columns=True).add_columns(*headings)
        for row in players:
            self._list.add_row(*(_cell(value, f"bold {GOLD}" if self._me in row else "") for value in row))
        self._list.move_cursor(row=cursor)

    def _draw_facts(self) -> None:
        if standings := self._standings:
            told = facts(standings, time.monotonic() - self._fetched)
            lines = [words(f"{label:9}", FAINT) + words(fact) for label, fact in told]
            self._facts.update(Text("\n").join([words(title(standings), "bold"), *lines]))


def _cell(value: str | int, style: str) -> Text:
    if isinstance(value, str):
        return words(value, style)
    return Text(f"{value:,}", style, justify="right")

"""Asking for a name or a code."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input, Static

from felt_terminal.arrival import Query
from felt_terminal.fullscreen.styles import BAD, key_caps, words


class QueryScreen(Screen[str]):
    DEFAULT_CSS = """
    QueryScreen { align: center middle; }
    QueryScreen > * { width: 60; max-width: 100%; }
    QueryScreen Static { padding: 0 1; }
    QueryScreen Input { width: 60; }
    QueryScreen Input:focus { border: tall #ffd75f; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "app.quit")]

    def __init__(self, query: Query) -> None:
        super().__init__()
        self._query = query

    def compose(self) -> ComposeResult:
        yield Static(words(self._query.question, "bold"))
        yield Input(self._query.default or "")
        yield Static(id="fault")
        yield Static(key_caps([("enter", "Continue"), ("escape", "Quit")]))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            answer = self._query.clean(event.value)
        except ValueError as error:
            self.query_one("#fault", Static).update(words(f"Not that one: {error}.", BAD))
            return
        if self.is_active:
            self.dismiss(answer)

"""Asking for a name."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input, Static

from felt.names import clean_name
from felt_terminal.fullscreen.ink import BAD, key_caps, words


class NameScreen(Screen[str]):
    DEFAULT_CSS = """
    NameScreen { align: center middle; }
    NameScreen > * { width: 60; max-width: 100%; }
    NameScreen Static { padding: 0 1; }
    NameScreen Input { width: 60; }
    NameScreen Input:focus { border: tall #ffd75f; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "app.quit")]

    def __init__(self, question: str, default: str | None) -> None:
        super().__init__()
        self._question, self._default = question, default

    def compose(self) -> ComposeResult:
        yield Static(words(self._question, "bold"))
        yield Input(self._default or "")
        yield Static(id="fault")
        yield Static(key_caps([("enter", "Sit down"), ("escape", "Quit")]))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            name = clean_name(event.value)
        except ValueError as error:
            self.query_one("#fault", Static).update(words(f"Not that one: {error}.", BAD))
            return
        if self.is_active:
            self.dismiss(name)

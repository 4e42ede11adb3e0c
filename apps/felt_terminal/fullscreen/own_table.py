"""The form for opening a table of one's own."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Input, Static

from felt.engine.interface.rules import Rules
from felt.presentation.displays import display_of
from felt.presentation.table_form import FormError, form_for, read_form
from felt_terminal.arrival import OwnTableWish
from felt_terminal.fullscreen.styles import BAD, FAINT, key_caps, words

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "": False}
_KEYS = (("up", "Choose"), ("enter", "Open the table"), ("escape", "Back"))


class OwnTableScreen(Screen[OwnTableWish | bool]):
    """Answers False for one who goes back. `earlier` is what they asked for before the room's `refusal`."""

    DEFAULT_CSS = """
    OwnTableScreen { padding: 0 1; }
    OwnTableScreen Horizontal { height: 2; padding-top: 1; }
    OwnTableScreen .label { width: 9; }
    OwnTableScreen Input { width: 18; margin-right: 2; background: #1c2622; }
    OwnTableScreen Input:focus { background: #1f5c42; }
    OwnTableScreen #fault { height: 1fr; padding-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss(False)"),
        Binding("up", "app.focus_previous"),
        Binding("down", "app.focus_next"),
    ]

    def __init__(self, name: str, rules: Rules, earlier: OwnTableWish | None, refusal: str) -> None:
        super().__init__()
        self._rules_name, self._rules, self._refusal = name, rules, refusal
        self._earlier = earlier or OwnTableWish()

    def compose(self) -> ComposeResult:
        game = f" · {display_of(self._rules.game).title}, with the other rules of {self._rules_name}"
        yield Static(words("A table of your own", "bold") + words(game, FAINT))
        for field in form_for(self._rules):
            yield _row(
                field.name, field.label, self._earlier.typed.get(field.name) or field.default, field.hint
            )
        private = "yes" if self._earlier.private else "no"
        yield _row("private", "Private", private, "yes: unlisted, and reached only by its link")
        yield Static(words(self._refusal, BAD), id="fault")
        yield Static(key_caps(_KEYS))

    def on_input_submitted(self) -> None:
        typed = {str(line.id): line.value for line in self.query(Input)}
        try:
            wish = self._read(typed)
        except FormError as error:
            self.query_one("#fault", Static).update(words(str(error), BAD))
            self.query_one(f"#{error.field}").focus()
            return
        if self.is_active:
            self.dismiss(wish)

    def _read(self, typed: Mapping[str, str]) -> OwnTableWish:
        read_form(self._rules, typed)
        if (private := _ANSWERS.get(typed["private"].strip().lower())) is None:
            raise FormError("private", "Private: give yes or no.")
        return OwnTableWish(typed, private)


def _row(name: str, label: str, value: str, hint: str) -> Horizontal:
    line = Input(value, id=name, compact=True)
    return Horizontal(Static(words(label, "bold"), classes="label"), line, Static(words(hint, FAINT)))

"""An amount of chips, as it is being typed."""

from rich.text import Text

from felt_terminal.fullscreen.styles import GOLD, words
from felt_terminal.turns import read_amount

_MAX_CHARACTERS = 24


class Entry:
    """It holds a suggestion until something is typed over it."""

    def __init__(self, suggestion: int | None = None, signs: str = "x*+") -> None:
        self.text, self._suggested, self._signs = "" if suggestion is None else str(suggestion), True, signs

    @property
    def amount(self) -> int | None:
        return read_amount(self.text)

    def suggest(self, amount: int, least: int, most: int) -> None:
        self.text, self._suggested = str(max(least, min(amount, most))), True

    def press(self, key: str) -> None:
        if key == "backspace":
            self.text = self.text[:-1]
        elif len(key) == 1 and key in "0123456789":
            self.text = ("" if self._suggested else self.text) + key
        elif len(key) == 1 and key in self._signs:
            self.text += key
        else:
            return
        self.text, self._suggested = self.text[:_MAX_CHARACTERS], False

    def drawn(self) -> Text:
        total = f" = {self.amount:,}" if self.amount and not self.text.isdigit() else ""
        return words(self.text, f"bold underline {GOLD}") + words("▏", GOLD) + words(total)

"""Putting lines on the terminal. Whatever they hold stays text: no escapes, and no markup."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from shutil import get_terminal_size

from rich.console import Console
from rich.table import Table
from rich.text import Text

from felt.base.errors import printable
from felt.cards import Card
from felt.engine.interface.sentences import Sentence, face
from felt.presentation.chat import CHAT_MARK, Remark


def _shows_suits() -> bool:
    return sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf")


def fills_the_screen(plain: bool) -> bool:
    """Whether to run the full-screen program rather than lines in and lines out."""
    keyboard = bool(sys.stdin and sys.stdin.isatty())
    return not plain and keyboard and _shows_suits() and os.environ.get("TERM") != "dumb"


class Screen:
    """In colour on a terminal, unless `plain`. A plain screen writes only whole lines."""

    def __init__(self, *, plain: bool = False) -> None:
        self.plain = plain or not _shows_suits()
        self._console = Console(
            highlight=False, color_system=None if self.plain else "auto", width=10_000 if self.plain else None
        )

    def say(self, line: str = "", style: str = "") -> None:
        if self.plain:
            print(printable(line), flush=True)
        else:
            self._console.print(with_cards(line, style), soft_wrap=True)

    def chat(self, remark: Remark) -> None:
        """On a terminal, each line of a long remark has the mark, so that none can pass for the table's."""
        text = Text(f"{remark.name}: {remark.text}")
        pieces = [text]
        if sys.stdout.isatty():
            pieces = list(text.wrap(self._console, max(get_terminal_size().columns - len(CHAT_MARK) - 1, 1)))
        for piece in pieces:
            self.say(f"{CHAT_MARK} {piece.plain.rstrip()}", "cyan")

    def ring(self) -> None:
        if sys.stdout.isatty():
            print("\a", end="", flush=True)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
        rows = list(rows)
        table = Table(box=None, pad_edge=False, header_style="" if self.plain else "bold")
        for index, heading in enumerate(headings):
            numeric = any(isinstance(row[index], int) for row in rows)
            table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
        for row in rows:
            table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int) else printable(cell)) for cell in row))
        self._console.print(table)


def _coloured(card: str) -> Text:
    return Text(face(card), f"not dim bold {'red' if card[1] in 'hd' else 'black'} on bright_white")


def with_cards(line: str, style: str, draw: Callable[[str], Text] = _coloured) -> Text:
    """Only a `Sentence` has cards to draw. In any other line, what looks like one may be a name."""
    text = Text(style=style)
    for part in line.parts() if isinstance(line, Sentence) else [line]:
        text.append(draw(part) if isinstance(part, Card) else printable(part))
    return text

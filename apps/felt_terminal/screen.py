"""Putting lines on the terminal. Whatever they hold stays text: no escapes, and no markup."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from felt.errors import printable

_SYMBOLS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
_CARD = r"\b(?P<card>[2-9TJQKA][shdc])\b"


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

    def say(self, line: str = "", style: str = "", names: Collection[str] = ()) -> None:
        if self.plain:
            print(printable(line), flush=True)
        else:
            self._console.print(with_cards(line, names, style), soft_wrap=True)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
        rows = list(rows)
        table = Table(box=None, pad_edge=False, header_style="" if self.plain else "bold")
        for index, heading in enumerate(headings):
            numeric = any(isinstance(row[index], int) for row in rows)
            table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
        for row in rows:
            table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int) else printable(cell)) for cell in row))
        self._console.print(table)


def face(card: str) -> str:
    return card[0].replace("T", "10") + _SYMBOLS[card[1]]


def _inked(card: str) -> Text:
    return Text(face(card), f"not dim bold {'red' if card[1] in 'hd' else 'black'} on bright_white")


def with_cards(line: str, names: Collection[str], style: str, draw: Callable[[str], Text] = _inked) -> Text:
    """A sentence with its cards drawn. `names` are left as they are, even where they look like cards."""
    line, text, done = printable(line), Text(style=style), 0
    cardlike = [re.escape(name) for name in names if re.search(_CARD, name)]
    for match in re.finditer("|".join([*cardlike, _CARD]), line):
        if match["card"]:
            text.append(line[done : match.start()]).append(draw(match["card"]))
            done = match.end()
    return text.append(line[done:])

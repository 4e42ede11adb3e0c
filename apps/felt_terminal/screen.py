"""Putting lines on the terminal. Whatever they hold stays text: no escapes, and no markup."""

import re
import sys
from collections.abc import Collection, Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from felt.errors import printable

_SYMBOLS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
_CARD = r"\b(?P<rank>[2-9TJQKA])(?P<suit>[shdc])\b"


class Screen:
    """In colour on a terminal, unless `plain`. A plain screen writes only whole lines."""

    def __init__(self, *, plain: bool = False) -> None:
        self.plain = plain or not sys.stdout.isatty() or not sys.stdout.encoding.lower().startswith("utf")
        self._console = Console(
            highlight=False, color_system=None if self.plain else "auto", width=10_000 if self.plain else None
        )
        self._prompt = ""

    def say(self, line: str = "", style: str = "", names: Collection[str] = ()) -> None:
        """`names` are left as they are, even where they look like cards."""
        if self.plain:
            print(printable(line), flush=True)
            return
        if self._prompt:
            print("\r\x1b[2K", end="", flush=True)
        self._console.print(_with_cards(printable(line), names, style), soft_wrap=True)
        self._draw_prompt()

    def ask(self, question: str, style: str = "bold") -> None:
        self.stop_asking()
        self.say(question, style)
        self._prompt = "" if self.plain else "> "
        self._draw_prompt()

    def stop_asking(self) -> None:
        if self._prompt:
            print("\r\x1b[2K", end="", flush=True)
        self._prompt = ""

    def _draw_prompt(self) -> None:
        print(self._prompt, end="", flush=True)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
        rows = list(rows)
        table = Table(box=None, pad_edge=False, header_style="" if self.plain else "bold")
        for index, heading in enumerate(headings):
            numeric = any(isinstance(row[index], int) for row in rows)
            table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
        for row in rows:
            table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int) else printable(cell)) for cell in row))
        self._console.print(table)


def _with_cards(line: str, names: Collection[str], style: str) -> Text:
    text, done = Text(style=style), 0
    cardlike = [re.escape(name) for name in names if re.search(_CARD, name)]
    for match in re.finditer("|".join([*cardlike, _CARD]), line):
        if match["rank"]:
            text.append(line[done : match.start()])
            colour = "red" if match["suit"] in "hd" else "black"
            text.append(
                match["rank"].replace("T", "10") + _SYMBOLS[match["suit"]],
                f"not dim bold {colour} on bright_white",
            )
            done = match.end()
    return text.append(line[done:])

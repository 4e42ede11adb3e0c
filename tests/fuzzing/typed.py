"""What people type or paste: each line is read, or refused with a short sentence."""

from datetime import datetime

from felt.base.errors import FeltError
from felt.client.known_rooms import _parsed
from felt.client.links import read_link
from felt.engine.interface.display import Move, Question, Sizing
from felt.engine.registry import presets
from felt.games.blackjack.strategy.notation import parse_shoe, read_cards
from felt.presentation.table_form import FIELD_NAMES, read_form
from felt_cli.typed_times import read_span
from felt_terminal.turns import read_move
from felt_terminal.typed_commands import COMMANDS, read_command

_NOW = datetime(2026, 3, 29, 2, 30)
_QUESTION = Question(
    [Move("fold", "Fold", "f"), Move("raise", "Raise to", "r", ("bet",), sized=True)],
    Sizing(20, 500, presets=[("Pot", 500, "p")]),
)


def _span(text):
    since, bar, until = text.partition("|")
    start, end = read_span(since or None, until if bar else None, _NOW)
    assert start is None or end is None or start <= end


def _link(text):
    link = read_link(text)
    assert link.host.isprintable() and (link.table or "").isprintable(), ascii(link)


def _form(text):
    rules, *fields = text.split("|")
    read_form(presets().get(rules, presets()["cash"]), dict(field.partition("=")[::2] for field in fields))


_READERS = {
    "span": _span,
    "link": _link,
    "form": _form,
    "command": read_command,
    "move": lambda text: read_move(text, _QUESTION),
    "shoe": parse_shoe,
    "cards": read_cards,
    "known": lambda text: _parsed(text, 1),
}
WORDS = [*_READERS, *FIELD_NAMES, *presets(), *(word for command in COMMANDS for word in command.words)]
WORDS += [
    "0001-01-01",
    "9999-12-31",
    "23:59:60",
    "+14:00",
    "Z",
    "12am",
    "999999999d",
    "-3h",
    "[::1]",
    "%1B",
    "|",
]


def seeds():
    """The first word says what the rest is."""
    lines = [
        *("span 19:30|1:15am", "span 2026-12-27|2026-12-28 19:30+01:00", "span 2.5h|90m", "span 2d"),
        "link <http://192.168.1.5:8121/table/cash-t7#name=ann&key=k%20k&code=word&port=2121>",
        "form cash|blinds=5/10|buy_ins=200 to 1,000|seats=6|clock=30 s",
        "form tournament|players=9|entry=100|stack=5000|length=120 min|level=10|reentries=1",
        *("form vegas|bets=10-500", "command /set blinds 5/10", "command say gg", "move raise 2x25+5"),
        *("shoe A=24, 2:24;T=96", "cards 10h, 6♠", f"known room.local:2121 SHA256:{'ab' * 32} # ours"),
    ]
    return [line.encode() for line in lines]


def check(data):
    kind, _, text = data.decode(errors="surrogateescape").partition(" ")
    try:
        _READERS.get(kind, read_command)(text)
    except FeltError as error:
        assert str(error).isprintable() and len(str(error)) < 500, ascii(error)

"""The `BlackJack>` text dialect: reading its lines, and writing them."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from felt.base.errors import BadInputError, printable
from felt.base.names import clean_name

TextFrom = Literal["private", "anywhere", "nowhere"]  # the addresses that may use the dialect

MAX_LINE_BYTES = 255
HOW_TO_JOIN = (
    "To play, send BlackJack>join?>NAME> and then, on your turn, "
    "BlackJack>game?>NAME>hit> or stand, look or quit."
)
_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:blackjack[ \t]*>|(?:help|hello|hi|\?)[!?.]?\s*$)", re.IGNORECASE
)
_TYPED = re.compile(rb"[A-Za-z][ -~\t\r\n]*\n")


class Verb(Enum):
    JOIN = auto()
    HIT = auto()
    STAND = auto()
    LOOK = auto()
    QUIT = auto()


@dataclass(frozen=True)
class Line:
    verb: Verb
    name: str
    rules: str | None = None
    code: str | None = None


def is_text(data: bytes) -> bool:
    """Whether a datagram is in the dialect, or looks like a line that a person typed at the port."""
    return bool(_START.match(data) or _TYPED.fullmatch(data))


def lines_in(data: bytes) -> list[str]:
    text = data.decode("utf-8-sig", errors="replace")
    return [line for line in re.split(r"[\r\n\0]+", text) if line.strip()]


def read_line(text: str) -> Line | None:
    """None for a server's own line, which is never answered. BadInputError holds the hint for a wrong one."""
    start, kind, name, word, code, *_ = (part.strip() for part in f"{text}>>>>".split(">"))
    kind, word = kind.lower().replace(" ", ""), word.lower()
    if kind.endswith("!"):
        return None
    if start.lower() != "blackjack" or kind not in ("join?", "game?") or not name:
        raise BadInputError(HOW_TO_JOIN)
    try:
        name = clean_name(name)
    except ValueError as error:
        raise BadInputError(f"Choose another name: {error}.") from None
    if kind == "join?":
        return Line(Verb.JOIN, name, word or None, code or None)
    verb = {"look": Verb.LOOK, "quit": Verb.QUIT}.get(word) or {"h": Verb.HIT, "s": Verb.STAND}.get(word[:1])
    if verb is None:
        raise BadInputError(f"Send BlackJack>game?>{name}>hit> or stand, look or quit.")
    return Line(verb, name)


def write_line(kind: str, text: str, name: str | None = None) -> bytes:
    """Without its newline, with which it is still under 256 bytes. `kind` is join, game, winner or help."""
    start = f"BlackJack>{kind}!>{'' if name is None else f'{name}>'}".encode()
    fitting = printable(text).encode()[: MAX_LINE_BYTES - len(start) - 2]
    return start + fitting.decode(errors="ignore").encode() + b">"


def is_hint(line: bytes) -> bool:
    return line.startswith(b"BlackJack>help!>")

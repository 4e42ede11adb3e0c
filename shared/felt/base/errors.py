"""Errors whose message is a sentence for a person."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import StrEnum

from pydantic_core import ValidationError

from felt.base.invisibles import is_needed

UNREADABLE = (ValueError, RecursionError)  # what a reader raises; `first_fault` puts either into words


class FeltError(Exception):
    """The work could not be done, and the message says why."""


class BadInputError(FeltError):
    """A file, setting or argument is not what it should be."""


class Code(StrEnum):
    """The protocol's stable error codes."""

    VERSION = "version"
    BAD_REQUEST = "bad_request"
    COOKIE = "cookie"
    REJOIN = "rejoin"
    REPLACED = "replaced"
    BUSY = "busy"
    BAD_KEY = "bad_key"
    TABLE_FULL = "table_full"
    NO_SUCH_TABLE = "no_such_table"
    NOT_SEATED = "not_seated"
    NOT_NOW = "not_now"
    NOT_YOUR_TURN = "not_your_turn"
    STALE = "stale"
    ILLEGAL = "illegal"
    BAD_AMOUNT = "bad_amount"
    NO_FUNDS = "no_funds"
    BAD_CODE = "bad_code"
    BANNED = "banned"
    ENCRYPTION = "encryption"
    ARCHIVED = "archived"


class RefusedError(FeltError):
    """The room said no. `code` is for programs and the message for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def shown(text: object, limit: int = 40) -> str:
    """Quote someone's input in a message, short and without control characters."""
    plain = str(text)
    return "'" + printable(plain[:limit]) + ("...'" if len(plain) > limit else "'")


def printable(text: str) -> str:
    """Replace whatever could move a terminal's cursor or turn its text around."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or is_needed(text, at) else "?" for at, c in enumerate(text))


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_lower_case = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word[:60].lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def unknown(what: str, word: str, choices: Iterable[str]) -> BadInputError:
    """The error for a mistyped name, which offers the nearest right one."""
    known = list(choices)
    match = nearest(word, known)
    advice = f"did you mean '{match}'?" if match else f"choose from {', '.join(known[:30]) or 'nothing'}."
    return BadInputError(f"There is no {what} {shown(word)}; {advice}")


def first_fault(error: Exception) -> str:
    """A reader's first complaint, as `field: reason`. Pydantic's omits the value, which may be a secret."""
    if isinstance(error.__cause__, ValidationError):
        error = error.__cause__
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if not isinstance(error, ValidationError):
        reason, _, where = str(error).replace("`", "").partition(" - at $")
        reason = reason if reason.startswith("JSON") else reason[:1].lower() + reason[1:]
        return printable(f"{where.lstrip('.')}: {reason}" if where else reason)[:300]
    fault = error.errors(include_url=False, include_input=False)[0]
    where = ".".join(str(part) for part in fault["loc"])
    reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
    reason = reason[:1].lower() + reason[1:]
    return printable(f"{where}: {reason}" if where else reason)[:300]

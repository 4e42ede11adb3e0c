"""The events of a file from `felt export`."""

from collections.abc import Callable, Iterator
from itertools import count, repeat
from operator import attrgetter
from pathlib import Path
from typing import TextIO

from pydantic_core import from_json

from felt.base.errors import UNREADABLE, BadInputError, FeltError, first_fault
from felt.base.files import open_text
from felt.base.limits import FORMAT, MAX_LOG_LINE_CHARACTERS
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.engine.registry import event_reader, game_named

_PAGE_CHARACTERS = 1 << 14
FORMATS = (
    "Felt reads its own logs, from 'felt export', and poker hands in PHH (.phh or .phhs). "
    "It does not read the formats of PokerStars, PokerNow or the ACPC; convert those to PHH first."
)


def is_phh(path: Path) -> bool:
    return path.suffix.lower() in (".phh", ".phhs")


def read_log_file(
    path: Path, on_opening: Callable[[dict[str, object]], None] | None = None
) -> Iterator[tuple[int, Event, bool]]:
    """Each event with its line, and whether it is marked as the end of an export.

    `on_opening` is given all the fields of each export's first line, just before its event.
    """
    if is_phh(path):
        raise BadInputError("It is a file of PHH poker hands, not a log; 'felt replay' tells those.")
    game, is_first = "", True
    try:
        with open_text(path) as file:
            for first, page in _pages(file):
                lines = page.split("\n")
                if not is_first and '"end' not in page and (events := _plain_events(lines, game)):
                    yield from zip(count(first), events, repeat(False))
                    continue
                for number, line in enumerate(lines, first):
                    if (fields := _fields_of(line := line.strip().strip("\ufeff\x1a"), number, path)) is None:
                        continue
                    if fields["type"] == "round_opened":
                        game = _game_of(fields, number)
                        if on_opening and is_first:
                            on_opening(fields)
                    elif not game:
                        raise BadInputError(
                            f"Line {number}: a log starts with round_opened, so its beginning is missing."
                        )
                    try:
                        event = event_reader(game)(line)
                    except UNREADABLE as error:
                        raise BadInputError(
                            f"Line {number} is no event of {game} ({first_fault(error)})."
                        ) from None
                    yield number, event, (is_first := fields.get("end") is True)
    except _NoEventError as error:
        raise BadInputError(str(error) if game else f"{error} {FORMATS}") from None


class _NoEventError(BadInputError):
    """A line is nothing like an event, so if it comes first the file may be no log at all."""


def _pages(file: TextIO) -> Iterator[tuple[int, str]]:
    """Whole lines, and the number of the first."""
    first = 1
    while page := file.read(_PAGE_CHARACTERS):
        whole, newline, last = page.rpartition("\n")
        last += file.readline(MAX_LOG_LINE_CHARACTERS + 1 - len(last))
        if len(last) > MAX_LOG_LINE_CHARACTERS:
            yield first, whole
            number = first + page.count("\n")
            raise _NoEventError(f"Line {number} is longer than any event; is this a log from 'felt export'?")
        yield first, (whole + newline + last).removesuffix("\n")
        first += page.count("\n") + 1


def _plain_events(lines: list[str], game: str) -> list[Event] | None:
    """If each line is an event with nothing more to it. Nearly all pages are so, and are parsed only once."""
    try:
        events = list(map(event_reader(game), lines))
    except UNREADABLE:
        return None
    for event in events:
        if type(event) is RoundOpened and not (
            event.game == game and event.start and event.start.format <= FORMAT
        ):
            return None
    return events if all(map(attrgetter("seq"), events)) and all(map(attrgetter("round"), events)) else None


def _fields_of(line: str, number: int, path: Path) -> dict[str, object] | None:
    """None for a blank line, or the heading of one of the archive's files."""
    if not line:
        return None
    try:
        fields = from_json(line, allow_inf_nan=False)
    except ValueError as error:
        reason = str(error).partition(" at line ")[0]
        advice = "the log is cut short, or is not one event a line" if "EOF" in reason else reason
        advice += "; unpack it first, with zcat" if path.suffix == ".gz" else ""
        advice += "; if this is a PHH hand, give it the ending .phh" if " = " in line else ""
        if number == 1 and not line.startswith(("{", "[")) and advice == reason:
            raise _NoEventError("It is in no format that Felt knows.") from None
        raise _NoEventError(f"Line {number} is not JSON: {advice}.") from None
    if isinstance(fields, dict) and fields.get("archive") == "felt":
        return None
    if not isinstance(fields, dict) or not {"seq", "type", "round"} <= fields.keys():
        raise _NoEventError(f"Line {number} is no event: each has seq, type and round.")
    return fields


def _game_of(opened: dict[str, object], number: int) -> str:
    start = opened.get("start")
    if isinstance(start, dict) and isinstance(stored := start.get("format"), int) and stored > FORMAT:
        raise BadInputError(
            f"Line {number} is in format {stored}, newer than this Felt's {FORMAT}; upgrade Felt."
        )
    try:
        return game_named(str(opened.get("game"))).name
    except FeltError as error:
        raise BadInputError(f"Line {number}: {error}") from None

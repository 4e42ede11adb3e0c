"""A table's log as a file: writing one, and reading one back."""

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic_core import from_json

from felt.errors import BadInputError, FeltError, first_fault
from felt.files import open_text
from felt.games.events import Event
from felt.games.registry import game_named
from felt.limits import FORMAT, MAX_LOG_LINE_CHARACTERS
from felt.phh.writing import write_hand
from felt.records import UNREADABLE, encode
from felt.table.events import Joined, Left, RoundOpened, event_reader
from felt.table.views import view
from felt_cli.shoe_events import with_shoe_events

if TYPE_CHECKING:  # replaying a file needs no broker, nor the time that its client takes to load
    from felt.streams.table_logs import TableLog
    from felt_cli.reading import Record


class SeatViewer:
    """Shows each event as whoever sat in a seat at that time saw it; with no seat, as a spectator did."""

    def __init__(self, seat: int | None) -> None:
        self._seat = seat
        self._name: str | None = None

    def __call__(self, event: Event) -> Event:
        match event:
            case RoundOpened():
                if event.start and (self._seat or 0) >= (seats := event.start.rules.seats):
                    raise FeltError(f"There is no seat {self._seat}; the seats are 0 to {seats - 1}.")
                self._name = next((seated.name for seated in event.seats if seated.seat == self._seat), None)
            case Joined() | Left() if event.seat == self._seat:
                self._name = event.name if isinstance(event, Joined) else None
        return view(event, self._name)


async def span_of(log: "TableLog", round_number: int | None) -> tuple[int, int]:
    """The first and last `seq` of a round, or of the whole log."""
    if round_number is None:
        return 1, log.head
    if (first := await log.start_of(round_number)) > log.head:
        raise FeltError(
            f"{log.table} has no round {round_number}; it is at round {await log.round_at(log.head)}."
        )
    return first, await log.start_of(round_number + 1) - 1


async def events_of(log: "TableLog", round_number: int | None) -> AsyncIterator[Event]:
    async for page in log.pages(*await span_of(log, round_number)):
        for event in page:
            yield event


async def export_log(
    room: "Record", table: str, round_number: int | None, seat: int | None, *, public: bool
) -> None:
    log, viewer, line = await room.log(table), SeatViewer(seat), b""
    with room.progress("Exporting", log.head, printing=True):
        async for event in events_of(log, round_number):
            sys.stdout.buffer.write(line and line + b"\n")
            line = encode(viewer(event) if public or seat is not None else event)
            if round_number is not None and isinstance(event, RoundOpened):
                line = await with_shoe_events(line, log, event)
    # Without this mark, a log that stops in a round in play could not be told from one that was cut short.
    sys.stdout.buffer.write(line[:-1] + b',"end":true}\n')
    sys.stdout.buffer.flush()


async def export_phh(
    room: "Record", table: str, round_number: int | None, seat: int | None, *, public: bool
) -> None:
    """One hand is a .phh file; a whole table's are sections, as in a .phhs file."""
    log, viewer, hands = await room.log(table), SeatViewer(seat), 0
    if log.game != "holdem":
        raise FeltError(f"PHH is a format for poker, and {table} plays {log.game}.")
    events: list[Event] = []

    def write() -> int:
        if text := events and write_hand(events):
            print(text if round_number else f"[{events[0].round}]\n{text}\n", end="")
        return bool(text)

    with room.progress("Exporting", log.head, printing=True):
        async for event in events_of(log, round_number):
            if isinstance(event, RoundOpened):
                hands, events = hands + write(), []
            events.append(viewer(event) if public or seat is not None else event)
    if not hands + write():
        raise FeltError(f"{f'Round {round_number} of ' if round_number else ''}{table} has no finished hand.")


def read_log_file(
    path: Path, on_opening: Callable[[dict[str, object]], None] | None = None
) -> Iterator[tuple[int, Event, bool]]:
    """Each event with its line, and whether it is marked as the end of an export.

    `on_opening` is given all the fields of each `round_opened` line, just before its event.
    """
    game, read = "", None
    with open_text(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LOG_LINE_CHARACTERS + 1), ""), 1):
            if len(line) > MAX_LOG_LINE_CHARACTERS:
                raise BadInputError(
                    f"Line {number} is longer than any event; is this a log from 'felt export'?"
                )
            # Nearly every line is an event with nothing more to it, and is parsed only once.
            if read and '"end' not in line:
                try:
                    event = read(line)
                except UNREADABLE:
                    pass
                else:
                    is_plain = type(event) is not RoundOpened or (not on_opening and _goes_on(event, game))
                    if is_plain and event.seq and event.round:
                        yield number, event, False
                        continue
            if not (text := line.strip().strip("\ufeff\x1a")):
                continue
            try:
                fields = from_json(text, allow_inf_nan=False)
            except ValueError as error:
                reason = str(error).partition(" at line ")[0]
                advice = "the log is cut short, or is not one event a line" if "EOF" in reason else reason
                advice += "; unpack it first, with zcat" * (path.suffix == ".gz")
                advice += "; if this is a PHH hand, give it the ending .phh" * (" = " in text)
                raise BadInputError(f"Line {number} is not JSON: {advice}.") from None
            if isinstance(fields, dict) and fields.get("archive") == "felt":
                continue  # the heading of one of the archive's files
            if not isinstance(fields, dict) or not {"seq", "type", "round"} <= fields.keys():
                raise BadInputError(f"Line {number} is no event: each has seq, type and round.")
            if fields["type"] == "round_opened":
                read = event_reader(game := _game_of(fields, number))
                if on_opening:
                    on_opening(fields)
            elif not game:
                raise BadInputError(
                    f"Line {number}: a log starts with round_opened, so its beginning is missing."
                )
            try:
                yield number, event_reader(game)(text), fields.get("end") is True
            except UNREADABLE as error:
                raise BadInputError(f"Line {number} is no event of {game} ({first_fault(error)}).") from None


def _goes_on(opened: RoundOpened, game: str) -> bool:
    return opened.game == game and opened.start is not None and opened.start.format <= FORMAT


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

"""Exporting a table's log, or its hands."""

import sys
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from felt.base.errors import FeltError
from felt.base.records import encode
from felt.engine.events import Joined, Left, RoundOpened
from felt.engine.interface.events import Event
from felt.engine.views import view
from felt.games.poker.phh.export import write_hand
from felt_cli.shoe_events import with_shoe_events

if TYPE_CHECKING:  # replaying a file needs no broker, nor the time that its client takes to load
    from felt.storage.table_logs import TableLog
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

import sys
from collections.abc import Callable
from typing import Annotated, Literal

from typer import Option

from felt.base.errors import BadInputError, FeltError
from felt.base.records import encode
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.storage.table_logs import TableLog
from felt_cli import options
from felt_cli.log_excerpts import SeatViewer, span_of, with_shoe_events
from felt_cli.room_record import RoomRecord, read_room, room_settings

LogFormat = Literal["jsonl", "phh"]


def export(
    table: Annotated[str, Option(metavar="NAME", help="A table, such as vegas-1.")],
    round_number: options.Round = None,
    seat: options.Seat = None,
    public: Annotated[bool, Option("--public", help="Only what a spectator could see.")] = False,
    file_format: Annotated[LogFormat, Option("--format", help="phh is for hold'em.")] = "jsonl",
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    config: options.Config = None,
) -> None:
    if public and seat is not None:
        raise BadInputError("Give --seat or --public, not both.")
    write = _export_phh if file_format == "phh" else _export_log
    see = SeatViewer(seat) if public or seat is not None else lambda event: event

    async def job(room: RoomRecord) -> None:
        log = await room.log(table)
        with room.progress("Exporting", log.head, printing=True):
            await write(log, round_number, see)

    read_room(room_settings(config, data, redis, archive=archive), job)


async def _export_log(log: TableLog, round_number: int | None, see: Callable[[Event], Event]) -> None:
    line = b""
    async for event in log.events(*await span_of(log, round_number)):
        sys.stdout.buffer.write(line and line + b"\n")
        line = encode(see(event))
        if round_number is not None and isinstance(event, RoundOpened):
            line = await with_shoe_events(line, log, event)
    # Without this mark, a log that stops in a round in play could not be told from one that was cut short.
    sys.stdout.buffer.write(line[:-1] + b',"end":true}\n')
    sys.stdout.buffer.flush()


async def _export_phh(log: TableLog, round_number: int | None, see: Callable[[Event], Event]) -> None:
    """One hand is a .phh file; a whole table's are sections, as in a .phhs file."""
    table, hands = log.table, 0
    if log.game != "holdem":
        raise FeltError(f"PHH is a format for poker, and {table} plays {log.game}.")
    from felt.games.poker.phh.export import write_hand

    events: list[Event] = []

    def write() -> int:
        if text := events and write_hand(events):
            print(text if round_number else f"[{events[0].round}]\n{text}\n", end="")
        return bool(text)

    async for event in log.events(*await span_of(log, round_number)):
        if isinstance(event, RoundOpened):
            hands, events = hands + write(), []
        events.append(see(event))
    if not hands + write():
        raise FeltError(f"{f'Round {round_number} of ' if round_number else ''}{table} has no finished hand.")

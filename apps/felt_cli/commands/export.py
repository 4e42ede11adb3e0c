import sys
from collections.abc import AsyncIterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from typer import Option

from felt.base.errors import BadInputError
from felt.base.records import encode
from felt.engine.interface.events import Event
from felt.storage.table_logs import TableLog
from felt_cli import options
from felt_cli.log_excerpts import place_of, rounds_in, span_of, with_shoe_events
from felt_cli.room_record import RoomRecord, read_room, room_settings
from felt_cli.viewpoints import PersonView, Viewpoint, viewpoint_of

LogFormat = Literal["jsonl", "phh", "pokerstars", "csv"]


def export(
    table: options.Table = None,
    round_number: options.Round = None,
    name: options.Viewer = None,
    seat: options.Seat = None,
    public: options.Public = False,
    file_format: Annotated[LogFormat, Option("--format", help="phh and pokerstars are for poker.")] = "jsonl",
    out: Annotated[Path | None, Option(metavar="DIR", help="The folder for the CSV tables.")] = None,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    config: options.Config = None,
) -> None:
    """jsonl and phh need --table. pokerstars needs --name, and csv needs --out; without --table, those two
    cover the whole room."""
    viewpoint = viewpoint_of(name, seat, public=public)
    if file_format == "csv":
        if out is None:
            raise BadInputError("CSV is four files; give their folder as --out DIR.")
        if round_number is not None or seat is not None:
            raise BadInputError("CSV takes no --round or --seat; filter on the columns of those names.")
        if public:
            raise BadInputError("CSV takes no --public; without --name, it has no hidden card anyway.")
        from felt_cli.csv_tables import write_csv_tables

        job = partial(write_csv_tables, out=out, table=table, viewer=name)
    elif out is not None:
        raise BadInputError(f"--out is for --format csv. {file_format} is printed; save it with > FILE.")
    elif file_format == "pokerstars":
        if name is None:
            raise BadInputError("The text of PokerStars is one player's hands; give --name NAME.")
        if round_number is not None and table is None:
            raise BadInputError("Each table numbers its own rounds; give --table NAME with --round.")
        from felt_cli.hand_histories import print_pokerstars

        job = partial(print_pokerstars, name=name, table=table, round_number=round_number)
    elif table is None:
        raise BadInputError("Give --table NAME.")
    else:
        print_table = _print_phh if file_format == "phh" else _print_log
        job = partial(print_table, table=table, round_number=round_number, viewpoint=viewpoint)
    read_room(room_settings(config, data, redis, archive=archive), job)


async def _print_log(room: RoomRecord, table: str, round_number: int | None, viewpoint: Viewpoint) -> None:
    log = await room.log(table)
    is_read_twice = viewpoint.needs_survey or isinstance(viewpoint, PersonView)
    with room.progress("Exporting", log.head * (1 + is_read_twice), printing=True):
        await _print_excerpts(log, round_number, viewpoint)


async def _print_phh(room: RoomRecord, table: str, round_number: int | None, viewpoint: Viewpoint) -> None:
    from felt_cli.hand_histories import print_phh

    log = await room.log(table)
    with room.progress("Exporting", log.head * (1 + viewpoint.needs_survey), printing=True):
        await print_phh(log, round_number, _seen_rounds(log, round_number, viewpoint))


async def _seen_rounds(
    log: TableLog, round_number: int | None, viewpoint: Viewpoint
) -> AsyncIterator[Sequence[Event]]:
    span = await span_of(log, round_number)
    await viewpoint.survey_log(log, *span)
    async for events in rounds_in(log, *span):
        if seen := viewpoint.seen(events):
            yield seen
    viewpoint.check_seen(place_of(log, round_number))


class _Stay(NamedTuple):
    """Events that a player saw without a break."""

    first: int
    last_opening: int
    last: int


async def _print_excerpts(log: TableLog, round_number: int | None, viewpoint: Viewpoint) -> None:
    """A person's view is one excerpt for each stay at the table, and each can be verified alone."""
    if not isinstance(viewpoint, PersonView):
        await _print_excerpt(log, _seen_rounds(log, round_number, viewpoint), alone=round_number is not None)
        return
    stays: list[_Stay] = []
    async for seen in _seen_rounds(log, round_number, viewpoint):
        goes_on = stays and stays[-1].last + 1 == seen[0].seq
        stays.append(_Stay(stays.pop().first if goes_on else seen[0].seq, seen[0].seq, seen[-1].seq))
    for stay in stays:
        last_round = [event async for event in log.events(stay.last_opening, stay.last)]
        rounds = (viewpoint.seen(events) async for events in rounds_in(log, stay.first, stay.last))
        await _print_excerpt(log, rounds, alone=True, last_round=last_round)


async def _print_excerpt(
    log: TableLog, rounds: AsyncIterator[Sequence[Event]], *, alone: bool, last_round: Sequence[Event] = ()
) -> None:
    """One that stands `alone` brings those events of its shoes that lie outside it."""
    line = b""
    async for events in rounds:
        for event in events:
            if line:
                sys.stdout.buffer.write(line + b"\n")
                line = encode(event)
            else:
                line = (
                    await with_shoe_events(encode(event), log, event, last_round) if alone else encode(event)
                )
    # Without this mark, a log that stops in a round in play could not be told from one that was cut short.
    sys.stdout.buffer.write(line[:-1] + b',"end":true}\n')
    sys.stdout.buffer.flush()

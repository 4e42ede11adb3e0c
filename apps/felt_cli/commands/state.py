from typing import Annotated

from msgspec import to_builtins
from typer import Option

from felt.base.errors import BadInputError, FeltError
from felt.base.records import encode
from felt.engine.interface.events import Settled
from felt.presentation.displays import display_of
from felt.state import Seat, State, Tracker
from felt_cli import options
from felt_cli.log_excerpts import event_numbered, place_of, span_of
from felt_cli.room_record import RoomRecord, on_room
from felt_cli.trace_words import when
from felt_cli.viewpoints import viewpoint_of
from felt_terminal.screen import Screen


@on_room()
async def state(
    room: RoomRecord,
    table: Annotated[str, Option(metavar="NAME", help="A table, such as vegas-1.")],
    seq: options.Seq = None,
    round_number: Annotated[
        int | None, Option("--round", metavar="N", min=1, help="When this round's results were in.")
    ] = None,
    name: options.Viewer = None,
    seat: options.Seat = None,
    public: options.Public = False,
    as_json: options.Json = False,
) -> None:
    """With neither --seq nor --round, it shows the table now. A seat's chips include what it has staked."""
    if seq and round_number:
        raise BadInputError("Give --seq or --round, not both.")
    viewpoint, log = viewpoint_of(name, seat, public=public), await room.log(table)
    number = round_number or (await event_numbered(log, seq or log.head)).round
    span = await span_of(log, number)
    await viewpoint.survey_log(log, *span)
    seen = viewpoint.seen([event async for event in log.events(*span)])
    viewpoint.check_seen(place_of(log, number))
    if round_number:
        seq = max((event.seq for event in seen if isinstance(event, Settled)), default=span[1])
    if (seq := seq or span[1]) > seen[-1].seq:
        raise FeltError(f"{name} left {table} at event {seen[-1].seq}, and did not see event {seq}.")
    tracker = Tracker()
    for event in seen[: seq + 1 - span[0]]:
        tracker.add(event)
    assert tracker.state
    if as_json:
        print(encode({"table": table, **to_builtins(tracker.state)}).decode())
    else:
        _show(table, tracker.state)


def _show(table: str, moment: State) -> None:
    screen, display = Screen(), display_of(moment.game)
    screen.say(f"{table}, round {moment.round}, after event {moment.seq}, {when(moment.at)}", "bold")
    if moment.paused:
        screen.say("The table is paused.")
    if moment.board:
        screen.say(f"{display.centre_name}: {' '.join(moment.board)}")
    if moment.pot:
        screen.say(f"Pot: {moment.pot:,}")
    if not moment.seats:
        screen.say("The table is empty.")
        return
    rows = [(s.seat, s.name, s.chips, s.staked, s.bet, _cards(s), _remarks(s, moment)) for s in moment.seats]
    screen.table(("Seat", "Name", "Chips", "Staked", "Bet", "Cards", ""), rows)


def _cards(seat: Seat) -> str:
    return " | ".join(
        " ".join(hand.cards) + (f" ({hand.label})" if hand.label else "") for hand in seat.hands
    )


def _remarks(seat: Seat, moment: State) -> str:
    remarks = {
        "bot": seat.bot,
        "to move": seat.seat == moment.turn,
        "folded": seat.folded,
        "sitting out": seat.sitting_out,
        f"result {seat.net or 0:+,}": seat.net is not None,
    }
    return ", ".join(remark for remark, holds in remarks.items() if holds)

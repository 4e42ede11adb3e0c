import json
from datetime import datetime
from math import inf
from typing import Annotated

from typer import Option

from felt.storage.lost_keys import check_nothing_is_lost
from felt_bank.results import THE_HOUSE, Results, evening_start, read_results, settle_up
from felt_bank.snapshot import ledger_head
from felt_cli import options
from felt_cli.room_record import RoomRecord, on_room
from felt_cli.typed_times import read_span
from felt_terminal.screen import Screen

_Since = Annotated[
    str | None, Option(metavar="TIME", help="From this time, such as 19:30, 2026-12-27 or 3h (ago).")
]
_Until = Annotated[str | None, Option(metavar="TIME", help="Up to this time; by default now.")]
_FIGURES = ("net", "buy_ins", "cash_outs", "at_table")


@on_room()
async def results(
    room: RoomRecord,
    table: options.Table = None,
    since: _Since = None,
    until: _Until = None,
    as_json: options.Json = False,
) -> None:
    """Without --since it covers the latest evening: play with no break of six hours, for at most a day."""
    start, end = read_span(since, until, datetime.now())
    await check_nothing_is_lost(room.store)
    if table is not None:
        await room.log(table)  # which names a mistake
    head, end_at = await ledger_head(room.store), inf if end is None else end
    start_at = await evening_start(room.history, head, table, end_at) if start is None else start
    found = None if start_at is None else await read_results(room.history, head, table, start_at, end_at)
    where = f" at {table}" if table else ""
    if as_json:
        players = found.players if found else []
        print(json.dumps([{name: getattr(each, name) for name in ("name", *_FIGURES)} for each in players]))
    elif found is None or start_at is None:
        Screen().say(f"Nobody has played{where}{'' if end is None else f' before {_when(end)}'}.")
    else:
        title = "The evening" if start is None else "Play"
        Screen().say(f"{title}{where}, from {_when(start_at)} until {'now' if end is None else _when(end)}.")
        _print(found)


def _when(at: int) -> str:
    return datetime.fromtimestamp(at / 1000).strftime("%a %Y-%m-%d %H:%M")


def _print(found: Results) -> None:
    screen = Screen()
    if not found.players:
        screen.say("No chips moved.")
        return
    rows: list[tuple[str | int, ...]] = [
        (each.name, each.buy_ins, each.cash_outs, each.at_table, each.net) for each in found.players
    ]
    if found.house.tables:
        rows.append((THE_HOUSE, "", "", "", found.house.net))
    rows += [(pool.name, "", "", "", pool.net) for pool in found.pools]
    screen.table(("Name", "Buy-ins", "Cash-outs", "At table", "Net"), rows)
    payments = settle_up(found)
    screen.say("To settle up:" if payments else "All are square.", "bold")
    for payer, payee, chips in payments:
        screen.say(f"  {payer} pays {payee} {chips:,}")

import json
import sys

from typer import Exit

from felt.base import runtime
from felt.base.errors import printable
from felt.client.discovery import NoRoomError, all_tables, find_rooms
from felt.engine.menu import table_order
from felt.protocol.replies import Listing
from felt_cli import options
from felt_cli.settings import load
from felt_terminal.screen import Screen


def tables(
    host: options.Host = None,
    port: options.Port = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    settings = load(config, host=host, port=port)
    runtime.run(_show_tables(settings.host, settings.port, as_json=as_json))


async def _show_tables(host: str | None, port: int, *, as_json: bool) -> None:
    try:
        rooms = await find_rooms(host=host, port=port)
    except NoRoomError as error:
        print(printable(str(error)), *_what_to_try(host, port), sep="\n  - ", file=sys.stderr)
        raise Exit(1) from None
    found = [(room, table) for room in rooms for table in sorted(await all_tables(room), key=_place)]
    if as_json:
        listed = [
            {"host": room.host, "port": room.port, "locked": room.locked, **table.model_dump()}
            for room, table in found
        ]
        print(json.dumps(listed))
        return
    headings, screen = ("Host", "Table", "Game", "Free seats", "Bots", "Stakes", ""), Screen()
    screen.table(headings, ([room.host, *_row(table)] for room, table in found))
    for room in rooms:
        if not any(each is room for each, _ in found):
            screen.say(f"The room at {room.host} offers no table; its dealer may be down.")
        if room.locked:
            screen.say(f"The room at {room.host} has a code; ask its host, and give it with --code.")
        if room.web_port:
            screen.say(f"In a browser: http://{room.host}:{room.web_port}/")


def _what_to_try(host: str | None, port: int) -> list[str]:
    reach = (
        "Both machines must be on one network, and guest Wi-Fi often keeps them apart."
        if host
        else "Guest Wi-Fi, VPNs, Docker and WSL often stop a broadcast; --host ADDR needs none."
    )
    return [
        "Ask the host for the address and port that 'felt up' printed, or for its link: felt play 'LINK'",
        reach,
        f"The host's firewall must let in UDP port {port}. Suspect that first if the page opens.",
        "A room that was started with --bind 127.0.0.1 answers on its own machine only.",
    ]


def _place(table: Listing) -> tuple[bool, tuple[str, int, str]]:
    return bool(table.opener), table_order(table.table)


def _row(table: Listing) -> list[str | int]:
    bets = f"{table.min_bet:,} to {table.max_bet:,}" if table.max_bet else table.stakes or "no stakes"
    notes = (
        table.opener and f"opened by {table.opener}",
        table.paused and "paused",
        table.predictable and "predictable cards",
    )
    remarks = ", ".join(note for note in notes if note)
    free = f"{table.free} of {table.seats}"
    if table.tournament:  # which opens tables as it needs them
        free = "entry open" if table.free else "none"
    return [table.table, table.game, free, table.bots, bets, remarks]

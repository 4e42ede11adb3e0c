"""`felt tables`."""

import json

from felt.client.discovery import all_tables, find_rooms
from felt.protocol.replies import Listing
from felt_terminal.screen import Screen


async def show_tables(host: str | None, port: int, *, as_json: bool) -> None:
    found = [
        (room, table) for room in await find_rooms(host=host, port=port) for table in await all_tables(room)
    ]
    if as_json:
        print(
            json.dumps(
                [{"host": room.host, "port": room.port, **table.model_dump()} for room, table in found]
            )
        )
    else:
        headings = ("Host", "Table", "Game", "Free seats", "Bots", "Stakes", "")
        Screen().table(headings, ([room.host, *_row(table)] for room, table in found))


def _row(table: Listing) -> list[str | int]:
    bets = f"{table.min_bet:,} to {table.max_bet:,}" if table.max_bet else table.stakes or "no stakes"
    warning = "predictable cards" if table.predictable else ""
    return [table.table, table.game, f"{table.free} of {table.seats}", table.bots, bets, warning]

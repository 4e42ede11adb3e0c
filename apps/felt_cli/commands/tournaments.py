import json
from datetime import datetime
from typing import Annotated

from msgspec import to_builtins
from typer import Argument

from felt.engine.tournament.standings import Stage, Standings
from felt.presentation.standings import state_words, winners
from felt.storage.lost_keys import check_nothing_is_lost
from felt.storage.tournaments import read_tournaments
from felt_cli import options
from felt_cli.room_record import RoomRecord, on_room
from felt_cli.tournament_names import tournament_named
from felt_terminal.screen import Screen
from felt_terminal.standings import print_standings


@on_room(with_archive=False)
async def tournaments(
    room: RoomRecord,
    name: Annotated[str | None, Argument(help="A tournament, for its full standings.")] = None,
    as_json: options.Json = False,
) -> None:
    await check_nothing_is_lost(room.store)
    found = await read_tournaments(room.store)
    if name is not None:
        one = tournament_named(name, found)
        if as_json:
            print(json.dumps([to_builtins(one) | _in_brief(one)]))
        else:
            print_standings(Screen(), one, heading=one.name)
    elif as_json:
        print(json.dumps([_in_brief(each) for each in found.values()]))
    elif found:
        headings = ("Name", "Began", "State", "Players", "Left", "Pool", "Winner")
        Screen().table(headings, map(_row, found.values()))
    else:
        Screen().say("Nobody has entered a tournament or a freezeout yet.")


def _in_brief(standings: Standings) -> dict[str, object]:
    places = [{"name": each.name, "place": each.place, "prize": each.prize} for each in standings.places]
    return {"name": standings.name, "state": standings.state, "pool": standings.pool, "places": places}


def _row(standings: Standings) -> tuple[str | int, ...]:
    began = datetime.fromtimestamp(standings.began / 1000).strftime("%Y-%m-%d %H:%M")
    return (
        standings.name,
        began if standings.began else "",
        state_words(standings),
        standings.entrants,
        "" if standings.state is Stage.FINISHED else standings.players_left,
        standings.pool,
        winners(standings),
    )

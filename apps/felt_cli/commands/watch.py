from collections.abc import Awaitable
from typing import Annotated

from typer import Argument, Option

from felt.base import runtime
from felt.base.errors import BadInputError, Code, FeltError, RefusedError
from felt.client.room_links import RoomLink, read_link
from felt.client.standings_reader import standings_at
from felt_cli import options
from felt_cli.settings import load
from felt_terminal.arrival import Venue
from felt_terminal.screen import Screen, fills_the_screen
from felt_terminal.standings import print_standings
from felt_terminal.visits import spectate


def watch(
    table: Annotated[str, Argument(help="A table or a tournament, such as vegas-1, or its link in quotes.")],
    plain: options.Plain = False,
    code: options.Code = None,
    encrypt: options.Encrypt = None,
    host: options.Host = None,
    port: options.Port = None,
    config: options.Config = None,
    mute: Annotated[bool, Option("--mute", help="Hide the chat.")] = False,
) -> None:
    linked = read_link(table) if "/" in table else RoomLink("", table=table)
    if (name := linked.table) is None:
        raise BadInputError("That link names no table; ask for the table's own link, or give its name.")
    settings = load(
        config,
        code=code or linked.code,
        encrypt=encrypt,
        host=host or linked.host or None,
        port=port or linked.port,
    )
    venue = Venue(settings.host, settings.port, settings.code, settings.encrypt)
    if fills_the_screen(plain):
        from felt_terminal.fullscreen.navigation import watch_table
        from felt_terminal.fullscreen.program import Program, show

        watching = show(Program(lambda program: watch_table(program, venue, name, mute=mute)))
    else:
        watching = spectate(venue, name, Screen(plain=True), mute=mute)
    runtime.run(runtime.until_stopped(_or_standings(watching, venue, name)))


async def _or_standings(watching: Awaitable[None], venue: Venue, name: str) -> None:
    """A tournament that is over has no table left to watch, but it has its places."""
    try:
        await watching
    except RefusedError as refusal:
        if refusal.code != Code.NO_SUCH_TABLE:
            raise
        try:
            room = await venue.find()
            standings = await standings_at(
                room, name, venue.code, host=venue.host, encrypt=venue.encrypt, timeout=3
            )
        except FeltError:
            raise refusal from None
        print_standings(Screen(), standings)

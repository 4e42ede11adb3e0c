from typing import Annotated

from typer import Argument

from felt.base import runtime
from felt_cli import options
from felt_cli.settings import load
from felt_terminal.arrival import Venue
from felt_terminal.screen import Screen, fills_the_screen
from felt_terminal.visits import spectate


def watch(
    table: Annotated[str, Argument(help="A table, such as vegas-1.")],
    plain: options.Plain = False,
    code: options.Code = None,
    encrypt: options.Encrypt = None,
    host: options.Host = None,
    port: options.Port = None,
    config: options.Config = None,
) -> None:
    settings = load(config, code=code, encrypt=encrypt, host=host, port=port)
    venue = Venue(settings.host, settings.port, settings.code, settings.encrypt)
    if fills_the_screen(plain):
        from felt_terminal.fullscreen.navigation import watch_table
        from felt_terminal.fullscreen.program import Program, show

        watching = show(Program(lambda program: watch_table(program, venue, table)))
    else:
        watching = spectate(venue, table, Screen(plain=True))
    runtime.run(runtime.until_stopped(watching))

"""The command that checks shuffle proofs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Typer

from felt_cli import options

app = Typer()


@app.command()
def verify(
    files: Annotated[
        list[Path] | None, Argument(help="Exported logs, whole or one seat's view; - is standard input.")
    ] = None,
    table: options.Table = None,
    round_number: options.Round = None,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Check that the cards were dealt as the dealer had committed, and played by the rules.

    With no file or table, it checks every table of the room.
    """
    from felt.base.errors import BadInputError
    from felt_cli.verifying import Verifying

    if files and table:
        raise BadInputError("Give files or --table, not both.")
    if round_number is not None and not (files or table):
        raise BadInputError("--round needs a file or --table.")
    job = Verifying(round_number, as_json=as_json)
    if files:
        for path in files:
            job.check_file(path)
    else:
        from felt_cli.reading import read_room

        read_room(config, data, redis, lambda room: job.check_tables(room, table), archive)
    raise Exit(1 if job.failed else 0)

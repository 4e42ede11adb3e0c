"""Commands that look at the record."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from felt_cli import options

app = Typer()


class LogFormat(StrEnum):
    JSONL = "jsonl"
    PHH = "phh"


@app.command()
def streams(
    data: options.Data = None,
    redis: options.Redis = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """List the streams, and how far behind each service is."""
    from felt_cli.reading import read_room
    from felt_cli.stream_list import show_streams

    read_room(config, data, redis, lambda room: show_streams(room.store, as_json=as_json))


@app.command()
def tail(
    stream: Annotated[str, Argument(help="A table, ledger, feed (all tables) or any stream's key.")] = "feed",
    follow: Annotated[bool, Option("--follow", "-f", help="Go on printing new events.")] = False,
    types: Annotated[
        list[str] | None, Option("--type", metavar="TYPE", help="Only events of this type.")
    ] = None,
    round_number: options.Round = None,
    last: Annotated[
        int | None, Option("--last", "-n", metavar="N", min=0, help="Only the last N; 20 with --follow.")
    ] = None,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Print a stream's events as sentences."""
    from felt_cli.reading import read_room
    from felt_cli.tailing import Tail

    job = Tail(stream, follow, types or [], round_number, 20 if follow and last is None else last, as_json)
    read_room(config, data, redis, job.run, archive)


@app.command()
def export(
    table: Annotated[str, Option(metavar="NAME", help="A table, such as vegas-1.")],
    round_number: options.Round = None,
    seat: options.Seat = None,
    public: Annotated[bool, Option("--public", help="Only what a spectator could see.")] = False,
    file_format: Annotated[LogFormat, Option("--format", help="phh is for hold'em.")] = LogFormat.JSONL,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    config: options.Config = None,
) -> None:
    """Print a table's log as JSON Lines, or its hands as PHH."""
    from felt.base.errors import BadInputError
    from felt_cli.log_files import export_log, export_phh
    from felt_cli.reading import read_room

    if public and seat is not None:
        raise BadInputError("Give --seat or --public, not both.")
    write = export_phh if file_format is LogFormat.PHH else export_log
    read_room(
        config, data, redis, lambda room: write(room, table, round_number, seat, public=public), archive
    )


@app.command()
def replay(
    files: Annotated[
        list[Path] | None, Argument(help="Exported logs or .phh hands; - is standard input.")
    ] = None,
    table: options.Table = None,
    round_number: options.Round = None,
    seat: options.Seat = None,
    step: Annotated[bool, Option("--step", help="Wait for Enter after each event.")] = False,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Tell past rounds card by card, and check them against the rules.

    With no file or table, it tells the room's latest round.
    """
    from felt.base.errors import BadInputError
    from felt_cli.replaying import Telling

    if files and table:
        raise BadInputError("Give files or --table, not both.")
    telling = Telling(round_number, seat, step=step, as_json=as_json)
    if files:
        for path in files:
            telling.tell_file(path)
    else:
        from felt_cli.reading import read_room

        read_room(config, data, redis, lambda room: telling.tell_table(room, table), archive)
    raise Exit(1 if telling.failed else 0)


@app.command()
def accounts(
    name: Annotated[str | None, Argument(help="A player, for their statement.")] = None,
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Show balances, or one player's statement."""
    from felt_cli.banking import show_accounts
    from felt_cli.reading import read_room

    read_room(config, data, redis, lambda room: show_accounts(room, name, as_json=as_json), archive)


@app.command()
def audit(
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Replay every table, and check the ledger against it."""
    from felt_cli.banking import show_audit
    from felt_cli.reading import read_room

    read_room(config, data, redis, lambda room: show_audit(room, as_json=as_json), archive)

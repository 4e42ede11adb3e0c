"""Commands that keep the record safe."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from felt_cli import options

app = Typer()


@app.command()
def archive(
    keep: Annotated[
        int | None,
        Option(metavar="N", min=0, help="Leave each log its newest N entries; by default 2,000."),
    ] = None,
    data: options.Data = None,
    redis: options.Redis = None,
    folder: options.Archive = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Move old rounds and ledger entries from the broker to files."""
    from felt_cli.archiving import archive_room
    from felt_cli.reading import read_room

    read_room(
        config, data, redis, lambda room: archive_room(room, keep, as_json=as_json), folder, writable=True
    )


@app.command()
def backup(
    file: Annotated[Path, Argument(help="The file to write; - is standard output.")],
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    config: options.Config = None,
) -> None:
    """Copy a room, running or not, and its archive to one file."""
    from felt_cli.backups import back_up, check_target
    from felt_cli.reading import read_room

    check_target(file)
    read_room(config, data, redis, lambda room: back_up(room, file), archive, writable=True)


@app.command()
def restore(
    file: Annotated[Path, Argument(help="A file from 'felt backup'; - is standard input.")],
    data: options.Data = None,
    redis: options.Redis = None,
    broker: Annotated[
        str | None, Option(metavar="KIND", help="For a new data folder: redis or embedded.")
    ] = None,
    archive: options.Archive = None,
    check: Annotated[bool, Option("--check", help="Only check that the file is whole.")] = False,
    config: options.Config = None,
) -> None:
    """Load a backup into a new data folder or an empty Redis."""
    from felt.base import runtime
    from felt_cli.backups import restore_room
    from felt_cli.reading import room_settings

    settings = room_settings(config, data, redis, archive=archive, broker=broker)
    runtime.run(restore_room(file, settings, only_check=check))


@app.command("rebuild-books")
def rebuild_books(
    data: options.Data = None,
    redis: options.Redis = None,
    archive: options.Archive = None,
    config: options.Config = None,
) -> None:
    """Replace the bank's snapshot, if it is damaged, with one made from the whole ledger."""
    from felt_cli.banking import rebuild_books
    from felt_cli.reading import read_room

    read_room(config, data, redis, rebuild_books, archive, writable=True)

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from random import SystemRandom
from typing import IO, Annotated

from typer import Argument, Option

from felt.base import runtime
from felt.base.errors import BadInputError, FeltError, printable
from felt.base.files import write_private
from felt.storage.archive.backup_file import Backup
from felt.storage.archive.restore import Restore, occupied
from felt.storage.redis.store import RedisStore
from felt_cli import options
from felt_cli.commands.backup import checked, folder_places
from felt_cli.progress import progress_bar
from felt_cli.room_record import room_settings
from felt_cli.settings import Settings
from felt_dealer.recovery import reshuffle_undealt
from felt_house.broker import own_broker
from felt_house.folder import BrokerKind, DataFolder


def restore(
    file: Annotated[Path, Argument(help="A file from 'felt backup'; - is standard input.")],
    data: options.Data = None,
    redis: options.Redis = None,
    broker: options.Broker = None,
    archive: options.Archive = None,
    check: Annotated[bool, Option("--check", help="Only check that the file is whole.")] = False,
    config: options.Config = None,
) -> None:
    settings = room_settings(config, data, redis, archive=archive, broker=broker)
    runtime.run(_restore(file, settings, only_check=check))


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """A ZIP is read from its end, so what comes through a pipe is put in a file first."""
    try:
        source = open(sys.stdin.fileno(), "rb", closefd=False) if str(path) == "-" else path.open("rb")  # noqa: SIM115
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {(error.strerror or '').lower()}.") from None
    with source:
        if source.isatty():
            raise BadInputError(
                "A backup does not come from a terminal; give a file's name, or redirect one."
            )
        if source.seekable():
            yield source
            return
        with tempfile.TemporaryFile() as file:
            shutil.copyfileobj(source, file)
            file.seek(0)
            yield file


async def _restore(path: Path, settings: Settings, *, only_check: bool) -> None:
    with _opened(path) as file:
        backup = checked(file, "The backup" if str(path) == "-" else str(path))
        when = datetime.fromtimestamp(backup.contents.at / 1000).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")
        if only_check:
            print(f"The backup is whole, and holds the room as it was at {when}.")
            return
        async with AsyncExitStack() as stack:
            url = settings.redis or await _start_own_broker(settings, stack)
            store = await stack.enter_async_context(RedisStore(url))
            place = f"Redis at {store.place}" if settings.redis else str(DataFolder(settings.folder).path)
            restore = Restore(store, backup, settings.archive_folder, place)
            await restore.check_empty()
            files = _files_to_write(backup, folder_places(settings))
            await restore.claim()
            for target, text in files.items():
                target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_private(target, text)
            with progress_bar("Restoring", backup.contents.size) as restore.on_written:
                await restore.load(lambda batch: reshuffle_undealt(store, batch, SystemRandom()))
    print(printable(f"{place} now holds the room as it was at {when}, with undealt cards shuffled again."))
    if backup.contents.files and "keys" not in folder_places(settings):
        print("With no --data, the data folder's keys were not restored; they are under files/ in the ZIP.")


def _files_to_write(backup: Backup, places: dict[str, Path]) -> dict[Path, str]:
    files = {}
    for name in backup.contents.files:
        place, _, rest = name.partition("/")
        if place in places:
            target, data = places[place] / rest, backup.file(name)
            if not target.exists():
                files[target] = data.decode(errors="replace")
            elif target.read_bytes().split() != data.split():
                raise FeltError(
                    f"{target} is not the backup's, and a restore overwrites nothing; move it away."
                )
    return files


async def _start_own_broker(settings: Settings, stack: AsyncExitStack) -> str:
    """The URL of the data folder's broker, which runs until the stack closes."""
    folder, kind = DataFolder(settings.folder), BrokerKind(settings.broker) if settings.broker else None
    if not folder.try_lock():
        raise occupied(str(folder.path))
    return (await stack.enter_async_context(own_broker(folder, kind))).url

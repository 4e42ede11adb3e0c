"""`felt backup` and `felt restore`."""

import os
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import datetime
from pathlib import Path
from random import SystemRandom
from typing import IO

from felt.base.errors import BadInputError, FeltError, printable
from felt.base.files import sync_folder, sync_to_disk, write_private
from felt.messages.batch import StoreDamagedError
from felt.storage.archive.backup import write_backup
from felt.storage.archive.backup_file import FOLDER_FILE, MAX_FOLDER_FILE_BYTES, Backup, is_backup
from felt.storage.archive.restore import Restore, occupied
from felt.storage.redis.store import RedisStore
from felt_bank.snapshot import read_books
from felt_cli.archiving import size_in_words
from felt_cli.progress import progress_bar
from felt_cli.reading import Record
from felt_cli.settings import Settings
from felt_dealer.recovery import reshuffle_undealt
from felt_house.broker import start_broker, wait_for_broker
from felt_house.folder import BrokerKind, DataFolder

_CERTIFICATE = "certificate.pem"


def check_target(path: Path) -> None:
    if str(path) == "-":
        if sys.stdout.isatty():
            raise BadInputError("A backup is not for a terminal; give a file's name, or redirect it.")
    elif path.is_dir():
        raise BadInputError(f"{path} is a folder; give a file's name, such as {path / 'room.zip'}.")
    elif not path.parent.is_dir():
        raise BadInputError(f"There is no folder {path.parent}; make it first.")
    elif path.exists() and not (path.is_file() and _may_replace(path)):
        raise BadInputError(f"{path} exists, and only an older backup is replaced; give another name.")


def _may_replace(path: Path) -> bool:
    with path.open("rb") as file:
        return not path.stat().st_size or is_backup(file)


async def back_up(room: Record, path: Path) -> None:
    files, piped = _folder_files(room.settings), str(path) == "-"
    with _piping() if piped else _replacing(path) as file:
        with room.progress("Backing up", await room.size()):
            await write_backup(room.store, room.history, files, file)
        size = file.tell()
        file.seek(0)
        _checked(file, "The new backup")
    told = f"The room is backed up{'' if piped else f' in {path}'} ({size_in_words(size)})."
    print(printable(f"{told} Keep it private: it holds keys and cards."), file=sys.stderr if piped else None)
    try:
        await read_books(room.history)
    except StoreDamagedError as error:  # the copy is still worth having: its ledger can mend it
        print(printable(f"But neither the room nor this copy can start as it is. {error}"), file=sys.stderr)


def _places(settings: Settings) -> dict[str, Path]:
    """A room on a Redis of one's own has a data folder only if one is named."""
    places = {}
    if settings.data or not settings.redis:
        folder = DataFolder(settings.folder)
        places = {"keys": folder.keys, "code": folder.code, _CERTIFICATE: folder.certificate}
    return places | ({_CERTIFICATE: Path(settings.certificate)} if settings.certificate else {})


def _folder_files(settings: Settings) -> dict[str, bytes]:
    places = _places(settings)
    if keys := places.pop("keys", None):
        places |= {f"keys/{path.name}": path for path in sorted(keys.glob("*")) if path.suffix != ".lock"}
    return {
        name: path.read_bytes()
        for name, path in places.items()
        if FOLDER_FILE.fullmatch(name) and path.is_file() and path.stat().st_size <= MAX_FOLDER_FILE_BYTES
    }


@contextmanager
def _piping() -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        yield file
        file.seek(0)
        shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """The old file stands until the new is whole and on disk. The next run removes a killed one's draft."""
    path = path.resolve()
    prefix = f".{path.name}.draft-"
    for stale in path.parent.iterdir():
        if stale.name.startswith(prefix):
            stale.unlink(missing_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=prefix)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            sync_to_disk(descriptor)
        if not Path(draft).exists():
            raise FeltError(f"Another backup to {path} has begun since this one; let it finish.")
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync_folder(path.parent)


def _checked(file: IO[bytes], name: str) -> Backup:
    backup = Backup(file, name)
    with progress_bar("Checking", backup.contents.size) as advance:
        backup.check(advance)
    return backup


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


async def restore_room(path: Path, settings: Settings, *, only_check: bool) -> None:
    with _opened(path) as file:
        backup = _checked(file, "The backup" if str(path) == "-" else str(path))
        when = datetime.fromtimestamp(backup.contents.at / 1000).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")
        if only_check:
            print(f"The backup is whole, and holds the room as it was at {when}.")
            return
        async with _target(settings) as (url, place), RedisStore(url) as store:
            place = place or f"Redis at {store.place}"
            restore = Restore(store, backup, settings.archive_folder, place)
            await restore.check_empty()
            files = _files_to_write(backup, _places(settings))
            await restore.claim()
            for target, text in files.items():
                target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_private(target, text)
            with progress_bar("Restoring", backup.contents.size) as restore.on_written:
                await restore.load(lambda batch: reshuffle_undealt(store, batch, SystemRandom()))
    print(printable(f"{place} now holds the room as it was at {when}, with undealt cards shuffled again."))
    if backup.contents.files and "keys" not in _places(settings):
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


@asynccontextmanager
async def _target(settings: Settings) -> AsyncIterator[tuple[str, str]]:
    """The URL of the broker to fill, and the data folder whose broker it is, if any."""
    if settings.redis:
        yield settings.redis, ""
        return
    folder = DataFolder(settings.folder)
    if not folder.try_lock():
        raise occupied(str(folder.path))
    try:
        broker, note = await start_broker(
            folder, BrokerKind(settings.broker) if settings.broker else None, "warning"
        )
        try:
            await wait_for_broker(note.url, broker.check_started)
            yield note.url, str(folder.path)
        finally:
            await broker.stop()
    finally:
        folder.unlock()

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Annotated

from typer import Argument

from felt.base.errors import BadInputError, printable
from felt.base.files import replacing
from felt.messages.batch import StoreDamagedError
from felt.storage.archive.backup import write_backup
from felt.storage.archive.backup_file import FOLDER_FILE, MAX_FOLDER_FILE_BYTES, Backup, is_backup
from felt.storage.groups import read_standings
from felt_bank.snapshot import read_books
from felt_cli.commands.archive import size_in_words
from felt_cli.progress import progress_bar
from felt_cli.room_record import RoomRecord, on_room
from felt_cli.settings import Settings
from felt_house.folder import DataFolder

_CERTIFICATE = "certificate.pem"


def _fit_target(path: Path) -> Path:
    if str(path) == "-":
        if sys.stdout.isatty():
            raise BadInputError("A backup is not for a terminal; give a file's name, or redirect it.")
    elif path.is_dir():
        raise BadInputError(f"{path} is a folder; give a file's name, such as {path / 'room.zip'}.")
    elif not path.parent.is_dir():
        raise BadInputError(f"There is no folder {path.parent}; make it first.")
    elif path.exists() and not (path.is_file() and _may_replace(path)):
        raise BadInputError(f"{path} exists, and only an older backup is replaced; give another name.")
    return path


@on_room(writable=True)
async def backup(
    room: RoomRecord,
    file: Annotated[Path, Argument(callback=_fit_target, help="The file to write; - is standard output.")],
) -> None:
    await back_up(room, file)


def _may_replace(path: Path) -> bool:
    with path.open("rb") as file:
        return not path.stat().st_size or is_backup(file)


async def back_up(room: RoomRecord, path: Path) -> None:
    files, piped = _folder_files(room.settings), str(path) == "-"
    with _piping() if piped else _replacing(path.resolve()) as file:
        with room.progress("Backing up", await room.size()):
            await write_backup(room.store, room.history, files, file)
        size = file.tell()
        file.seek(0)
        checked(file, "The new backup")
    told = f"The room is backed up{'' if piped else f' in {path}'} ({size_in_words(size)})."
    print(printable(f"{told} Keep it private: it holds keys and cards."), file=sys.stderr if piped else None)
    if await read_standings(room.store):
        print("Consumer groups are not in a backup; make them again after a restore.", file=sys.stderr)
    try:
        await read_books(room.history)
    except StoreDamagedError as error:  # the copy is still worth having: its ledger can mend it
        print(printable(f"But neither the room nor this copy can start as it is. {error}"), file=sys.stderr)


def folder_places(settings: Settings) -> dict[str, Path]:
    """A room on a Redis of one's own has a data folder only if one is named."""
    places = {}
    if settings.data or not settings.redis:
        folder = DataFolder(settings.folder)
        places = {"keys": folder.keys, "code": folder.code, _CERTIFICATE: folder.certificate}
    return places | ({_CERTIFICATE: Path(settings.certificate)} if settings.certificate else {})


def _folder_files(settings: Settings) -> dict[str, bytes]:
    places = folder_places(settings)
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


def _replacing(path: Path) -> AbstractContextManager[IO[bytes]]:
    """The next run removes a killed one's draft."""
    prefix = f".{path.name}.draft-"
    for stale in path.parent.iterdir():
        if stale.name.startswith(prefix):
            stale.unlink(missing_ok=True)
    return replacing(path, prefix)


def checked(file: IO[bytes], name: str) -> Backup:
    backup = Backup(file, name)
    with progress_bar("Checking", backup.contents.size) as advance:
        backup.check(advance)
    return backup

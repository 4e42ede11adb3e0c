"""The folder of this user's keys. `felt.client.room_keys` says which key a room is shown."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from felt.base.errors import FeltError
from felt.base.files import open_text, write_private
from felt.base.names import fold_name


def default_folder() -> Path:
    return Path(os.environ.get("FELT_KEYS") or user_data_path("felt", appauthor=False) / "keys")


def read_lines(path: Path) -> list[str]:
    """A file that has not been written yet has none."""
    if not path.exists():
        return []
    with open_text(path) as file:
        return [line.rstrip("\n") for line in file]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_private(path, "".join(f"{line}\n" for line in lines))


class Keyring:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = Path(folder or default_folder())
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable(error) from None

    def _unusable(self, error: OSError) -> FeltError:
        return FeltError(f"Keys cannot be kept in {self.folder} ({error.strerror}); set FELT_KEYS.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with FileLock(self.folder / "keys.lock"):
                yield
        except OSError as error:
            raise self._unusable(error) from None

    def path(self, name: str, suffix: str) -> Path:
        """A hash names the file, since a player's name may hold anything that a path may not."""
        return self.folder / (hashlib.sha256(fold_name(name).encode()).hexdigest()[:32] + suffix)

    def shared_keys(self, name: str) -> list[str]:
        """Those that release one showed to every room, the one that a room took last coming first."""
        path = self.path(name, ".key")
        if not path.exists():
            return []
        key, _, *others = (line.strip() for line in [*read_lines(path), "", ""])
        if not key:
            raise FeltError(f"{path} should hold the key of {name}, but is empty; restore or delete it.")
        return [key, *filter(None, others)]

    def claim(self, name: str) -> BaseFileLock | None:
        """A held lock, or None if another process on this machine is playing under the name."""
        lock = FileLock(self.path(name, ".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def usual_name(self) -> str | None:
        lines = read_lines(self.folder / "name")
        return (lines[0].strip() or None) if lines else None

    def set_usual_name(self, name: str) -> None:
        write_private(self.folder / "name", f"{name}\n")

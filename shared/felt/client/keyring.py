"""This user's keys: one made up for each name, and any that came by a link from another device."""

import hashlib
import os
import secrets
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from felt.errors import FeltError
from felt.files import open_text, write_private
from felt.names import fold_name


class Keyring:
    def __init__(self, folder: Path | None = None) -> None:
        default = os.environ.get("FELT_KEYS") or user_data_path("felt", appauthor=False) / "keys"
        self.folder = Path(folder or default)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise FeltError(
                f"Keys cannot be kept in {self.folder} ({error.strerror}); set FELT_KEYS."
            ) from None

    def _path(self, name: str, suffix: str) -> Path:
        """A hash names the file, since a player's name may hold anything that a path may not."""
        return self.folder / (hashlib.sha256(fold_name(name).encode()).hexdigest()[:32] + suffix)

    def key(self, name: str) -> str:
        return self.keys(name)[0]

    def keys(self, name: str) -> list[str]:
        """The one that a room took last comes first."""
        path = self._path(name, ".key")
        with FileLock(self.folder / "keys.lock"):
            if not path.exists():
                write_private(path, f"{secrets.token_urlsafe(24)}\n{name}\n")
        with open_text(path) as file:
            key, _, *others = (line.strip() for line in [*file, "", ""])
        if not key:
            raise FeltError(f"{path} should hold the key of {name}, but is empty; restore or delete it.")
        return [key, *filter(None, others)]

    def prefer(self, name: str, key: str) -> None:
        """The others are kept, since the name may have its chips under them in other rooms."""
        path = self._path(name, ".key")
        known = self.keys(name) if path.exists() else []
        if known[:1] != [key]:
            lines = [key, name, *(other for other in known if other != key)]
            with FileLock(self.folder / "keys.lock"):
                write_private(path, "".join(f"{line}\n" for line in lines))

    def claim(self, name: str) -> BaseFileLock | None:
        """A held lock, or None if another process on this machine is playing under the name."""
        lock = FileLock(self._path(name, ".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def usual_name(self) -> str | None:
        path = self.folder / "name"
        if not path.exists():
            return None
        with open_text(path) as file:
            return file.readline().strip() or None

    def set_usual_name(self, name: str) -> None:
        write_private(self.folder / "name", f"{name}\n")

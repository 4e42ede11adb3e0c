"""The data folder: its lock, and what it remembers of its broker and its code."""

import asyncio
import hmac
import json
import secrets
from enum import StrEnum
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from felt.base.errors import BadInputError, FeltError
from felt.base.files import open_text, write_private
from felt.base.limits import FORMAT
from felt.base.names import clean_code
from felt.storage.redis.users import GROUPS, OWNER, READER, SERVICES

_CODE_FILE_CHARACTERS = 1024
_POLL_SECONDS = 0.03


class BrokerKind(StrEnum):
    REDIS = "redis"
    EMBEDDED = "embedded"


class BrokerNote(BaseModel, frozen=True):
    format: int = FORMAT
    broker: BrokerKind
    port: int = 0
    inode: int = 0  # of the folder whose broker had that port
    password: str = Field(default_factory=lambda: secrets.token_hex(24))
    reader_password: str = Field(default_factory=lambda: secrets.token_hex(24))

    @property
    def passwords(self) -> dict[str, str]:
        """By user. Those that are not stored come from the owner's, and tell nothing of it."""
        derived = {
            name: hmac.digest(self.password.encode(), name.encode(), "sha256").hex()
            for name in (GROUPS, *SERVICES)
        }
        return {OWNER: self.password, READER: self.reader_password, **derived}

    def url_of(self, user: str) -> str:
        return f"redis://{user}:{self.passwords[user]}@127.0.0.1:{self.port}"

    @property
    def url(self) -> str:
        return self.url_of(OWNER)

    @property
    def reader_url(self) -> str:
        return self.url_of(READER)


class DataFolder:
    """Whoever holds the lock runs the broker: a room, or a command that reads a stopped one."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.journal, self.redis, self.keys = (self.path / name for name in ("journal", "redis", "keys"))
        self.certificate, self.archive = self.path / "certificate.pem", self.path / "archive"
        self._note, self._running = self.path / "room.json", self.path / "running.json"
        self.code = self.path / "code"
        self._lock = FileLock(self.path / "lock")

    def try_lock(self) -> bool:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
            self._running.unlink(missing_ok=True)
        except Timeout:
            return False
        except OSError as error:
            raise FeltError(
                f"{self.path} cannot be the data folder ({error.strerror}); choose another with --data."
            ) from None
        return True

    async def wait_for_lock(self, seconds: float) -> bool:
        """A command that holds it is waited for, and a running room is not."""
        for _ in range(round(seconds / _POLL_SECONDS)):
            if (locked := self.try_lock()) or self.room_is_running:
                return locked
            await asyncio.sleep(_POLL_SECONDS)
        return False

    def unlock(self) -> None:
        self._running.unlink(missing_ok=True)
        self._lock.release()

    @property
    def room_is_running(self) -> bool:
        """Only to be trusted just after `try_lock` has failed."""
        return self._running.exists()

    def note_running(self, pids: dict[str, int]) -> None:
        write_private(self._running, json.dumps(pids) + "\n")

    def read_note(self) -> BrokerNote | None:
        if not self._note.is_file():
            # The passwords can be made anew, but the data must not be passed over.
            kinds = [(self.journal, BrokerKind.EMBEDDED), (self.redis, BrokerKind.REDIS)]
            return next((BrokerNote(broker=kind) for path, kind in kinds if path.exists()), None)
        try:
            note = BrokerNote.model_validate_json(self._note.read_bytes())
        except OSError as error:
            raise FeltError(f"{self._note} cannot be read ({error.strerror}).") from None
        except ValidationError:
            raise FeltError(
                f"{self._note} is damaged; delete it, and the room will write it again."
            ) from None
        if note.format > FORMAT:
            raise FeltError(f"{self.path} was made by a newer Felt (format {note.format}); upgrade Felt.")
        return note

    def settle_code(self, given: str | None) -> str | None:
        """The room's code: one that is given is remembered, "" forgets it, and None recalls it."""
        try:
            if given:
                write_private(self.code, given + "\n")
            elif given is not None:
                self.code.unlink(missing_ok=True)
            elif self.code.exists():
                return self._read_code()
        except OSError as error:
            raise FeltError(f"{self.code} cannot keep the room's code ({error.strerror}).") from None
        return given or None

    def _read_code(self) -> str:
        try:
            with open_text(self.code) as file:
                return clean_code(file.read(_CODE_FILE_CHARACTERS))
        except (BadInputError, ValueError):
            raise FeltError(
                f"The room's code cannot be read from {self.code}; "
                'give one with --code WORD, or open the room to all with --code "".'
            ) from None

    def write_note(self, note: BrokerNote) -> None:
        write_private(self._note, note.model_dump_json(indent=2) + "\n")

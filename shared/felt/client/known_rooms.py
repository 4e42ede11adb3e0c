"""The fingerprints of the rooms that this user has visited, as ssh keeps those of hosts."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock
from platformdirs import user_data_path

from felt.base.errors import BadInputError, FeltError
from felt.base.limits import DEFAULT_PORT
from felt.client.keyring import Keyring, default_folder, read_lines, write_lines

_LINE = re.compile(
    r"(?P<host>[^\s:]+)(?::(?P<port>\d{1,5}))?\s+(?:sha256:)?(?P<digest>(?:[0-9a-f]{2}:?){32})",
    re.ASCII | re.IGNORECASE,
)

_PLAIN = "plain "

Place = tuple[str, int]


class UntrustedRoomError(FeltError):
    """The room is not the one that was at its address before, or would be spoken to in plain."""


def place_of(host: str, port: int) -> Place:
    return host.strip().lower().removesuffix("."), port


def machine_named(host: str) -> str:
    name, _ = place_of(host, DEFAULT_PORT)
    return "127.0.0.1" if name == "localhost" else name


@dataclass(frozen=True)
class RoomId:
    """`identity` is what no room can choose: the fingerprint that DTLS has proven, or else the address."""

    identity: str
    address: str

    @classmethod
    def of(cls, place: Place, fingerprint: str | None) -> Self:
        address = f"{machine_named(place[0])}:{place[1]}"
        return cls(fingerprint or _PLAIN + address, address)

    @property
    def is_plain(self) -> bool:
        return self.identity.startswith(_PLAIN)


class KnownRooms:
    """A line for each room, `HOST:PORT FINGERPRINT`. People may add lines and comments of their own."""

    def __init__(self) -> None:
        self.path: Path = default_folder() / "known_rooms"
        self._sharers_path = self.path.with_name("shared_with")

    def fingerprint(self, place: Place) -> str | None:
        return next((known for _, at, known in self._read() if at == place), None)

    def pin(self, place: Place, fingerprint: str) -> bool:
        """Whether the room is new. Raises UntrustedRoomError if it is known by another fingerprint."""
        if (known := self.fingerprint(place)) is None:
            with self._lock():
                if (known := self.fingerprint(place)) is None:
                    self._write([*read_lines(self.path), f"{place[0]}:{place[1]} {fingerprint}"])
                    return True
        if known != fingerprint:
            raise UntrustedRoomError(
                f"The room at {place[0]} is not the one that was there before: its fingerprint was {known}, "
                f"and is now {fingerprint}. Someone may be posing as it, so your key was not sent. If its "
                f"host sees the new one in 'felt up', run 'felt forget {place[0]}' and join again."
            )
        return False

    def forget(self, host: str, port: int | None = None) -> list[Place]:
        """Without a port, all of the host's rooms. Returns those that were known."""
        with self._lock():
            lines = self._read()
            gone = [at for _, at, _ in lines if at and at == place_of(host, port or at[1])]
            if gone:
                self._write([line for line, at, _ in lines if at not in gone])
        return gone

    def places(self) -> list[Place]:
        return [at for _, at, _ in self._read() if at]

    def had_shared_keys(self, fingerprint: str) -> bool:
        """Whether release one visited the room, or it is the user's own. Such a room has them already."""
        if self.path.exists() and not self._sharers_path.exists():
            with suppress(OSError), self._lock():
                self._list_sharers()
        return fingerprint in (*_listed(self._sharers_path), *_listed(_own_rooms_path()))

    def _list_sharers(self) -> None:
        """Once, before any pin is added: those that are there by then are release one's."""
        if not self._sharers_path.exists():
            write_lines(self._sharers_path, [known for _, _, known in self._read() if known])

    def _lock(self) -> FileLock:
        return FileLock(Keyring(self.path.parent).folder / "known_rooms.lock")

    def _read(self) -> list[tuple[str, Place | None, str | None]]:
        try:
            return [_parsed(line, number) for number, line in enumerate(read_lines(self.path), 1)]
        except BadInputError as error:
            raise BadInputError(f"{self.path}: {error}") from None

    def _write(self, lines: list[str]) -> None:
        self._list_sharers()
        write_lines(self.path, lines)


def note_own(fingerprint: str) -> None:
    """Release one kept no pin for a room on this machine. One that this user runs can read all their keys."""
    path = _own_rooms_path()
    if fingerprint not in _listed(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            write_lines(path, [*_listed(path), fingerprint])


def _own_rooms_path() -> Path:
    """Not beside the keys, since one user may have several folders of those."""
    return user_data_path("felt", appauthor=False) / "own_rooms"


def _listed(path: Path) -> list[str]:
    return " ".join(read_lines(path)).split()


def _parsed(line: str, number: int) -> tuple[str, Place | None, str | None]:
    if not (text := line.partition("#")[0].strip().strip("\ufeff\x1a")):
        return line, None, None
    # To skip a damaged line would be to trust whoever answers next at its address.
    if not (match := _LINE.fullmatch(text)):
        raise BadInputError(f"Line {number} is not HOST:PORT and a fingerprint; mend it or delete it.")
    place = place_of(match["host"], int(match["port"] or DEFAULT_PORT))
    return line, place, "SHA256:" + match["digest"].replace(":", "").lower()

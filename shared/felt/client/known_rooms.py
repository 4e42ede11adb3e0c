"""The fingerprints of the rooms that this user has visited, as ssh keeps those of hosts."""

import re
from pathlib import Path

from filelock import FileLock

from felt.client.keyring import Keyring
from felt.errors import BadInputError, FeltError
from felt.files import open_text, write_private
from felt.limits import DEFAULT_PORT

_LINE = re.compile(
    r"(?P<host>[^\s:]+)(?::(?P<port>\d{1,5}))?\s+(?:sha256:)?(?P<digest>(?:[0-9a-f]{2}:?){32})",
    re.ASCII | re.IGNORECASE,
)

Place = tuple[str, int]


class UntrustedRoomError(FeltError):
    """The room is not the one that was at its address before, or would be spoken to in plain."""


def place_of(host: str, port: int) -> Place:
    return host.strip().lower().removesuffix("."), port


class KnownRooms:
    """A line for each room, `HOST:PORT FINGERPRINT`. People may add lines and comments of their own."""

    def __init__(self) -> None:
        self.path: Path = Keyring().folder / "known_rooms"

    def fingerprint(self, place: Place) -> str | None:
        return next((known for _, at, known in self._read() if at == place), None)

    def pin(self, place: Place, fingerprint: str) -> bool:
        """Whether the room is new. Raises UntrustedRoomError if it is known by another fingerprint."""
        if (known := self.fingerprint(place)) is None:
            with self._lock():
                if (known := self.fingerprint(place)) is None:
                    self._write(
                        [*(line for line, _, _ in self._read()), "{}:{} ".format(*place) + fingerprint]
                    )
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

    def _lock(self) -> FileLock:
        return FileLock(self.path.with_suffix(".lock"))

    def _read(self) -> list[tuple[str, Place | None, str | None]]:
        if not self.path.exists():
            return []
        try:
            with open_text(self.path) as file:
                return [_parsed(line.rstrip("\n"), number) for number, line in enumerate(file, 1)]
        except BadInputError as error:
            raise BadInputError(f"{self.path}: {error}") from None

    def _write(self, lines: list[str]) -> None:
        write_private(self.path, "".join(f"{line}\n" for line in lines))


def _parsed(line: str, number: int) -> tuple[str, Place | None, str | None]:
    if not (text := line.partition("#")[0].strip().strip("\ufeff\x1a")):
        return line, None, None
    # To skip a damaged line would be to trust whoever answers next at its address.
    if not (match := _LINE.fullmatch(text)):
        raise BadInputError(f"Line {number} is not HOST:PORT and a fingerprint; mend it or delete it.")
    place = place_of(match["host"], int(match["port"] or DEFAULT_PORT))
    return line, place, "SHA256:" + match["digest"].replace(":", "").lower()

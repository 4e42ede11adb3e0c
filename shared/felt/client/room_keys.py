"""A name's keys, one for each room, so that what one room is given opens no other."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from felt.base.errors import BadInputError, Code, RefusedError, shown
from felt.base.files import open_text, write_private
from felt.base.limits import DEFAULT_PORT
from felt.client.discovery import NoRoomError
from felt.client.keyring import Keyring
from felt.client.known_rooms import KnownRooms, RoomId, machine_named

OWN, SHARED = "own", "shared"
_EARLIER_KEYS_TRIED = 4  # well below the wrong keys that a room allows
_ROOMS_NOTED = 200  # of those whose key can be made again; throwaway rooms would add up


class _Note(BaseModel):
    address: str
    key: str = Field(min_length=1)


class _File(BaseModel):
    """`rooms` holds the key that each has taken, by the room's identity. The latest to be added is last."""

    name: str
    secret: str = Field(min_length=1)
    rooms: dict[str, _Note] = {}

    def derive(self, purpose: str) -> str:
        digest = hmac.digest(self.secret.encode(), purpose.encode(), "sha256")
        return urlsafe_b64encode(digest[:24]).decode()


@dataclass
class RoomKeys:
    """`linked` came in a link to the room that is being visited, and `use` is the person's `--use-key`.

    `holder` is the key that a browser made for the name. It stands for that browser, whose keys are kept
    apart from the terminal's, and it is that browser's shared key.
    """

    keyring: Keyring
    name: str
    linked: str | None = field(default=None, repr=False)
    use: str | None = None
    holder: str | None = field(default=None, repr=False)

    def to_try(self, room: RoomId) -> list[str]:
        """All that this room may be shown. It can have each of them by refusing the one before."""
        file = self._read()
        own, taken = file.derive(room.identity), self.taken_by(room)
        if self.use == OWN:
            return [own]
        if self.use:
            earlier = self._asked_for(self.use, file)
        elif not taken and (shared := self._shared()) and KnownRooms().had_shared_keys(room.identity):
            earlier = shared
        else:
            earlier = []
        keys = [self.linked, taken, own, *earlier[:_EARLIER_KEYS_TRIED]]
        return list(dict.fromkeys(filter(None, keys)))

    def taken_by(self, room: RoomId) -> str | None:
        note = self._read().rooms.get(room.identity)
        return note.key if note else None

    def keep(self, room: RoomId, key: str) -> None:
        """The room has taken this key. That settles which it is to be, and so spends `linked` and `use`."""
        note = _Note(address=room.address, key=key)
        if self._read().rooms.get(room.identity) != note:
            with self.keyring.locked():
                file = self._load()
                file.rooms.pop(room.identity, None)
                file.rooms[room.identity] = note
                derived = [each for each, its in file.rooms.items() if its.key == file.derive(each)]
                for identity in derived[:-_ROOMS_NOTED]:
                    del file.rooms[identity]
                self._save(file)
        self.linked = self.use = None

    def way_back(self, room: RoomId) -> str:
        """For a room that has refused every key: how to show it one that may be its own from before."""
        tried = self.to_try(room)
        likely = [
            note.address
            for identity, note in reversed(self._read().rooms.items())
            if note.key not in tried
            and (note.address == room.address or (room.is_plain and RoomId(identity, note.address).is_plain))
        ]
        ways = [f"--use-key {address}" for address in dict.fromkeys(likely)][:_EARLIER_KEYS_TRIED]
        if any(key not in tried for key in self._shared()[:_EARLIER_KEYS_TRIED]):
            ways.append(f"--use-key {SHARED}")
        if not ways:
            return ""
        return (
            f"Or, if you are sure that {self.name} has played in this very room from this machine, run "
            f"'felt play' once with {', or '.join(ways)}. That hands this room an earlier key."
        )

    def browser_pass(self) -> str:
        """What a browser on this machine shows to play with these keys. No room is given it."""
        return self._read().derive("browser")

    def is_passed_by(self, text: str) -> bool:
        return self._path.exists() and hmac.compare_digest(text.encode(), self.browser_pass().encode())

    def _shared(self) -> list[str]:
        return [self.holder] if self.holder else self.keyring.shared_keys(self.name)

    def _asked_for(self, where: str, file: _File) -> list[str]:
        if where == SHARED:
            keys = self._shared()
        else:
            host, _, port = where.strip().partition(":")
            address = f"{machine_named(host)}:{port or DEFAULT_PORT}"
            keys = [note.key for note in reversed(file.rooms.values()) if note.address == address]
        if not keys:
            addresses = list(dict.fromkeys(note.address for note in reversed(file.rooms.values())))
            choices = [*addresses[:10], *([SHARED] if self._shared() else []), OWN]
            raise BadInputError(
                f"{self.name} has no key for {shown(where)}; --use-key takes one of {', '.join(choices)}."
            )
        return keys

    @property
    def _path(self) -> Path:
        return self.keyring.path(f"{self.name}\n{self.holder}" if self.holder else self.name, ".rooms")

    def _read(self) -> _File:
        with self.keyring.locked():
            if not self._path.exists():
                self._save(_File(name=self.name, secret=secrets.token_urlsafe(32)))
            return self._load()

    def _load(self) -> _File:
        try:
            with open_text(self._path) as text:
                return _File.model_validate_json(text.read())
        except (BadInputError, ValidationError):
            # To start afresh would be to lose the name's chips in every room.
            raise BadInputError(
                f"{self._path} should hold the keys of {self.name}, but cannot be read; restore or delete it."
            ) from None

    def _save(self, file: _File) -> None:
        write_private(self._path, file.model_dump_json(indent=2) + "\n")


class KeyAttempts:
    """Shows a room its keys, one in each join, until it takes one."""

    def __init__(self, keys: RoomKeys) -> None:
        self._keys = keys
        self._room: RoomId | None = None
        self._left: list[str] = []  # the first is being tried

    def key_for(self, room: RoomId) -> str:
        """Each join has a handshake of its own, which another room may answer."""
        if self._room is None:
            self._room, self._left = room, self._keys.to_try(room)
        elif room != self._room:
            raise NoRoomError("The room has gone, and another has its port; join again.")
        return self._left[0]

    def taken(self) -> None:
        assert self._room is not None
        self._keys.keep(self._room, self._left[0])

    def refused(self, refusal: RefusedError) -> None:
        """Raises unless there is another key to try."""
        if refusal.code == Code.NOT_SEATED and self._room:  # the key was good, but there is no seat to resume
            self.taken()
        if refusal.code != Code.BAD_KEY or self._room is None:
            raise refusal
        del self._left[0]
        if not self._left:
            way_back = self._keys.way_back(self._room)
            message = f"{refusal.message} ({way_back})" if way_back else refusal.message
            raise RefusedError(refusal.code, message) from None

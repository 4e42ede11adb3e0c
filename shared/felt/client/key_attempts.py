"""Showing a room its keys, one in each join, until it takes one."""

from felt.base.errors import Code, RefusedError
from felt.client.discovery import NoRoomError
from felt.client.known_rooms import RoomId
from felt.client.room_keys import RoomKeys


class KeyAttempts:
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

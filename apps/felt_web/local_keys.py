"""The keys of a page that `felt play --gui` serves.

That page has one address whatever the room, so the key which a browser keeps for it goes to no room. It
only shows the gateway whose keys to use.
"""

from felt.base.names import fold_name
from felt.client.keyring import Keyring
from felt.client.room_keys import RoomKeys


class LocalKeys:
    """`own` are the keys of the name that `felt play` was started under."""

    def __init__(self, keyring: Keyring, own: RoomKeys | None, use_key: str | None) -> None:
        self._keyring, self._own, self._use_key = keyring, own, use_key

    def keys(self, name: str, shown: str) -> RoomKeys:
        is_own = self._own and fold_name(name) == fold_name(self._own.name)
        keys = self._own if self._own and is_own else RoomKeys(self._keyring, name, use=self._use_key)
        if keys.is_passed_by(shown):
            return keys
        return RoomKeys(self._keyring, name, use=self._use_key, holder=shown)

"""The link that carries a player to another device: a room's key, and an address that is good there."""

from contextlib import suppress
from dataclasses import replace

from felt.base.errors import Code, RefusedError
from felt.client.discovery import FoundRoom, NoRoomError, find_rooms, lan_address
from felt.client.player import join, session_of
from felt.client.room_keys import RoomKeys
from felt.client.room_links import RoomLink
from felt.client.session import Session
from felt.protocol.requests import Watch

_ASK_SECONDS = 5
_OWN_ADDRESS_SECONDS = 0.5  # a room on this machine answers at once, or never


def is_local(host: str) -> bool:
    """Whether the address is good on its own machine alone."""
    return host == "localhost" or host.startswith("127.")


async def key_at(room: FoundRoom, host: str | None, keys: RoomKeys, code: str | None, encrypt: bool) -> str:
    """The key that this room takes. `host` is the room's name as it was given."""
    session = Session(Watch(table=""), room, host, encrypt)
    with suppress(RefusedError):  # there is no such table, but the handshake shows which room this is
        async with session.open(_ASK_SECONDS):
            pass
    if (room_id := session.transport.room_id) is None:
        raise session.transport.why_silent()
    if keys.taken_by(room_id) is None:  # only then, since resuming takes a seat from whoever holds it
        try:
            async with join(
                keys.name, key=keys, resume=True, code=code, encrypt=encrypt, host=host, port=room.port
            ) as player:
                session_of(player).keep_seat()
        except RefusedError as refusal:
            if refusal.code != Code.NOT_SEATED:
                raise
    if (key := keys.taken_by(room_id)) is None:
        raise NoRoomError("The room has gone, and another has its port; try again.")
    return key


async def link_to(
    room: FoundRoom, name: str, key: str, code: str | None, advertise: str | None = None
) -> RoomLink:
    link = RoomLink(room.host, room.web_port, room.port, code if room.locked else None, name, key)
    if advertise:
        return replace(link, host=advertise)
    if is_local(room.host) and (own := lan_address()):
        # Only the room can say whether it listens there: systems differ in which sockets may share a port.
        with suppress(NoRoomError):
            await find_rooms(host=own, port=room.port, timeout=_OWN_ADDRESS_SECONDS)
            return replace(link, host=own)
    return link

"""Handing a link to another device: the key that goes into it, and its QR code."""

from contextlib import suppress

import segno

from felt.base.errors import Code, RefusedError
from felt.client.discovery import FoundRoom, NoRoomError
from felt.client.joining import join
from felt.client.links import RoomLink, is_local, link_to, link_to_table, read_link
from felt.client.player import session_of
from felt.client.room_keys import RoomKeys
from felt.client.session import Session
from felt.protocol.requests import Watch

__all__ = ["RoomLink", "is_local", "key_at", "link_to", "link_to_table", "qr_code", "qr_lines", "read_link"]

_ASK_SECONDS = 5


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


def qr_code(link: str) -> list[list[bool]]:
    """Rows of modules, true where dark, with a light border."""
    return [list(map(bool, row)) for row in segno.make_qr(link, error="l").matrix_iter(border=2)]


def qr_lines(link: str) -> list[str]:
    """Two rows to a line. The blocks are the light modules, so it reads on a dark background."""
    rows = qr_code(link)
    rows.append([True] * len(rows))
    return [
        "".join("█▀▄ "[2 * top + bottom] for top, bottom in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]

"""Links to show: one to continue on another device, and one that brings friends to a table."""

from dataclasses import dataclass
from typing import Self

from felt.client.links import link_to_table
from felt.client.room_keys import RoomKeys
from felt.client.room_links import is_local, key_at, link_to, qr_lines
from felt_terminal.arrival import Venue

QR_STYLE = "#ffffff on #000000"
_ONLY_HERE = (
    "This link works on this machine only. If others can reach the room, set advertise to its address."
)


@dataclass(frozen=True)
class DeviceLink:
    """There is no `qr` where the room has no page for a phone to open."""

    link: str
    qr: list[str]
    advice: list[str]
    heading: str = "Continue on another device"

    @classmethod
    async def to_table(cls, table: str, venue: Venue) -> Self:
        """It holds the room's code, but nobody's name or key."""
        room = await venue.find()
        link = await link_to_table(room, table, venue.code, venue.address_for_others(room))
        how = "Friends open this link in a browser, or run" if link.web_port else "Friends run"
        advice = [f"{how}: felt play 'LINK'", *([_ONLY_HERE] if is_local(link.host) else [])]
        return cls(str(link), qr_lines(str(link)) if link.web_port else [], advice, "Share this table")

    @classmethod
    async def of(cls, keys: RoomKeys, venue: Venue) -> Self:
        room = await venue.find()
        key = await key_at(room, venue.host, keys, venue.code, venue.encrypt)
        link = await link_to(room, keys.name, key, venue.code, venue.address_for_others(room))
        how = (
            "On the other device, scan this or open the link; or"
            if link.web_port
            else "This room has no page, so"
        )
        advice = [
            f"{how} in a terminal there, run: felt play 'LINK'",
            "Stay seated here, and your seat and your hand go with you.",
            *([_ONLY_HERE] if is_local(link.host) else []),
            "Whoever has this link has your chips, so keep it to yourself.",
        ]
        return cls(str(link), qr_lines(str(link)) if link.web_port else [], advice)

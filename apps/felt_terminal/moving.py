"""Continuing on another device."""

from dataclasses import dataclass
from typing import Self

from felt.client.keyring import Keyring
from felt.client.room_links import link_to, qr_lines
from felt.scene.notices import LINK_WARNING
from felt_terminal.arrival import Venue

QR_STYLE = "#ffffff on #000000"


@dataclass(frozen=True)
class Ticket:
    """There is no `qr` where the room has no page for a phone to open."""

    link: str
    qr: list[str]
    advice: list[str]

    @classmethod
    async def of(cls, name: str, key: str | None, venue: Venue, keyring: Keyring) -> Self:
        link = link_to(await venue.find(), name, key or keyring.key(name), venue.code)
        how = (
            "On the other device, scan this or open the link; or"
            if link.web_port
            else "This room has no page, so"
        )
        advice = [
            f"{how} in a terminal there, run: felt play 'LINK'",
            "Stay seated here, and your seat and your hand go with you.",
            *["This room listens on this machine only."] * link.host.startswith("127."),
            LINK_WARNING,
        ]
        return cls(str(link), qr_lines(str(link)) if link.web_port else [], advice)

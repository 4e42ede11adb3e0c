"""What `felt up` tells its host."""

import io

import segno

from felt.client.discovery import lan_address
from felt.limits import DEFAULT_PORT
from felt.streams.redis_store import RedisStore
from felt_cli.settings import Settings
from felt_house import Room
from felt_house.folder import BrokerKind


def invitation(room: Room, settings: Settings) -> list[str]:
    flags = "" if settings.bind in ("0.0.0.0", "127.0.0.1") else f" --host {room.host}"
    flags += "" if room.port == DEFAULT_PORT else f" --port {room.port}"
    where = (
        "on this machine"
        if room.host.startswith("127.") and settings.bind != "0.0.0.0"
        else "here or on your network"
    )
    if room._note is None:
        store = f"Redis at {RedisStore(room.redis_url).place}"
    else:
        broker = "a private Redis" if room._note.broker is BrokerKind.REDIS else "the embedded broker"
        store = f"{settings.folder}, by {broker}"
    return [
        f"Felt is ready on UDP port {room.port}.",
        *_page(room, settings),
        f"  In a terminal, {where}:  felt play{flags}   (from a clone: scripts/run play{flags})",
        f"  Chips and rounds are kept in {store}.",
        *(f"  {reason}" for reason in set(room._menu.off.values())),
        "  Ctrl-C stops the room.",
    ]


def _page(room: Room, settings: Settings) -> list[str]:
    if not room.web_url:
        return []
    address = settings.advertise or (lan_address() if settings.bind == "0.0.0.0" else None) or room.host
    url, code = room.web_url.replace(room.host, address, 1), io.StringIO()
    if not address.startswith("127."):
        segno.make_qr(url, error="l").terminal(code, compact=True, border=2)
    return [f"  In a browser:  {url}", *(f"  {line}" for line in code.getvalue().splitlines())]

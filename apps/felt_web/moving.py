"""The link to another device."""

from dataclasses import replace
from urllib.parse import SplitResult, urlsplit

from felt.base.errors import BadInputError, shown
from felt.client import FeltError
from felt.client.device_link import is_local, key_at, link_to
from felt.client.discovery import lan_address
from felt.client.room_links import RoomLink, qr_code, read_link
from felt.client.session import OUT_OF_REACH
from felt_web.house import House
from felt_web.visitor import Message, Visitor


async def link(visitor: Visitor, first: Message, origin: str, house: House) -> None:
    if (room := house.room) is None:
        raise FeltError(OUT_OF_REACH)
    page, key = urlsplit(origin), house.key_of(first)
    if isinstance(key, str):
        address = _typed(first.address) if first.address else _known_address(page, house)
        if address is None and (house.advertise or not is_local(visitor.address)):
            # The host advertises localhost, or the browser says localhost and comes from elsewhere, as
            # through a container's published port. Others can then reach no address that the gateway sees.
            visitor.show(lambda: {"show": "address"})
            return
        found = await link_to(room, first.name, key, first.code, address)
        if address is None and (is_local(found.host) or not found.web_port) and not is_local(house.bind):
            address = lan_address() if house.bind == "0.0.0.0" else house.bind
        if address is None and is_local(found.host):
            address = page.hostname
    else:  # this page is served on loopback, so the link is to the room itself
        key = await key_at(room, house.host, key, first.code, house.encrypt)
        found, address = await link_to(room, first.name, key, first.code, house.advertise), None
    url = _to_this_page(replace(found, host=address), page) if address else str(found)
    has_page = bool(address or found.web_port)
    state = {
        "show": "link",
        "link": url,
        "qr": ["".join("01"[dark] for dark in row) for row in qr_code(url)] if has_page else None,
        "only_here": is_local(address or found.host),
    }
    visitor.show(lambda: state)


def _known_address(page: SplitResult, house: House) -> str | None:
    """The host's choice, or else the one by which this browser came, if others can use it."""
    return next((host for host in (house.advertise, page.hostname) if host and not is_local(host)), None)


def _typed(address: str) -> str:
    try:
        return read_link(address if "://" in address else f"http://{address}").host
    except BadInputError:
        raise BadInputError(f"{shown(address)} is no address, such as 192.168.1.5.") from None


def _to_this_page(link: RoomLink, page: SplitResult) -> str:
    """The browser's scheme and port stand, since a proxy or a published port may lie before the gateway's."""
    host = f"[{link.host}]" if ":" in link.host else link.host
    port = f":{page.port}" if page.port else ""
    return f"{page.scheme}://{host}{port}/{link.fragment}"

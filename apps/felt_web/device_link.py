"""Links that work on other devices: one that takes a player there, and an invitation to a table."""

from dataclasses import replace
from urllib.parse import SplitResult, quote, urlsplit

from felt.base.errors import BadInputError, shown
from felt.client import FeltError
from felt.client.discovery import lan_address
from felt.client.links import link_to_table
from felt.client.room_links import RoomLink, is_local, key_at, link_to, qr_code, read_link
from felt.client.session import OUT_OF_REACH
from felt_web.room_client import RoomClient
from felt_web.visitor import Message, Visitor


async def show_link(visitor: Visitor, first: Message, origin: str, room: RoomClient) -> None:
    if (found := room.found) is None:
        raise FeltError(OUT_OF_REACH)
    page, key = urlsplit(origin), room.key_of(first)
    if first.table and room.serves_one_machine:
        link, address = await link_to_table(found, first.table, first.code, room.advertise), None
    elif isinstance(key, str):
        address = _typed(first.address) if first.address else _known_address(page, room)
        if address is None and (room.advertise or not is_local(visitor.address)):
            # The host advertises localhost, or the browser says localhost and comes from elsewhere, as
            # through a container's published port. Others can then reach no address that the gateway sees.
            visitor.show(lambda: {"show": "address"})
            return
        link = replace(await link_to(found, first.name, key, first.code, address), table=first.table)
        if address is None and (is_local(link.host) or not link.web_port) and not is_local(room.bind):
            address = lan_address() if room.bind == "0.0.0.0" else room.bind
        if address is None and is_local(link.host):
            address = page.hostname
    else:  # this page is served on loopback, so the link is to the room itself
        key = await key_at(found, room.host, key, first.code, room.encrypt)
        link, address = await link_to(found, first.name, key, first.code, room.advertise), None
    url = _to_this_page(replace(link, host=address), page) if address else str(link)
    has_page = bool(address or link.web_port)
    state = {
        "show": "link",
        "link": url,
        "qr": ["".join("01"[dark] for dark in row) for row in qr_code(url)] if has_page else None,
        "only_here": is_local(address or link.host),
    }
    visitor.show(lambda: state)


def _known_address(page: SplitResult, room: RoomClient) -> str | None:
    """The host's choice, or else the one by which this browser came, if others can use it."""
    return next((host for host in (room.advertise, page.hostname) if host and not is_local(host)), None)


def _typed(address: str) -> str:
    try:
        return read_link(address if "://" in address else f"http://{address}").host
    except BadInputError:
        raise BadInputError(f"{shown(address)} is no address, such as 192.168.1.5.") from None


def _to_this_page(link: RoomLink, page: SplitResult) -> str:
    """The browser's scheme and port stand, since a proxy or a published port may lie before the gateway's."""
    host = f"[{link.host}]" if ":" in link.host else link.host
    port = f":{page.port}" if page.port else ""
    path = f"table/{quote(link.table)}" if link.table else ""
    return f"{page.scheme}://{host}{port}/{path}{link.fragment}"

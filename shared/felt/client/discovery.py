"""Finding rooms, and choosing among their offers."""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from ipaddress import IPv4Interface
from typing import Literal

import ifaddr
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from felt.base.errors import FeltError, shown
from felt.base.limits import DEFAULT_PORT
from felt.client.udp_socket import open_udp_socket
from felt.engine.interface.rules import Rules
from felt.engine.registry import AnyRules
from felt.protocol.connection import PAD, read_reply
from felt.protocol.cookies import Address
from felt.protocol.replies import Listing, Offer
from felt.protocol.requests import Browse, Discover, Opening

UNREADABLE_ANSWER = "The room's answer cannot be read; is it a newer Felt than this?"

_HERE = "127.0.0.1"
_HERE_SECONDS = 0.4
_GATHER_SECONDS = 0.4  # after a first answer to a broadcast, for the other rooms'
_RESEND_SECONDS = 0.15
_MAX_PAGES = 10_000

_Ask = Callable[[Sequence[str], Opening, float], Awaitable[dict[Address, Offer]]]


class NoRoomError(FeltError):
    """No room answered."""


@dataclass(frozen=True)
class FoundRoom:
    """`tables` is as many as fit one offer, free ones first.

    A `locked` room asks for its code, `web_port` is that of its page, and `dtls` says that it can encrypt.
    """

    host: str
    port: int
    tables: tuple[Listing, ...]
    default_rules: str | None
    locked: bool = False
    web_port: int | None = None
    dtls: bool = False


async def find_rooms(
    *, host: str | None = None, port: int = DEFAULT_PORT, rules: str | None = None, timeout: float = 3
) -> list[FoundRoom]:
    """The room on this machine, or else all that answer a broadcast; the best to sit in first.

    `host` names a server, or a broadcast address, instead. Raises NoRoomError rather than return no room.
    """
    request = Discover(xid=secrets.token_hex(8), rules=rules, pad=PAD, follows=True)
    async with _inquiry(port) as ask:
        if host is not None:
            offers = await ask([await _resolve(host)], request, timeout)
        else:
            offers = await ask([_HERE], request, _HERE_SECONDS)
            offers = offers or await ask([_HERE, *_broadcast_addresses()], request, timeout)
        # A room whose dealer is still starting has nothing to offer yet.
        now = asyncio.get_running_loop().time
        last_try = now() + timeout - _RESEND_SECONDS
        while offers and not any(o.default or o.tables for o in offers.values()) and now() <= last_try:
            await asyncio.sleep(_RESEND_SECONDS)
            offers |= await ask([address for address, _ in offers], request, _RESEND_SECONDS)
    if not offers:
        where = f"at {host}" if host else "on this machine or its network"
        remedy = "check --host and --port" if host else "name its machine with --host"
        raise NoRoomError(
            f"No room answered {where} on UDP port {port}; start one with 'felt up', or {remedy}."
        )
    rooms = [
        FoundRoom(*address, offer.tables, offer.default, offer.locked, offer.web_port, offer.dtls)
        for address, offer in offers.items()
    ]
    return sorted(rooms, key=lambda room: _appeal(room, rules), reverse=True)


def _appeal(room: FoundRoom, rules: str | None) -> tuple[bool, int, bool, bool]:
    """A free seat counts most, and then people to play with."""
    tables = [
        table for table in room.tables if table.rules == (rules or room.default_rules) and not table.opener
    ]
    free = [table for table in tables if table.free]
    company = max((table.seats - table.free - table.bots for table in free), default=0)
    return bool(free), company, any(table.bots for table in tables), bool(tables)


async def all_tables(room: FoundRoom, timeout: float = 3) -> list[Listing]:
    pages = await pages_of(room, "tables", timeout)
    return list({table.table: table for page in pages for table in page.tables}.values())


async def all_rules(room: FoundRoom, timeout: float = 3) -> dict[str, Rules]:
    read = TypeAdapter[Rules](AnyRules).validate_python
    pages = await pages_of(room, "rules", timeout)
    try:
        return {str(fields.get("name")): read(fields) for page in pages for fields in page.rules}
    except ValidationError:
        raise FeltError(UNREADABLE_ANSWER) from None


async def pages_of(
    room: FoundRoom, op: Literal["tables", "rules", "tournaments"], timeout: float
) -> list[Offer]:
    async with _inquiry(room.port) as ask:

        async def answer(request: Opening) -> Offer:
            for offer in (await ask([room.host], request, timeout)).values():
                return offer
            raise NoRoomError(f"The room at {room.host} stopped answering.")

        cookie, pages = (await answer(Discover(xid=secrets.token_hex(8), pad=PAD))).cookie, list[Offer]()
        while len(pages) < (min(pages[-1].pages, _MAX_PAGES) if pages else 1):
            request = Browse(op=op, xid=secrets.token_hex(8), cookie=cookie, page=len(pages), follows=True)
            pages.append(await answer(request))
        return pages


@asynccontextmanager
async def _inquiry(port: int) -> AsyncIterator[_Ask]:
    """One socket, on which to send a request to some hosts until they answer."""
    arrivals: asyncio.Queue[tuple[bytes, Address]] = asyncio.Queue()
    now = asyncio.get_running_loop().time

    async def ask(hosts: Sequence[str], request: Opening, seconds: float) -> dict[Address, Offer]:
        offers: dict[Address, Offer] = {}
        deadline = now() + seconds
        while now() < deadline:
            for host in hosts:
                send(to_json(request, exclude_none=True), (host, port))
            with suppress(TimeoutError):
                async with asyncio.timeout(_RESEND_SECONDS):
                    while True:
                        data, sender = await arrivals.get()
                        if not (offer := _offer(data, request)):
                            continue
                        if sender[0] in hosts:
                            return {sender: offer}
                        offers[sender], deadline = offer, min(deadline, now() + _GATHER_SECONDS)
        return offers

    async with open_udp_socket(lambda data, sender: arrivals.put_nowait((data, sender))) as send:
        yield ask


def _offer(data: bytes, request: Opening) -> Offer | None:
    message = read_reply(data)
    if message.get("xid") == request.xid and message.get("op") in ("offer", "tables", "rules", "tournaments"):
        with suppress(ValidationError):
            return Offer.model_validate(message)
    return None


async def _resolve(host: str) -> str:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, family=socket.AF_INET)
    except (OSError, ValueError):
        raise NoRoomError(f"{shown(host)} has no IPv4 address; check --host, which takes no port.") from None
    return str(found[0][4][0])


def _broadcast_addresses() -> list[str]:
    """Each network's own, because 255.255.255.255 leaves by one interface, or by none without a gateway."""
    networks = [interface.network for interface in _interfaces()]
    own = {str(network.broadcast_address) for network in networks if network.prefixlen < 31}
    return [*sorted(own), "255.255.255.255"]


def is_broadcast(host: str) -> bool:
    return host in _broadcast_addresses()


def lan_address() -> str | None:
    """This machine's likeliest address for others: a home network's before Docker's or a VPN's."""
    own = [str(i.ip) for i in _interfaces() if not (i.ip.is_loopback or i.ip.is_link_local)]
    return min(
        own, key=lambda ip: (not ip.startswith("192.168."), ip.startswith(("172.", "100."))), default=None
    )


def _interfaces() -> list[IPv4Interface]:
    addresses = (address for adapter in ifaddr.get_adapters() for address in adapter.ips if address.is_IPv4)
    return [IPv4Interface((address.ip, address.network_prefix)) for address in addresses]

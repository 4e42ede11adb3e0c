"""The addresses that are exempt from the limits by address."""

import asyncio
import re
import socket
from ipaddress import IPv4Network

import structlog

from felt.base.errors import BadInputError, shown

_HOST_NAME = re.compile(r"(?:\w[\w-]{0,62}\.)*[a-z_][\w-]{0,62}\.?", re.ASCII | re.IGNORECASE)
_RESOLVE_SECONDS = 30
_RETRY_SECONDS = 3
_MOST_REMEMBERED = 10_000

log = structlog.get_logger()


class Trust(dict[str, bool]):
    """`trust[host]` says whether an address is trusted. It is a cache, since every datagram asks."""

    def __init__(self, trusted: str) -> None:
        self._networks: list[tuple[int, int]] = []
        self._named: dict[str, set[str] | None] = {}
        for word in trusted.replace(",", " ").split():
            if _HOST_NAME.fullmatch(word):
                self._named[word] = None
                continue
            try:
                network = IPv4Network(word, strict=False)
            except ValueError:
                raise BadInputError(
                    f"trusted: {shown(word)} is not an IPv4 address, a network such as "
                    "192.168.1.0/24, or a host name."
                ) from None
            self._networks.append((int(network.network_address), int(network.netmask)))

    def __missing__(self, host: str) -> bool:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        number = int.from_bytes(socket.inet_aton(host))
        self[host] = any(number & mask == network for network, mask in self._networks) or any(
            host in hosts for hosts in self._named.values() if hosts
        )
        return self[host]

    async def follow_names(self) -> None:
        """A container may start after the edge, and gets another address when it is made again."""
        while self._named:
            await self.resolve()
            await asyncio.sleep(_RESOLVE_SECONDS if all(self._named.values()) else _RETRY_SECONDS)

    async def resolve(self) -> None:
        for name, before in self._named.items():
            try:
                found = await asyncio.get_running_loop().getaddrinfo(name, None, family=socket.AF_INET)
            except OSError:
                found = []
            hosts = {str(entry[4][0]) for entry in found}
            if hosts != before:
                self._named[name] = hosts
                self.clear()
                if not hosts:
                    log.warning("a trusted host name has no IPv4 address; it will be tried again", name=name)

"""A client's UDP socket."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from felt.protocol.cookies import Address

Send = Callable[[bytes, Address], None]


class _Listener(asyncio.DatagramProtocol):
    def __init__(self, receive: Send) -> None:
        self._receive = receive

    def datagram_received(self, data: bytes, addr: Address) -> None:
        self._receive(data, addr)


@asynccontextmanager
async def open_udp_socket(receive: Send) -> AsyncIterator[Send]:
    """A socket on any free port. It is not connected, so it outlives a change of this machine's address."""
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    udp.bind(("", 0))
    udp.setblocking(False)

    def send(data: bytes, address: Address) -> None:
        with suppress(OSError):  # a network that is down is loss like any other
            udp.sendto(data, address)

    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: _Listener(receive), sock=udp
    )
    try:
        yield send
    finally:
        transport.close()

"""The edge's UDP socket."""

import asyncio
import errno
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from random import SystemRandom

import structlog

from felt.errors import FeltError
from felt.limits import MAX_DATAGRAM_BYTES, MAX_PAGE
from felt.protocol.door import Door
from felt.streams.store import Store
from felt_edge.relay import Relay
from felt_edge.sessions import Peer

_IP_PKTINFO = 8  # Linux's; Python 3.11 lacks the constant
_RECEIVE_BUFFER_BYTES = 4 << 20

log = structlog.get_logger()


class Port:
    """On Linux a reply leaves from the address that its request was sent to; elsewhere the system chooses."""

    def __init__(self, bind: str, port: int, *, packet_info: bool = sys.platform == "linux") -> None:
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._packet_info = packet_info
        try:
            self.socket.bind((bind, port))
        except (OSError, UnicodeError) as error:
            self.socket.close()
            raise FeltError(_why_not(error, bind, port)) from None
        self.socket.setblocking(False)
        with suppress(OSError):
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER_BYTES)
        if packet_info:
            self.socket.setsockopt(socket.IPPROTO_IP, _IP_PKTINFO, 1)

    def drain(self) -> Iterator[tuple[bytes, Peer]]:
        """What has arrived, up to a batch. One byte past the limit is read, to tell an oversized datagram."""
        for _ in range(MAX_PAGE):
            try:
                if self._packet_info:
                    data, extras, _, address = self.socket.recvmsg(MAX_DATAGRAM_BYTES + 1, 64)
                    yield data, Peer(address, extras[0][2][4:8] if extras else None)
                else:
                    data, address = self.socket.recvfrom(MAX_DATAGRAM_BYTES + 1)
                    yield data, Peer(address)
            except BlockingIOError:
                return
            except OSError:
                continue  # Windows reports here an oversized datagram, or an earlier send to a closed port

    def send(self, data: bytes, peer: Peer) -> None:
        with suppress(OSError):  # to the client this is loss, which it repairs
            if peer.local:
                source = (socket.IPPROTO_IP, _IP_PKTINFO, bytes(4) + peer.local + bytes(4))
                self.socket.sendmsg([data], [source], 0, peer.address)
            else:
                self.socket.sendto(data, peer.address)


def _why_not(error: Exception, bind: str, port: int) -> str:
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            return f"UDP port {port} is in use, perhaps by another room; stop that, or use another --port."
        case errno.EACCES:
            return f"This user may not open UDP port {port}; choose another with --port."
    return f"{bind} is not an IPv4 address of this machine; give one with --bind, or 0.0.0.0 for all."


async def serve_port(store: Store, port: Port, door: Door) -> None:
    loop, relay = asyncio.get_running_loop(), Relay(store, port.send, SystemRandom(), door)
    with port.socket:
        loop.add_reader(port.socket, lambda: relay.receive(port.drain()))
        log.info("listening", address="{}:{}".format(*port.socket.getsockname()))
        try:
            await relay.run()
        finally:
            loop.remove_reader(port.socket)

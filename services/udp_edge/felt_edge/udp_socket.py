"""The edge's UDP socket."""

import asyncio
import errno
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from math import inf
from pathlib import Path
from random import SystemRandom

import structlog

from felt.base.errors import FeltError
from felt.base.limits import MAX_PAGE
from felt.base.runtime import in_background
from felt.protocol.access import Access
from felt.storage.store import Store
from felt_edge import certificate
from felt_edge.datagram_filter import DatagramFilter
from felt_edge.relay import Relay
from felt_edge.sessions import Peer
from felt_edge.trust import Trust

_IP_PKTINFO = 8  # Linux's; Python 3.11 lacks the constant
_RECEIVE_BUFFER_BYTES = 4 << 20
_READ_BYTES = 1500  # other programs' DTLS handshakes fill an Ethernet frame
_EXPIRE_SECONDS = 5

log = structlog.get_logger()


class UdpSocket:
    """On Linux a reply leaves from the address that its request was sent to; elsewhere the system chooses."""

    def __init__(
        self, bind: str, port: int, *, fd: int | None = None, packet_info: bool = sys.platform == "linux"
    ) -> None:
        """`fd` is a socket that is bound already."""
        self.socket = _bound(bind, port) if fd is None else socket.socket(fileno=fd)
        self._packet_info = packet_info
        self.socket.setblocking(False)
        with suppress(OSError):
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER_BYTES)
        if packet_info:
            self.socket.setsockopt(socket.IPPROTO_IP, _IP_PKTINFO, 1)

    def drain(self, trusted: Mapping[str, bool]) -> list[tuple[bytes, Peer]]:
        """What has arrived, up to a batch. An oversized datagram is cut short, but is still oversized."""
        batch: list[tuple[bytes, Peer]] = []
        for _ in range(MAX_PAGE):
            try:
                if self._packet_info:
                    data, extras, _, address = self.socket.recvmsg(_READ_BYTES, 64)
                    local = extras[0][2][4:8] if extras else None
                else:
                    (data, address), local = self.socket.recvfrom(_READ_BYTES), None
            except BlockingIOError:
                break
            except OSError:
                continue  # Windows reports here an oversized datagram, or an earlier send to a closed port
            batch.append((data, Peer(address, local, False, False, trusted[address[0]])))
        return batch

    def send(self, data: bytes, peer: Peer) -> None:
        try:
            if peer.local:
                self.socket.sendmsg((data,), _sent_from(peer.local), 0, peer.address)
            else:
                self.socket.sendto(data, peer.address)
        except OSError:
            pass  # to the client this is loss, which it repairs


@lru_cache(64)
def _sent_from(local: bytes) -> list[tuple[int, int, bytes]]:
    return [(socket.IPPROTO_IP, _IP_PKTINFO, bytes(4) + local + bytes(4))]


def _bound(bind: str, port: int) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp.bind((bind, port))
    except (OSError, UnicodeError) as error:
        udp.close()
        raise FeltError(_why_not(error, bind, port)) from None
    return udp


def _why_not(error: Exception, bind: str, port: int) -> str:
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            return f"UDP port {port} is in use, perhaps by another room; stop that, or use another --port."
        case errno.EACCES:
            return f"This user may not open UDP port {port}; choose another with --port."
    return f"{bind} is not an IPv4 address of this machine; give one with --bind, or 0.0.0.0 for all."


async def serve_socket(store: Store, udp: UdpSocket, access: Access, archive: Path | None = None) -> None:
    with udp.socket:
        loop, trust = asyncio.get_running_loop(), Trust(access.trusted)
        pem = certificate.open_pem(Path(access.certificate)) if access.certificate else certificate.make_pem()
        # Offers say `dtls` only if a certificate is named.
        access = access.model_copy(update={"certificate": access.certificate or "(in memory)"})
        chance = SystemRandom()
        datagrams = DatagramFilter(pem, access, udp.send, lambda token, by: relay.knows(token, by), chance)
        relay: Relay = Relay(store, datagrams.send, chance, access, archive)
        loop.add_reader(udp.socket, lambda: relay.receive(datagrams.admit(udp.drain(trust), relay.now())))
        address = "{}:{}".format(*udp.socket.getsockname())
        log.info("listening", address=address, fingerprint=certificate.fingerprint_in(pem))

        async def keep_expiring() -> None:
            while True:
                await asyncio.sleep(_EXPIRE_SECONDS)
                datagrams.expire(relay.now())

        try:
            async with in_background(trust.follow_names(), keep_expiring()):
                await relay.run()
        finally:
            loop.remove_reader(udp.socket)
            datagrams.expire(inf)

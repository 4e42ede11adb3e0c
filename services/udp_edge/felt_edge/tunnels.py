"""The edge's end of DTLS: cookies, handshakes and open connections, each within its limit."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from random import Random

from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from OpenSSL import SSL

from felt.base import metrics
from felt.base.limits import MAX_AMPLIFICATION, TOKEN_SECONDS
from felt.protocol.access import Limits
from felt.protocol.allowance import Allowance
from felt.protocol.cookies import Address, Cookies
from felt.protocol.dtls import BrokenError, Channel, new_context
from felt.protocol.dtls_headers import ALERT, APPLICATION_DATA, HANDSHAKE, hello_random, is_sealed
from felt_edge.sessions import Peer

_HANDSHAKE_SECONDS = 20
_GRACE_SECONDS = 1  # for which a handshake keeps its place when others are waiting
_IDLE_SECONDS = 2 * TOKEN_SECONDS
_HANDSHAKE_DATAGRAMS = 40  # OpenSSL keeps records that come early, so their number must have a bound
_FIRST_NUMBER = 1 << 16  # above every UDP port


@dataclass(eq=False)
class _Tunnel:
    """`inside` has the connection's number for a port, so that cookies, tokens and pushes belong to it alone.

    Otherwise whoever could take over a player's address might shake hands from it, and be sent their cards.
    """

    channel: Channel
    random: bytes
    outside: Peer
    inside: Peer
    heard_at: float
    datagrams_left: int = _HANDSHAKE_DATAGRAMS


class Tunnels:
    def __init__(self, pem: str, limits: Limits, transmit: Callable[[bytes, Peer], None], chance: Random):
        self._limits, self._transmit = limits, transmit
        self._cookies, self._now = Cookies(chance.randbytes(32)), 0.0
        self._context = self._server_context(pem.encode())
        self._listener = Channel(self._context)
        self._starts = Allowance(limits.joins_per_minute, 60)
        self._numbers = count(_FIRST_NUMBER)
        self._shaking: dict[Address, _Tunnel] = {}  # oldest first
        self._open: dict[Address, _Tunnel] = {}
        self._by_inside: dict[Address, _Tunnel] = {}
        self._held = Counter[str]()  # open connections, for each address that is not trusted

    def _server_context(self, pem: bytes) -> SSL.Context:
        def issue(ssl: SSL.Connection) -> bytes:
            return self._cookies.issue(ssl.get_app_data(), self._now).encode()

        def proves(ssl: SSL.Connection, cookie: bytes) -> bool:
            return self._cookies.proves(cookie.decode("latin-1"), ssl.get_app_data(), self._now)

        context = new_context()
        context.use_certificate(x509.load_pem_x509_certificate(pem))
        context.use_privatekey(load_pem_private_key(pem, None))  # type: ignore[arg-type]
        context.set_cookie_generate_callback(issue)
        context.set_cookie_verify_callback(proves)
        return context

    def greet(self, hello: bytes, sender: Peer, now: float) -> None:
        """Nothing is kept for a ClientHello, and little is sent, until it shows the address's cookie."""
        self._now, random = now, hello_random(hello) or b""
        for tunnel in (self._shaking.get(sender.address), self._open.get(sender.address)):
            if tunnel and tunnel.random == random:
                if not tunnel.channel.is_open:
                    self._repeat(tunnel)
                return
        # The random is signed too, so that a cookie which was overheard starts no other handshake.
        answer = self._listener.listen(hello, (f"{sender.address[0]} {random.hex()}", sender.address[1]))
        if answer is not None:
            if 0 < len(answer) <= MAX_AMPLIFICATION * len(hello):
                self._transmit(answer, sender)
            return
        channel, self._listener = self._listener, Channel(self._context)
        if self._admits(sender, now):
            inside = sender._replace(address=(sender.address[0], next(self._numbers)), secure=True)
            self._shaking[sender.address] = _Tunnel(channel, random, sender, inside, now)
            self._shake(self._shaking[sender.address], b"", now)
        else:
            metrics.DROPS.add(1, "handshakes")

    def receive(self, data: bytes, sender: Peer, now: float) -> list[tuple[bytes, Peer]]:
        """The messages in a datagram that is no ClientHello."""
        self._now = now
        is_traffic = data[0] in (APPLICATION_DATA, ALERT) and is_sealed(data)
        if not is_traffic and (tunnel := self._shaking.get(sender.address)):
            self._shake(tunnel, data, now)
            return []
        if not (tunnel := self._open.get(sender.address)):
            return []
        try:
            messages = tunnel.channel.unseal(data)
        except BrokenError:
            self._close(tunnel)
            return []
        if messages:
            tunnel.heard_at, tunnel.datagrams_left = now, 0
            if tunnel.inside.trusted != sender.trusted:
                tunnel.inside = tunnel.inside._replace(trusted=sender.trusted)
        elif data[0] == HANDSHAKE:
            self._repeat(tunnel)
        return [(message, tunnel.inside) for message in messages]

    def send(self, message: bytes, peer: Peer) -> None:
        if tunnel := self._by_inside.get(peer.address):
            try:
                self._transmit(tunnel.channel.seal(message), tunnel.outside)
            except BrokenError:
                self._close(tunnel)

    def expire(self, now: float) -> None:
        self._shaking = {at: t for at, t in self._shaking.items() if now < t.heard_at + _HANDSHAKE_SECONDS}
        for tunnel in [tunnel for tunnel in self._open.values() if now >= tunnel.heard_at + _IDLE_SECONDS]:
            self._close(tunnel)

    def _admits(self, sender: Peer, now: float) -> bool:
        host = sender.address[0]
        if not sender.trusted and self._starts.is_spent(host, now):
            return False
        self._shaking.pop(sender.address, None)
        if len(self._shaking) >= self._limits.max_handshakes:
            oldest = next(iter(self._shaking.values()))
            if now < oldest.heard_at + _GRACE_SECONDS:
                return False
            del self._shaking[oldest.outside.address]
        return (self._has_room(sender) or self._crowds_out(sender) is not None) and (
            sender.trusted or self._starts.spend(host, now)
        )

    def _has_room(self, sender: Peer) -> bool:
        return len(self._open) < self._limits.max_encrypted or sender.address in self._open

    def _crowds_out(self, sender: Peer) -> str | None:
        """The address that must give up a connection in a full room, so that no one address keeps all out."""
        for host, held in self._held.most_common(1):
            if held > self._held[sender.address[0]] + 1:
                return host
        return None

    def _shake(self, tunnel: _Tunnel, data: bytes, now: float) -> None:
        tunnel.datagrams_left -= 1
        try:
            if tunnel.datagrams_left < 0:
                raise BrokenError
            flight = tunnel.channel.shake(data)
        except BrokenError:
            del self._shaking[tunnel.outside.address]
            if alert := tunnel.channel.close():
                self._transmit(alert, tunnel.outside)
            return
        if not tunnel.channel.is_open or self._establish(tunnel, now):
            for datagram in flight:
                self._transmit(datagram, tunnel.outside)

    def _repeat(self, tunnel: _Tunnel) -> None:
        """The client has sent its last flight again, so ours was lost."""
        if tunnel.datagrams_left > 0:
            tunnel.datagrams_left -= 1
            for datagram in tunnel.channel.flight:
                self._transmit(datagram, tunnel.outside)

    def _establish(self, tunnel: _Tunnel, now: float) -> bool:
        """Only now does an address's old connection end, so a replayed or forged hello harms nobody."""
        sender = tunnel.outside
        del self._shaking[sender.address]
        if old := self._open.get(sender.address):
            self._drop(old)
        elif not self._has_room(sender):
            if (host := self._crowds_out(sender)) is None:
                return False
            theirs = (other for other in self._open.values() if other.outside.address[0] == host)
            self._close(min(theirs, key=lambda other: other.heard_at))
        tunnel.heard_at = now
        self._open[sender.address] = self._by_inside[tunnel.inside.address] = tunnel
        if not sender.trusted:
            self._held[sender.address[0]] += 1
        return True

    def _close(self, tunnel: _Tunnel) -> None:
        self._drop(tunnel)
        if farewell := tunnel.channel.close():
            self._transmit(farewell, tunnel.outside)

    def _drop(self, tunnel: _Tunnel) -> None:
        host = tunnel.outside.address[0]
        del self._open[tunnel.outside.address], self._by_inside[tunnel.inside.address]
        if not tunnel.outside.trusted:
            self._held[host] -= 1
            if not self._held[host]:
                del self._held[host]

"""Between the socket and the relay: which datagrams are let in, and DTLS for those that use it."""

import re
from collections.abc import Callable, Iterator, Sequence
from math import inf
from random import Random
from typing import TYPE_CHECKING

import structlog

from felt.base import metrics
from felt.base.limits import MAX_PAGE
from felt.protocol.access import Limits
from felt.protocol.allowance import Allowance
from felt.protocol.dtls_headers import FIRST_BYTES, hello_random
from felt_edge.sessions import Peer

if TYPE_CHECKING:
    from felt_edge.tunnels import Tunnels

_TOKEN = re.compile(rb'"token"\s*:\s*"(\w{1,64})"')
_FULL_BATCHES = 3  # in a row, after which the edge counts as overloaded
_STRANGERS_IN_OVERLOAD = MAX_PAGE // 10  # from each batch

log = structlog.get_logger()


class DatagramFilter:
    """Each address has two allowances, so that datagrams forged in its name cannot use up its players' share.

    One is for what only the address's owner can have sent: a live token, or a record that decrypts. The other
    is for all the rest, which is also what goes first in an overload. `knows` says whether a token is live.
    """

    def __init__(
        self,
        pem: str,
        limits: Limits,
        transmit: Callable[[bytes, Peer], None],
        knows: Callable[[str, Peer], bool],
        chance: Random,
    ) -> None:
        self._pem, self._limits, self._chance = pem, limits, chance
        self._transmit, self._knows = transmit, knows
        self._proven = Allowance(limits.datagrams_per_second, 1)
        self._unproven = Allowance(limits.datagrams_per_second, 1)
        self._full_batches = 0
        self._strangers_left = inf
        self._tunnels: Tunnels | None = None  # until the first hello, so a room starts without OpenSSL

    def admit(self, batch: Sequence[tuple[bytes, Peer]], now: float) -> Iterator[tuple[bytes, Peer]]:
        """The messages in a batch of datagrams. A full batch means that more are waiting."""
        metrics.DATAGRAMS.add(len(batch))
        self._full_batches = self._full_batches + 1 if len(batch) >= MAX_PAGE else 0
        calm = self._full_batches < _FULL_BATCHES
        self._strangers_left = inf if calm else _STRANGERS_IN_OVERLOAD
        for datagram in batch:
            data, sender = datagram
            if data[:1] in FIRST_BYTES:
                try:
                    yield from self._decrypted(data, sender, now)
                except Exception:
                    log.exception("a DTLS datagram could not be handled")
            elif (calm and sender.trusted) or self._admits_plain(data, sender, now):
                yield datagram

    def send(self, data: bytes, peer: Peer) -> None:
        if not peer.secure:
            self._transmit(data, peer)
        elif self._tunnels:
            self._tunnels.send(data, peer)

    def expire(self, now: float) -> None:
        """With `inf`, every connection is closed."""
        if self._tunnels:
            self._tunnels.expire(now)

    def _admits_plain(self, data: bytes, sender: Peer, now: float) -> bool:
        if (token := _TOKEN.search(data)) and self._knows(token[1].decode(), sender):
            return _within(self._proven, sender, now)
        return self._admits_stranger(sender, now)

    def _admits_stranger(self, sender: Peer, now: float) -> bool:
        if self._strangers_left <= 0:
            metrics.DROPS.add(1, "overload")
            return False
        admitted = _within(self._unproven, sender, now)
        self._strangers_left -= admitted
        return admitted

    def _decrypted(self, data: bytes, sender: Peer, now: float) -> list[tuple[bytes, Peer]]:
        if hello_random(data):
            if self._admits_stranger(sender, now):
                if self._tunnels is None:
                    from felt_edge.tunnels import Tunnels

                    self._tunnels = Tunnels(self._pem, self._limits, self._transmit, self._chance)
                self._tunnels.greet(data, sender, now)
            return []
        messages = self._tunnels.receive(data, sender, now) if self._tunnels else []
        return [message for message in messages if _within(self._proven, sender, now)]


def _within(allowance: Allowance, sender: Peer, now: float) -> bool:
    if sender.trusted or allowance.spend(sender.address[0], now):
        return True
    metrics.DROPS.add(1, "rate")
    return False

"""A client's end of DTLS: the handshake, and another whenever the room falls silent."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from felt.protocol.dtls import BrokenError, Channel, new_context
from felt.protocol.dtls_headers import is_sealed
from felt.protocol.resending import FIRST_RESEND_SECONDS, LAST_RESEND_SECONDS

# A restarted edge ignores old records, so its only sign is silence: this many datagrams, for this long.
_SILENT_DATAGRAMS = 4
_FIRST_SILENCE_SECONDS = 1.0
_LAST_SILENCE_SECONDS = 8.0
_STALLED_SECONDS = 3.0  # a handshake that gets no further may be with an edge that has since restarted

_CONTEXT = new_context()


class Tunnel:
    """Call `send` and `receive` with each message and datagram, and `tick` after those and by `due`.

    `vet` is given the room's fingerprint after each handshake, before any message is sent. What it raises
    comes out of `receive`.
    """

    def __init__(self, transmit: Callable[[bytes], None], vet: Callable[[str], None]) -> None:
        self._transmit, self._vet = transmit, vet
        self._channel: Channel | None = None
        self._next: Channel | None = None  # the old one is used until this is open, since it may only be loss
        self._flights = 0
        self._latest = b""
        self._unanswered, self._asked_at = 0, inf
        self._patience = _FIRST_SILENCE_SECONDS
        self._wait, self._advanced_at = FIRST_RESEND_SECONDS, -inf
        self.due = inf

    def send(self, message: bytes, now: float) -> None:
        self._latest = message
        self._unanswered, self._asked_at = self._unanswered + 1, min(self._asked_at, now)
        if self._channel:
            try:
                self._transmit(self._channel.seal(message))
            except BrokenError:
                self._channel = None
        silent = self._unanswered >= _SILENT_DATAGRAMS and now >= self._asked_at + self._patience
        if self.due == inf and (silent or not self._channel):
            self._begin(now)

    def receive(self, data: bytes, now: float) -> list[bytes]:
        try:
            messages = self._channel.unseal(data) if self._channel else []
        except BrokenError:
            self._channel, self.due = None, min(self.due, now)
            return []
        if messages:
            self._unanswered, self._asked_at, self._patience = 0, inf, _FIRST_SILENCE_SECONDS
            if self._flights < 3:  # the third, after two hellos, is what makes the room drop the old one
                self._next, self.due = None, inf
        elif self._next and data and not (is_sealed(data) and self._flights < 3):
            with suppress(BrokenError):  # then it stalls, and begins again
                self._shake(self._next, data, now)
        return messages

    def tick(self, now: float) -> None:
        if now < self.due:
            return
        if self._next is None or now > self._advanced_at + _STALLED_SECONDS:
            self._begin(now)
        else:
            self._wait = min(1.3 * self._wait, LAST_RESEND_SECONDS)
            self._send_flight(self._next, now)

    def close(self) -> None:
        """Tell the room, so that it need not keep the connection until it expires."""
        if self._channel and (farewell := self._channel.close()):
            self._transmit(farewell)
        self._channel, self._next, self.due = None, None, inf

    def _begin(self, now: float) -> None:
        self._next, self._flights = Channel(_CONTEXT), 0
        self._next.connect()
        self._advance(self._next, now)

    def _shake(self, channel: Channel, data: bytes, now: float) -> None:
        answer = channel.shake(data)
        if channel.is_open:
            self._channel, self._next, self.due = None, None, inf
            self._vet(channel.fingerprint)
            self._channel, self._unanswered, self._asked_at = channel, 0, inf
            self._patience = min(2 * self._patience, _LAST_SILENCE_SECONDS)
            self.send(self._latest, now)
        elif answer:
            self._advance(channel, now)

    def _advance(self, channel: Channel, now: float) -> None:
        self._flights, self._wait, self._advanced_at = self._flights + 1, FIRST_RESEND_SECONDS, now
        self._send_flight(channel, now)

    def _send_flight(self, channel: Channel, now: float) -> None:
        for datagram in channel.flight:
            self._transmit(datagram)
        self.due = now + self._wait

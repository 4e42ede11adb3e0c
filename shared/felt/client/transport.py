"""A visit's way to its room: in plain or through DTLS, and only if the room is the one that it was."""

from collections.abc import Callable
from ipaddress import ip_address
from math import inf

from felt.base.errors import FeltError
from felt.client.discovery import FoundRoom, NoRoomError, is_broadcast
from felt.client.known_rooms import KnownRooms, RoomId, UntrustedRoomError, place_of


class Transport:
    """`host` is the room's name as it was given. No offer is believed, since anyone can forge one."""

    def __init__(
        self, room: FoundRoom, host: str | None, transmit: Callable[[bytes], None], *, encrypt: bool
    ):
        self.fingerprint: str | None = None
        self.newly_pinned = False
        self._room, self._transmit = room, transmit
        # An answer from some other address is held to the pin of the host that was asked.
        self.address = place_of(room.host if host is None or is_broadcast(host) else host, room.port)
        self._known = None if ip_address(room.host).is_loopback else KnownRooms()
        self._pinned = bool(self._known and self._known.fingerprint(self.address))
        self._tunnel = None
        if encrypt:
            from felt.client.tunnel import Tunnel

            self._tunnel = Tunnel(transmit, self._vet)
        elif self._pinned:
            raise UntrustedRoomError(
                f"The room at {self.address[0]} is known to encrypt, so it is not spoken to in plain; "
                f"leave out --no-encrypt, or first run 'felt forget {self.address[0]}'."
            )

    @property
    def room_id(self) -> RoomId | None:
        """None until the handshake has shown which room this is."""
        return None if self._tunnel and not self.fingerprint else RoomId.of(self.address, self.fingerprint)

    def send(self, messages: list[bytes], now: float) -> float:
        """Returns when to call again, if only with no messages."""
        if self._tunnel is None:
            for message in messages:
                self._transmit(message)
            return inf
        for message in messages:
            self._tunnel.send(message, now)
        self._tunnel.tick(now)
        return self._tunnel.due

    def receive(self, data: bytes, now: float) -> list[bytes]:
        """Raises FeltError if the visit must end."""
        return self._tunnel.receive(data, now) if self._tunnel else [data]

    def close(self) -> None:
        if self._tunnel:
            self._tunnel.close()

    def why_silent(self) -> FeltError:
        host = self.address[0]
        if self._tunnel is None or self.fingerprint:
            return NoRoomError(f"The room at {host} does not answer; its dealer or bank may be down.")
        if self._room.dtls:
            return NoRoomError(f"The room at {host} does not finish the encrypted handshake; it may be full.")
        if self._pinned:
            return UntrustedRoomError(
                f"The room at {host} encrypted before, and now does not. Someone may be posing as it, so "
                f"your key was not sent. If its host has changed it, run 'felt forget {host}' and join "
                "with --no-encrypt."
            )
        return UntrustedRoomError(f"The room at {host} does not encrypt; to play in plain, add --no-encrypt.")

    def _vet(self, fingerprint: str) -> None:
        if self._known and fingerprint != self.fingerprint:
            try:
                self.newly_pinned |= self._known.pin(self.address, fingerprint)
            except OSError as error:
                raise FeltError(
                    f"The room's fingerprint cannot be kept in {self._known.path} ({error.strerror}); "
                    "set FELT_KEYS."
                ) from None
        if self.fingerprint not in (None, fingerprint):  # the visit would rejoin with the first room's key
            raise NoRoomError(
                f"The room at {self.address[0]} has gone, and another has its port; join again."
            )
        self.fingerprint = fingerprint

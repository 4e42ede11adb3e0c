"""Who holds which token. None of this outlives the edge: a client whose token is unknown joins again."""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import inf
from random import Random
from typing import NamedTuple

from felt.base.limits import PARTING_SECONDS, TOKEN_SECONDS
from felt.messages.keys import Shard, shard_of
from felt.protocol.cookies import Address
from felt.protocol.replies import Welcome

_FIRST_REPEAT_SECONDS = 1.0
_LAST_REPEAT_SECONDS = 8.0

_Key = int | tuple[str, str]  # a sitting, or else a spectator's client_id and the table that it asked for


class Peer(NamedTuple):
    """A client's address, and which of this machine's addresses it wrote to, where the system tells.

    A `keyless` one is a text player's stand-in, inside the edge. A `secure` one speaks through DTLS, and a
    `trusted` one is exempt from the limits by address.
    """

    address: Address
    local: bytes | None = None
    keyless: bool = False
    secure: bool = False
    trusted: bool = False

    @property
    def host(self) -> str:
        """A stand-in's address has its player's name after the host."""
        return self.address[0].partition(" ")[0]

    def at_port(self, port: int | None) -> "Peer":
        return self._replace(address=(self.address[0], port)) if port and not self.secure else self


class Repeats:
    """Spaces out the copies of one request that go into a stream, however fast its client resends."""

    __slots__ = ("_next", "_wait")

    def __init__(self) -> None:
        self._next, self._wait = -inf, _FIRST_REPEAT_SECONDS

    @property
    def has_begun(self) -> bool:
        return self._next > -inf

    def allows(self, now: float) -> bool:
        if now < self._next:
            return False
        self._next, self._wait = now + self._wait, min(2 * self._wait, _LAST_REPEAT_SECONDS)
        return True


@dataclass(eq=False, slots=True)
class Session:
    key: _Key
    token: str
    client_id: str
    peer: Peer
    named_port: bool
    place: Welcome
    shard: Shard
    heard_at: float
    reported_at: float  # when the dealer last heard of this client
    passed_on_at: float = -inf  # its last command
    command_id: int = -1  # the newest that it has sent
    repeats: Repeats | None = None  # while that awaits its answer
    answer: bytes | None = None  # to that, if it was a refusal
    replaced: bool = False
    expires: float = inf


class Sessions:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._by_token: dict[str, Session] = {}
        self._by_place: dict[_Key, Session] = {}
        self._audiences: defaultdict[str, dict[Session, None]] = defaultdict(dict)
        self.spectators: set[Session] = set()

    def open(self, client_id: str, peer: Peer, named_port: bool, place: Welcome, now: float) -> Session:
        """An address that comes back to its place keeps its token, so its datagrams in flight still work."""
        key = place.sitting or (client_id, place.table)
        old = self._by_place.get(key)
        if old:
            self.dismiss(old, now)
        token = old.token if old and old.client_id == client_id else f"{self._chance.getrandbits(96):024x}"
        shard = shard_of(place.table)
        session = Session(
            key, token, client_id, peer, named_port, place, shard, heard_at=now, reported_at=now
        )
        self._by_token[token] = self._by_place[key] = session
        self._start_pushing(session)
        return session

    def move(self, old: Session, table: str) -> Session:
        """It goes on as a new Session, so that events which are being looked up keep their own table."""
        session = self._by_token[old.token] = replace(
            old, place=old.place.model_copy(update={"table": table})
        )
        if self._by_place.get(old.key) is old:
            self._by_place[old.key] = session
        if old in self._audiences.get(old.place.table, ()):
            self.spectators.discard(old)
            self._stop_pushing(old)
            self._start_pushing(session)
        return session

    def _start_pushing(self, session: Session) -> None:
        self._audiences[session.place.table][session] = None
        if session.place.sitting is None:
            self.spectators.add(session)

    def find(self, token: str | None, sender: Peer) -> Session | None:
        session = self._by_token.get(token or "")
        if session is None or sender.secure != session.peer.secure:
            return None
        if session.named_port:  # a client that named its reply port may send from any other
            return session if sender.address[0] == session.peer.address[0] else None
        return session if sender.address == session.peer.address else None

    def of_sitting(self, sitting: int | None) -> Session | None:
        return self._by_place.get(sitting) if sitting else None

    def tables_in_use(self) -> set[str]:
        return {session.place.table for session in self._by_token.values()}

    def audience(self, table: str) -> list[Session]:
        return list(self._audiences.get(table, ()))

    def replace(self, session: Session) -> None:
        session.replaced = True
        self._stop_pushing(session)

    def dismiss(self, session: Session, now: float) -> None:
        """No more is pushed to it, but its token answers for a while."""
        self.spectators.discard(session)
        # One that was replaced must go on hearing so, or its client would take the seat back.
        if not session.replaced:
            session.expires = min(session.expires, now + PARTING_SECONDS)
        self._stop_pushing(session)

    def _stop_pushing(self, session: Session) -> None:
        audience = self._audiences[session.place.table]
        audience.pop(session, None)
        if not audience:
            del self._audiences[session.place.table]

    def expire(self, now: float) -> None:
        for session in list(self._by_token.values()):
            if now > min(session.expires, session.heard_at + TOKEN_SECONDS):
                self.dismiss(session, now)
                del self._by_token[session.token]
                if self._by_place.get(session.key) is session:
                    del self._by_place[session.key]

"""Requests that come without a token: finding a table, asking the bank, joining and watching."""

import hashlib
from collections import deque
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from felt.base.errors import Code
from felt.base.limits import COOKIE_SECONDS, MAX_REMEMBERED_JOINS, MAX_REPLY_BYTES
from felt.base.names import fold_name
from felt.engine.menu import rules_of_table
from felt.engine.terms import Terms
from felt.messages import keys
from felt.messages.kinds import (
    KEYLESS,
    AccountRequest,
    JoinRequest,
    OpeningAnswer,
    Refusal,
    WatchCommand,
    WinningsRequest,
)
from felt.protocol.access import Access
from felt.protocol.cookies import Cookies
from felt.protocol.replies import account_datagram, welcome_datagram, winnings_datagram
from felt.protocol.requests import (
    AskAccount,
    AskStandings,
    AskWinnings,
    Browse,
    Discover,
    Join,
    Opening,
    Watch,
)
from felt_edge.admission import Admission
from felt_edge.lobby import CANNOT_FOLLOW, Lobby
from felt_edge.outbox import OVERLOADED, Outbox
from felt_edge.sessions import Peer, Repeats, Sessions
from felt_edge.tickets import Tickets

_OPENING = Refusal(code=Code.BUSY, message="The room is still opening.")
_BAD_COOKIE = Refusal(code=Code.COOKIE, message="Discover again.")
_CROWDED = Refusal(code=Code.BUSY, message="The room has as many spectators as it may.")
_OLD_TICKET = Refusal(code=Code.BAD_REQUEST, message="That ticket has run out; ask for the account again.")
_MANY_TABLES = Refusal(
    code=Code.NOT_NOW, message="Too many tables have been opened from your address; try again later."
)
_CLOSED_TABLES_WAITING = 100

_Relayed = Join | Watch | AskAccount | AskWinnings


@dataclass
class _Handshake:
    """A `join` or `watch`, remembered for as long as its cookie could bring a copy of it.

    A question to the bank is remembered only until it is answered.
    """

    xid: str | None
    peer: Peer
    named_port: bool
    heard_at: float
    repeats: Repeats = field(default_factory=Repeats)
    answer: bytes | None = None
    on_trial: tuple[str, str] | None = None  # the name and key that the admission has charged for
    might_enrol: bool = False
    may_open: bool = False  # a table of its own, for which the admission has charged
    viewer: str | None = None  # whose ticket a spectator has brought


class Handshakes:
    def __init__(
        self, access: Access, lobby: Lobby, sessions: Sessions, outbox: Outbox, chance: Random
    ) -> None:
        self._lobby, self._sessions, self._outbox = lobby, sessions, outbox
        self._admission, self._max_spectators = Admission(access), access.max_spectators
        self._cookies = Cookies(chance.randbytes(32))
        self._handshakes: dict[tuple[str, str], _Handshake] = {}
        self._tickets = Tickets(chance)
        self.for_closed_tables: deque[WatchCommand] = deque(maxlen=_CLOSED_TABLES_WAITING)

    def receive(self, request: Opening, peer: Peer, limit: int, now: float) -> None:
        """`limit` is how many bytes an address may get that has not proved itself."""
        proven = peer.secure or self._cookies.proves(request.cookie, peer.address, now)
        if isinstance(request, Discover):
            limit = MAX_REPLY_BYTES if proven else limit
            offer = self._lobby.offer(request, self._cookies.issue(peer.address, now), limit)
            if len(offer) <= limit:
                self._outbox.datagrams.append((offer, peer))
        elif not proven:
            self._outbox.refuse(peer, _BAD_COOKIE, xid=request.xid, limit=limit)
        elif isinstance(request, Browse):
            self._outbox.datagrams.append((self._lobby.page(request), peer))
        elif isinstance(request, AskStandings):
            answer = self._admission.objection(request, peer, now) or self._lobby.standings(request, now)
            if isinstance(answer, Refusal):
                self._outbox.refuse(peer, answer, xid=request.xid)
            else:
                self._outbox.datagrams.append((answer, peer))
        elif isinstance(request, _Relayed) and (
            refusal := self._admission.objection(request, peer, now) or self._shake(request, peer, now)
        ):
            self._outbox.refuse(peer, refusal, xid=request.xid)

    def _shake(self, request: _Relayed, peer: Peer, now: float) -> Refusal | None:
        client_id, xid = self._cookies.client_id(peer.address), request.xid or ""
        handshake = self._handshakes.get((client_id, xid))
        if handshake is None or (handshake.answer and not xid):
            handshake = _Handshake(request.xid, peer, request.port is not None and not peer.secure, now)
        elif handshake.answer:
            self._outbox.datagrams.append((handshake.answer, handshake.peer))
        if not handshake.answer and handshake.repeats.allows(now):
            if self._lobby.menu is None or not self._outbox.room:
                refusal: Refusal | None = OVERLOADED if self._lobby.menu else _OPENING
            else:
                refusal = self._admission.count(peer, now) or self._relay(request, client_id, handshake, now)
            if refusal:
                handshake.repeats = Repeats()
                return refusal
        self._handshakes.pop((client_id, xid), None)
        handshake.heard_at, self._handshakes[client_id, xid] = now, handshake
        if len(self._handshakes) > MAX_REMEMBERED_JOINS:
            del self._handshakes[next(iter(self._handshakes))]
        return None

    def _relay(self, request: _Relayed, client_id: str, handshake: _Handshake, now: float) -> Refusal | None:
        match request:
            case Join():
                return self._try_key(request, handshake, now) or self._join(
                    request, client_id, handshake, now
                )
            case Watch():
                if request.ticket and not handshake.viewer:
                    handshake.viewer = self._tickets.holder(request.ticket, now)
                return (
                    _OLD_TICKET
                    if request.ticket and not handshake.viewer
                    else self._watch(request, client_id)
                )
            case AskAccount():
                if refusal := self._try_key(request, handshake, now):
                    return refusal
                whose = {"name": request.name, "key_hash": _key_hash(request)}
                self._outbox.post(
                    keys.REQUESTS, AccountRequest(client_id=client_id, xid=request.xid, **whose)
                )
            case AskWinnings():
                self._outbox.post(keys.REQUESTS, WinningsRequest(client_id=client_id, xid=request.xid))
        return None

    def _try_key(self, request: Join | AskAccount, handshake: _Handshake, now: float) -> Refusal | None:
        if handshake.on_trial != (trial := (request.name, _key_hash(request))):
            if refusal := self._admission.try_key(handshake.peer, now):
                return refusal
            may_be_new = isinstance(request, Join) and not request.resume
            handshake.on_trial = trial
            handshake.might_enrol = may_be_new and self._admission.may_enrol(handshake.peer, now)
        return None

    def _watch(self, watch: Watch, client_id: str) -> Refusal | None:
        listing = self._lobby.tables.get(watch.table)
        if listing is None and not watch.past:
            return self._lobby.no_such(rules_of_table(watch.table), watch.table)
        if listing and listing.tournament and not watch.follows:
            return CANNOT_FOLLOW
        if len(self._sessions.spectators) >= self._max_spectators:
            return _CROWDED
        command = WatchCommand(client_id=client_id, xid=watch.xid or "", table=watch.table)
        if watch.past and (listing is None or listing.closed):
            self.for_closed_tables.append(command)
        else:
            self._outbox.post(keys.shard_of(watch.table).commands, command)
        return None

    def _join(self, join: Join, client_id: str, handshake: _Handshake, now: float) -> Refusal | None:
        peer, menu = handshake.peer, self._lobby.menu
        assert menu is not None
        key_hash = _key_hash(join)
        rules = join.rules or menu.default
        if join.table is not None:
            rules = rules_of_table(join.table) or join.table
            join = join.model_copy(update={"table": self._lobby.entrance(join.table)})
        terms, own = self._lobby.terms(join, rules)
        if own and not handshake.may_open:
            handshake.may_open = self._admission.may_open_table(peer, now)
            terms = terms if handshake.may_open else _MANY_TABLES
        request = JoinRequest(
            client_id=client_id,
            xid=join.xid,
            name=join.name,
            key_hash=KEYLESS + key_hash if peer.keyless else key_hash,
            rules=rules,
            table=join.table,
            terms=terms if isinstance(terms, Terms) else None,
            refusal=terms if isinstance(terms, Refusal) else None,
            shard=self._lobby.shard_for(join, rules) if isinstance(terms, Terms) else 0,
            known_only=not handshake.might_enrol,
            buy_in=join.buy_in,
            resume=join.resume,
            bot=join.bot,
            players=join.players,
            new_table=join.new_table,
            promise=join.promise,
            own=own,
            follows=join.follows,
        )
        self._outbox.post(keys.REQUESTS, request)
        return None

    def answer(self, answer: OpeningAnswer, now: float) -> None:
        place, refusal = answer.welcome, answer.refusal
        if place and (old := self._sessions.of_sitting(place.sitting)) and old.client_id != answer.client_id:
            self._sessions.replace(old)
        handshake = self._handshakes.get((answer.client_id, answer.xid))
        if handshake is None or handshake.answer:
            return
        if handshake.on_trial:
            self._admission.settle(handshake.peer, answer, now, might_enrol=handshake.might_enrol)
            handshake.on_trial = None
        if place and place.sitting is None and len(self._sessions.spectators) >= self._max_spectators:
            place, refusal = None, _CROWDED
        if place:
            self._lobby.note_head(place.table, place.head)
            if handshake.viewer and place.sitting is None:
                place = place.model_copy(update={"name": handshake.viewer})
            session = self._sessions.open(answer.client_id, handshake.peer, handshake.named_port, place, now)
            handshake.answer = welcome_datagram(place, handshake.xid, session.token)
            self._outbox.datagrams.append((handshake.answer, handshake.peer))
        elif refusal:
            refused = self._outbox.refuse(handshake.peer, refusal, xid=handshake.xid)
            if refusal.code == Code.BUSY:
                handshake.repeats = Repeats()
            else:
                handshake.answer = refused
        else:
            del self._handshakes[answer.client_id, answer.xid]
            self._outbox.datagrams.append((self._from_the_bank(answer, now), handshake.peer))

    def _from_the_bank(self, answer: OpeningAnswer, now: float) -> bytes:
        if (statement := answer.statement) is None:
            return winnings_datagram(answer.winners or (), answer.xid)
        ticket = None if statement.free else self._tickets.issue(statement.name, now)
        return account_datagram(replace(statement, ticket=ticket), answer.xid)

    def expire(self, now: float) -> None:
        self._handshakes = {
            key: handshake
            for key, handshake in self._handshakes.items()
            if now < handshake.heard_at + 2 * COOKIE_SECONDS
        }


def _key_hash(request: Join | AskAccount) -> str:
    return hashlib.sha256(f"{fold_name(request.name)}\n{request.key}".encode()).hexdigest()

"""The server's end of the protocol, with no sockets and no broker: it fills outboxes for others to empty."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from pydantic_core import to_json

from felt.errors import Code
from felt.games.events import Event
from felt.limits import (
    COOKIE_SECONDS,
    KEEPALIVE_SECONDS,
    MAX_AMPLIFICATION,
    MAX_QUEUED,
    MAX_REMEMBERED_JOINS,
    MAX_REPLY_BYTES,
)
from felt.names import fold_name
from felt.protocol import replies
from felt.protocol.cookies import Cookies
from felt.protocol.requests import (
    BadRequestError,
    Browse,
    Command,
    Discover,
    Join,
    Opening,
    Sync,
    Watch,
    read_request,
)
from felt.streams.messages import (
    KEYLESS,
    BankRequest,
    BuyRequest,
    CommandAnswer,
    DealerCommand,
    FeedEntry,
    JoinRequest,
    OpeningAnswer,
    PlayCommand,
    Presence,
    Refusal,
    Terms,
    WatchCommand,
)
from felt.table.events import Left, event_reader
from felt.table.menu import rules_of_table
from felt.table.views import view
from felt_edge.lobby import Lobby
from felt_edge.sessions import Peer, Repeats, Session, Sessions

_OPENING = Refusal(code=Code.BUSY, message="The room is still opening.")
_OVERLOADED = Refusal(code=Code.BUSY, message="The room has too much to do.")
_CANNOT_STORE = Refusal(code=Code.BUSY, message="The room cannot store anything just now.")
_BAD_COOKIE = Refusal(code=Code.COOKIE, message="Discover again.")
_REJOIN = Refusal(code=Code.REJOIN, message="Join again.")
_REPLACED = Refusal(code=Code.REPLACED, message="Your seat was resumed from somewhere else.")
_WATCHING = Refusal(code=Code.NOT_SEATED, message="You are only watching.")

Outbound = BankRequest | DealerCommand


@dataclass
class _Handshake:
    """A `join` or `watch`, remembered for as long as its cookie could bring a copy of it."""

    xid: str | None
    peer: Peer
    named_port: bool
    heard_at: float
    repeats: Repeats = field(default_factory=Repeats)
    answer: bytes | None = None


class Edge:
    def __init__(self, chance: Random) -> None:
        self.datagrams: list[tuple[bytes, Peer]] = []
        self.outbound: list[Outbound] = []
        self.lookups: dict[Session, int] = {}  # who wants the events after which number
        self.lobby = Lobby()
        self.heads: dict[str, int] = {}
        self._cookies = Cookies(chance.randbytes(32))
        self._sessions = Sessions(chance)
        self._handshakes: dict[tuple[str, str], _Handshake] = {}

    def receive(self, data: bytes, sender: Peer, now: float) -> None:
        limit = min(MAX_AMPLIFICATION * len(data), MAX_REPLY_BYTES)
        try:
            request = read_request(data)
        except BadRequestError as error:
            session = self._session(error.token, sender)
            peer, limit = (session.peer, MAX_REPLY_BYTES) if session else (sender.at_port(error.port), limit)
            self._refuse(peer, Refusal.of(error), xid=error.xid, command_id=error.id, limit=limit)
            return
        if isinstance(request, Opening):
            self._open(request, sender.at_port(request.port), limit, now)
        elif isinstance(request, Sync | Command):
            command_id = request.id if isinstance(request, Command) else None
            if not (session := self._session(request.token, sender)):
                self._refuse(sender, _REJOIN, command_id=command_id, limit=limit)
                return
            session.heard_at = now
            if session.replaced:
                self._refuse(session.peer, _REPLACED, command_id=command_id)
            elif isinstance(request, Sync):
                self._sync(session, request.after, now)
            else:
                self._command(session, request, now)

    def _session(self, token: str | None, sender: Peer) -> Session | None:
        session = self._sessions.by_token.get(token or "")
        return session if session and session.accepts(sender.address) else None

    def _open(self, request: Opening, peer: Peer, limit: int, now: float) -> None:
        proven = self._cookies.proves(request.cookie, peer.address, now)
        if isinstance(request, Discover):
            limit = MAX_REPLY_BYTES if proven else limit
            offer = self.lobby.offer(request, self._cookies.issue(peer.address, now), limit)
            if len(offer) <= limit:
                self.datagrams.append((offer, peer))
        elif not proven:
            self._refuse(peer, _BAD_COOKIE, xid=request.xid, limit=limit)
        elif isinstance(request, Browse):
            self.datagrams.append((self.lobby.page(request), peer))
        elif isinstance(request, Join | Watch):
            self._shake(request, peer, now)

    def _shake(self, request: Join | Watch, peer: Peer, now: float) -> None:
        link, xid = self._cookies.link(peer.address), request.xid or ""
        if self.lobby.menu is None or len(self.outbound) >= MAX_QUEUED:
            self._refuse(peer, _OVERLOADED if self.lobby.menu else _OPENING, xid=request.xid)
            return
        handshake = self._handshakes.pop((link, xid), None)
        if handshake is None or (handshake.answer and not xid):
            handshake = _Handshake(request.xid, peer, request.port is not None, now)
        handshake.heard_at, self._handshakes[link, xid] = now, handshake
        if len(self._handshakes) > MAX_REMEMBERED_JOINS:
            del self._handshakes[next(iter(self._handshakes))]
        if handshake.answer:
            self.datagrams.append((handshake.answer, peer))
        elif isinstance(request, Watch) and request.table not in self.lobby.tables:
            self._refuse(
                peer, self.lobby.no_such(rules_of_table(request.table), request.table), xid=request.xid
            )
        elif not handshake.repeats.allows(now):
            return
        elif isinstance(request, Watch):
            self.outbound.append(WatchCommand(link=link, xid=xid, table=request.table))
        else:
            self.outbound.append(self._join_request(request, link, peer, self.lobby.menu.default))

    def _join_request(self, join: Join, link: str, peer: Peer, default_rules: str) -> JoinRequest:
        rules = (
            (join.rules or default_rules) if join.table is None else rules_of_table(join.table) or join.table
        )
        terms = self.lobby.terms(rules, join.table)
        return JoinRequest(
            link=link,
            xid=join.xid,
            name=join.name,
            key_hash=KEYLESS * peer.keyless
            + hashlib.sha256(f"{fold_name(join.name)}\n{join.key}".encode()).hexdigest(),
            rules=rules,
            table=join.table,
            terms=terms if isinstance(terms, Terms) else None,
            refusal=terms if isinstance(terms, Refusal) else None,
            buy_in=join.buy_in,
            resume=join.resume,
            bot=join.bot,
            players=join.players,
            new_table=join.new_table,
            promise=join.promise,
        )

    def _sync(self, session: Session, after: int, now: float) -> None:
        sitting = session.place.sitting
        if (
            sitting
            and now > session.reported_at + KEEPALIVE_SECONDS * 2 / 3
            and len(self.outbound) < MAX_QUEUED
        ):
            session.reported_at = now
            self.outbound.append(Presence(sitting=sitting))
        if after < self.heads[session.place.table]:
            self.lookups[session] = after
        else:
            self._send(session, ())

    def _command(self, session: Session, command: Command, now: float) -> None:
        sitting = session.place.sitting
        if sitting is None:
            self._spectator_command(session, command, now)
            return
        if command.id > session.command_id:
            session.command_id, session.repeats, session.answer = command.id, Repeats(), None
        newest = command.id == session.command_id
        if newest and session.answer:
            self.datagrams.append((session.answer, session.peer))
        elif newest and session.repeats is None:
            self._send(session, (), ok=command.id)
        elif len(self.outbound) >= MAX_QUEUED:
            self._refuse(session.peer, _OVERLOADED, command_id=command.id)
        elif not newest or (session.repeats and session.repeats.allows(now)):
            session.reported_at = now
            self.outbound.append(self._forwarded(command, session, sitting))

    def _forwarded(self, command: Command, session: Session, sitting: int) -> Outbound:
        if command.op != "buy":
            return PlayCommand(link=session.link, sitting=sitting, order=command)
        offered = self.lobby.menu.rules if self.lobby.menu else {}
        least, most = offered.get(rules_of_table(session.place.table), session.place.rule_set).buy_in_limits()
        terms = Terms(least=least, most=most)
        return BuyRequest(link=session.link, sitting=sitting, id=command.id, chips=command.chips, terms=terms)

    def _spectator_command(self, session: Session, command: Command, now: float) -> None:
        if command.op == "leave":
            self._sessions.dismiss(session, now)
            self._send(session, (), ok=command.id)
        else:
            self._refuse(session.peer, _WATCHING, command_id=command.id)

    def follow(self, commit: FeedEntry, now: float) -> None:
        """Pass on one of the dealer's commits: each viewer gets its events, with the `ok` that is theirs."""
        logs = {log.table: list(map(event_reader(log.game), log.events)) for log in commit.logs}
        self.lobby.update(commit.menu, commit.tables)
        for table, events in logs.items():
            self.heads[table] = max([self.heads.get(table, 0), *(event.seq for event in events[-1:])])
        oks: dict[Session, int] = {}
        for answer in commit.answers:
            if isinstance(answer, OpeningAnswer):
                self.answer_opening(answer, now)
            elif session := self._answer_command(answer):
                if session in oks:
                    self._send(session, (), ok=oks[session])
                oks[session] = answer.id
        for table, events in logs.items():
            self._push(table, events, oks, now)
        for session, command_id in oks.items():
            self._send(session, (), ok=command_id)

    def _push(self, table: str, events: Sequence[Event], oks: dict[Session, int], now: float) -> None:
        audience = self._sessions.audience(table)
        # An event without secrets is its own view, and is encoded once for everyone.
        shared = [replies.wire_event(event) if view(event, None) is event else None for event in events]
        for session in audience:
            name = session.place.name
            own = [
                data or replies.wire_event(view(event, name))
                for data, event in zip(shared, events, strict=True)
            ]
            self._send(session, own, ok=oks.pop(session, None))
        for event in events:
            if isinstance(event, Left) and (gone := self._sessions.of_sitting(event.sitting)):
                self._sessions.dismiss(gone, now)

    def answer_opening(self, answer: OpeningAnswer, now: float) -> None:
        place = answer.welcome
        if place and (old := self._sessions.of_sitting(place.sitting)) and old.link != answer.link:
            self._sessions.replace(old)
        handshake = self._handshakes.get((answer.link, answer.xid))
        if handshake is None or handshake.answer:
            return
        if place:
            self.heads[place.table] = max(self.heads.get(place.table, 0), place.head)
            token = self._sessions.open(answer.link, handshake.peer, handshake.named_port, place, now).token
            handshake.answer = to_json(
                {"op": "welcome", "xid": handshake.xid, "token": token, **place.model_dump()}
            )
            self.datagrams.append((handshake.answer, handshake.peer))
        elif answer.refusal:
            refused = self._refuse(handshake.peer, answer.refusal, xid=handshake.xid)
            if answer.refusal.code == Code.BUSY:
                handshake.repeats = Repeats()
            else:
                handshake.answer = refused

    def _answer_command(self, answer: CommandAnswer) -> Session | None:
        """Returns the session that is owed an `ok`."""
        session = self._sessions.of_sitting(answer.sitting)
        if session is None or session.link != answer.link:
            return None
        newest = answer.id == session.command_id
        if answer.refusal is None:
            if newest:
                session.repeats = session.answer = None
            return session
        refused = self._refuse(session.peer, answer.refusal, command_id=answer.id)
        if newest and session.repeats:
            session.repeats, session.answer = Repeats(), None if answer.refusal.code == Code.BUSY else refused
        return None

    def looked_up(self, session: Session, events: Sequence[Event]) -> None:
        table = session.place.table
        wire = [replies.wire_event(view(event, session.place.name)) for event in events]
        self.datagrams.append((next(replies.event_datagrams(table, self.heads[table], wire)), session.peer))

    def not_stored(self, messages: Sequence[Outbound]) -> None:
        """Tell the senders to try again. That is safe even if the broker did store these."""
        for message in messages:
            if isinstance(message, JoinRequest | WatchCommand):
                self.answer_opening(
                    OpeningAnswer(link=message.link, xid=message.xid, refusal=_CANNOT_STORE), 0
                )
            elif not isinstance(message, Presence):
                command_id = message.id if isinstance(message, BuyRequest) else message.order.id
                self._answer_command(
                    CommandAnswer(
                        link=message.link, sitting=message.sitting, id=command_id, refusal=_CANNOT_STORE
                    )
                )

    def expire(self, now: float) -> None:
        self._sessions.expire(now)
        self._handshakes = {
            key: handshake
            for key, handshake in self._handshakes.items()
            if now < handshake.heard_at + 2 * COOKIE_SECONDS
        }

    def _send(self, session: Session, events: Sequence[bytes], ok: int | None = None) -> None:
        table = session.place.table
        for data in replies.event_datagrams(table, self.heads[table], events, ok):
            self.datagrams.append((data, session.peer))

    def _refuse(
        self,
        peer: Peer,
        refusal: Refusal,
        *,
        xid: str | None = None,
        command_id: int | None = None,
        limit: int = MAX_REPLY_BYTES,
    ) -> bytes | None:
        data = replies.error(refusal.code, refusal.message, xid=xid, command_id=command_id, limit=limit)
        if data:
            self.datagrams.append((data, peer))
        return data

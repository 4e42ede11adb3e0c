"""The server's end of the protocol, with no sockets and no broker: it fills outboxes for others to empty."""

from collections.abc import Sequence
from math import inf
from random import Random

from felt.base.errors import Code
from felt.base.limits import KEEPALIVE_SECONDS, MAX_AMPLIFICATION, MAX_REPLY_BYTES
from felt.engine.events import Left, RulesChanged
from felt.engine.interface.events import Event
from felt.engine.terms import Terms
from felt.engine.tournament.names import first_table
from felt.engine.views import view
from felt.messages import keys, kinds
from felt.protocol import replies
from felt.protocol.access import Access
from felt.protocol.requests import BadRequestError, Command, Opening, Sync, read_request
from felt_edge.handshakes import Handshakes
from felt_edge.lobby import Lobby
from felt_edge.news import News
from felt_edge.outbox import OVERLOADED, Outbound, Outbox
from felt_edge.sessions import Peer, Repeats, Session, Sessions
from felt_edge.usual_commands import order_in, read_usual

_STALLED_SECONDS = 1
_REJOIN = kinds.Refusal(code=Code.REJOIN, message="Join again.")
_REPLACED = kinds.Refusal(code=Code.REPLACED, message="Your seat was resumed from somewhere else.")
_WATCHING = kinds.Refusal(code=Code.NOT_SEATED, message="You are only watching.")

_ELSEWHERE = kinds.Refusal(code=Code.NO_SUCH_TABLE, message="That is no table of your tournament.")


class Edge:
    def __init__(self, chance: Random, access: Access) -> None:
        self.outbox, self.lobby, self.sessions = Outbox(access.max_queued), Lobby(access), Sessions(chance)
        self.handshakes = Handshakes(access, self.lobby, self.sessions, self.outbox, chance)
        self.lookups: dict[Session, int] = {}  # who wants the events after which number
        # For each shard: when its last answer came, and when the command that it answers was passed on.
        self._progress: dict[int, tuple[float, float]] = {}

    def receive(self, data: bytes, sender: Peer, now: float) -> None:
        if usual := read_usual(data):
            token, order = usual
            self._command(token, order, data, sender, now)
            return
        try:
            request = read_request(data)
        except BadRequestError as error:
            session = self.sessions.find(error.token, sender)
            peer = session.peer if session else sender.at_port(error.port)
            limit = MAX_REPLY_BYTES if session else _reply_limit(data, sender)
            self.outbox.refuse(peer, kinds.Refusal.of(error), xid=error.xid, command_id=error.id, limit=limit)
            return
        if isinstance(request, Command):
            self._command(request.token, order_in(request), data, sender, now)
        elif isinstance(request, Sync):
            if session := self._heard_from(request.token, None, data, sender, now):
                self._sync(session, request, now)
        elif isinstance(request, Opening):
            self.handshakes.receive(request, sender.at_port(request.port), _reply_limit(data, sender), now)

    def _heard_from(
        self, token: str, command_id: int | None, data: bytes, sender: Peer, now: float
    ) -> Session | None:
        """None if the token no longer counts, which its sender is told."""
        if not (session := self.sessions.find(token, sender)):
            self.outbox.refuse(sender, _REJOIN, command_id=command_id, limit=_reply_limit(data, sender))
            return None
        session.heard_at = now
        if session.replaced:
            self.outbox.refuse(session.peer, _REPLACED, command_id=command_id)
            return None
        return session

    def _sync(self, session: Session, sync: Sync, now: float) -> None:
        if sync.table is not None and sync.table != session.place.table:
            # Only the client knows when it has read its last table to the end, so it says when it moves.
            if first_table(sync.table) != session.place.tournament or sync.table not in self.lobby.heads:
                self.outbox.refuse(session.peer, _ELSEWHERE)
                return
            session = self.sessions.move(session, sync.table)
        sitting, after = session.place.sitting, sync.after
        if sitting and now > session.reported_at + KEEPALIVE_SECONDS * 2 / 3 and self.outbox.room:
            session.reported_at = now
            self.outbox.post(session.shard.commands, kinds.Presence(sitting=sitting))
        if after < self.lobby.heads[session.place.table]:
            self.lookups[session] = after
        else:
            self._send_head(session)

    def _command(self, token: str, command: kinds.Order, data: bytes, sender: Peer, now: float) -> None:
        if not (session := self._heard_from(token, command.id, data, sender, now)):
            return
        sitting = session.place.sitting
        if sitting is None:
            if command.op == "leave":
                self.sessions.dismiss(session, now)
                self._send_head(session, ok=command.id)
            else:
                self.outbox.refuse(session.peer, _WATCHING, command_id=command.id)
            return
        is_repeat = command.id == session.command_id and bool(session.repeats and session.repeats.has_begun)
        if command.id > session.command_id:
            session.command_id, session.repeats, session.answer = command.id, Repeats(), None
        newest = command.id == session.command_id
        if newest and session.answer:
            self.outbox.datagrams.append((session.answer, session.peer))
        elif newest and session.repeats is None:
            self._send_head(session, ok=command.id)
        elif not self.outbox.room:
            self.outbox.refuse(session.peer, OVERLOADED, command_id=command.id)
        elif is_repeat and self._is_queued(session, now):
            return
        elif not newest or (session.repeats and session.repeats.allows(now)):
            session.reported_at = session.passed_on_at = now
            self._forward(command, session, sitting)

    def _is_queued(self, session: Session, now: float) -> bool:
        """Whether the dealer is still at work on earlier commands. Copies would put it further behind."""
        answered_at, passed_on_at = self._progress.get(session.shard.number, (-inf, inf))
        return now < answered_at + _STALLED_SECONDS and passed_on_at < session.passed_on_at

    def _forward(self, command: kinds.Order, session: Session, sitting: int) -> None:
        if command.op != "buy":
            play = kinds.PlayCommand(client_id=session.client_id, sitting=sitting, order=command)
            self.outbox.post(session.shard.commands, play)
            return
        request = kinds.BuyRequest(
            client_id=session.client_id,
            sitting=sitting,
            id=command.id,
            chips=command.chips,
            terms=Terms.of(session.place.rule_set, own=bool(session.place.opener)),
            shard=session.shard.number,
        )
        self.outbox.post(keys.REQUESTS, request)

    def follow(self, commit: kinds.FeedEntry, now: float) -> None:
        """Pass on one of a dealer's commits: each viewer gets its events, with the `ok` that is theirs."""
        all_news = [News(log) for log in commit.logs if log.events]
        self.lobby.update(commit.tables)
        self.lobby.update_standings(commit.standings, now)
        for news in all_news:
            self.lobby.note_head(news.table, news.head)
        oks: dict[Session, int] = {}
        for answer in commit.answers:
            if isinstance(answer, kinds.OpeningAnswer):
                self.handshakes.answer(answer, now)
            elif session := self._answer_command(answer):
                self._progress[session.shard.number] = now, session.passed_on_at
                if session in oks:
                    self._send_head(session, ok=oks[session])
                oks[session] = answer.id
        for news in all_news:
            self._push(news, oks, now)
        for session, command_id in oks.items():
            self._send_head(session, ok=command_id)

    def _push(self, news: News, oks: dict[Session, int], now: float) -> None:
        table, head, outgoing = news.table, self.lobby.heads[news.table], self.outbox.datagrams
        for_all: list[bytes] = []  # who are owed no `ok`, if there are no secrets
        for session in self.sessions.audience(table):
            ok = oks.pop(session, None)
            if ok is None and news.is_public:
                datagrams = for_all = for_all or replies.event_datagrams(table, head, news.seen_by(None))
            else:
                datagrams = replies.event_datagrams(table, head, news.seen_by(session.place.name), ok)
            for data in datagrams:
                outgoing.append((data, session.peer))
        for event in news.read:
            if (
                type(event) is Left
                and not event.moved_to
                and (gone := self.sessions.of_sitting(event.sitting))
            ):
                self.sessions.dismiss(gone, now)
            elif type(event) is RulesChanged:
                for session in self.sessions.audience(table):
                    session.place = session.place.model_copy(update={"rule_set": event.rule_set})

    def _answer_command(self, answer: kinds.CommandAnswer) -> Session | None:
        """Returns the session that is owed an `ok`."""
        session = self.sessions.of_sitting(answer.sitting)
        if session is None or session.client_id != answer.client_id:
            return None
        newest = answer.id == session.command_id
        if answer.refusal is None:
            if newest:
                session.repeats = session.answer = None
            return session
        # With the head, the client can tell whether a `buy` that this command went ahead of was taken first.
        table = session.place.table
        refused = self.outbox.refuse(
            session.peer, answer.refusal, command_id=answer.id, table=table, head=self.lobby.heads[table]
        )
        if newest and session.repeats:
            session.repeats, session.answer = Repeats(), None if answer.refusal.code == Code.BUSY else refused
        return None

    def looked_up(self, session: Session, after: int, events: Sequence[Event]) -> None:
        """`events` are the first that the table's log holds after `after`."""
        table = session.place.table
        if events and events[0].seq > after + 1:
            data = replies.archived(table, after, events[0].seq)
        else:
            wire = [replies.wire_event(view(event, session.place.name)) for event in events]
            data = replies.event_datagrams(table, self.lobby.heads[table], wire)[0]
        self.outbox.datagrams.append((data, session.peer))

    def put_off(self, messages: Sequence[Outbound], busy: kinds.Refusal, now: float) -> None:
        """Tell the senders to try again. That is safe even if the broker did store these."""
        for message in messages:
            match message:
                case (
                    kinds.JoinRequest(client_id=client, xid=xid)
                    | kinds.WatchCommand(client_id=client, xid=xid)
                    | kinds.AccountRequest(client_id=client, xid=xid)
                    | kinds.WinningsRequest(client_id=client, xid=xid)
                ):
                    self.handshakes.answer(kinds.OpeningAnswer(client_id=client, xid=xid, refusal=busy), now)
                case kinds.BuyRequest(id=number) | kinds.PlayCommand(order=kinds.Order(id=number)):
                    client, sitting = message.client_id, message.sitting
                    answer = kinds.CommandAnswer(client_id=client, sitting=sitting, id=number, refusal=busy)
                    self._answer_command(answer)

    def expire(self, now: float) -> None:
        self.sessions.expire(now)
        self.handshakes.expire(now)
        if closed := self.lobby.heads.keys() - self.lobby.tables.keys():  # players' own
            in_use = set(map(first_table, self.sessions.tables_in_use()))
            for table in closed:
                if first_table(table) not in in_use and first_table(table) not in self.lobby.tables:
                    del self.lobby.heads[table]

    def _send_head(self, session: Session, ok: int | None = None) -> None:
        """A datagram with no events: it says how far the table's log goes, and may accept a command."""
        table = session.place.table
        for data in replies.event_datagrams(table, self.lobby.heads[table], (), ok):
            self.outbox.datagrams.append((data, session.peer))


def _reply_limit(request: bytes, sender: Peer) -> int:
    """For a sender who has shown no live token, and whose address may be forged."""
    return MAX_REPLY_BYTES if sender.secure else min(MAX_AMPLIFICATION * len(request), MAX_REPLY_BYTES)

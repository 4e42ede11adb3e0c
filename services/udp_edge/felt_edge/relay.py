"""Carrying the edge's messages to the broker, and the broker's back, in batches."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count
from pathlib import Path
from random import Random

import structlog

from felt.base.errors import UNREADABLE, Code, first_fault
from felt.base.limits import MAX_READ
from felt.base.records import encode
from felt.base.runtime import in_background
from felt.engine.interface.events import Event
from felt.engine.menu import Menu
from felt.engine.registry import event_reader
from felt.engine.tournament.names import first_table
from felt.messages import keys, kinds
from felt.messages.batch import StoreDamagedError
from felt.protocol.access import Access
from felt.protocol.text import is_text
from felt.storage.archive.history import History
from felt.storage.backoff import Backoff
from felt.storage.dead_letters import dead_letter
from felt.storage.lease import check_room
from felt.storage.store import Cursor, Entry, Store, StoreDownError, read_heads, read_shards, tip
from felt.storage.table_logs import read_listings
from felt.storage.tournaments import read_tournaments
from felt_edge.closed_tables import ClosedTables
from felt_edge.edge import Edge
from felt_edge.inbox import Inbox
from felt_edge.old_events import EVENTS_PER_SYNC, OldEvents, with_old_rules
from felt_edge.outbox import OVERLOADED, Outbound
from felt_edge.sessions import Peer, Session
from felt_edge.text_gateway import TextGateway
from felt_edge.uptime import Uptime

_WAIT_SECONDS = 2
_SURVEY_SECONDS = 1
_SURVEYS_PER_EXPIRY = 5
_REPORT_SECONDS = 1
_TEXT_SECONDS = 0.25
_CANNOT_STORE = kinds.Refusal(code=Code.BUSY, message="The room cannot store anything just now.")

log = structlog.get_logger()


class Relay:
    def __init__(
        self,
        store: Store,
        send: Callable[[bytes, Peer], None],
        chance: Random,
        access: Access | None = None,
        archive: Path | None = None,
    ) -> None:
        access = access or Access()
        self._edge, self._store, self._send = Edge(chance, access), store, send
        self._text, self._has_text = TextGateway(self._edge, chance, access), asyncio.Event()
        self._has_outbound, self._has_lookups = asyncio.Event(), asyncio.Event()
        self._old_events = OldEvents(store, archive, self._edge, self._flush)
        self._uptime = Uptime(asyncio.get_running_loop().time)
        self.now = self._uptime.now
        history = History(store, archive, seek=True)
        self._closed_tables = ClosedTables(history, self._edge.handshakes, self._flush, self.now)
        self._outages_told = 0
        self._inbox = cache(partial(Inbox, store, most=access.max_queued))
        self._shards = [keys.DEALER]
        self._feed_numbers: dict[str, int] = {}  # of the entry last read in each feed
        self._shown: dict[str, Cursor] = {}  # the newest entry of each feed that players were sent
        self._in_lobby: set[str] = set()  # the feeds whose part of the lobby is up to date

    def knows(self, token: str, sender: Peer) -> bool:
        return self._edge.sessions.find(token, sender) is not None

    def receive(self, datagrams: Iterable[tuple[bytes, Peer]]) -> None:
        now = self.now()
        for data, sender in datagrams:
            try:
                (self._text if is_text(data) else self._edge).receive(data, sender, now)
            except Exception:
                log.exception("a datagram could not be handled")
        self._flush()

    def _flush(self) -> None:
        for data, peer in self._text.exchange(self.now()):
            self._send(data, peer)
        if self._edge.outbox.messages:
            self._has_outbound.set()
        if self._edge.lookups:
            self._has_lookups.set()
        if self._edge.handshakes.for_closed_tables:
            self._closed_tables.wanted.set()
        if self._text.players:
            self._has_text.set()

    async def run(self) -> None:
        jobs = self._follow(), self._submit(), self._look_up(), self._keep_checking(), self._tick_text()
        async with in_background(*jobs, self._old_events.run(), self._closed_tables.run()) as tasks:
            await asyncio.gather(*tasks)

    async def _submit(self) -> None:
        while await self._has_outbound.wait():
            self._has_outbound.clear()
            for key, batch in self._edge.outbox.take_messages().items():
                try:
                    self._put_off(await self._inbox(key).add(batch), OVERLOADED)
                except StoreDownError:
                    self._put_off(batch, _CANNOT_STORE)
                    self._uptime.note_outage()

    def _put_off(self, messages: Sequence[Outbound], busy: kinds.Refusal) -> None:
        if messages:
            self._edge.put_off(messages, busy, self.now())
            self._flush()

    async def _follow(self) -> None:
        cursors: dict[str, str] = {}
        backoff = Backoff()
        while True:
            try:
                if not cursors:
                    await self._survey()
                    cursors[keys.ANSWERS] = await tip(self._store, keys.ANSWERS)
                for shard in self._shards:
                    if shard.feed not in self._in_lobby:
                        # The tip comes before the lobby, so that no change falls between the two.
                        cursors[shard.feed] = cursors.get(shard.feed) or await tip(self._store, shard.feed)
                        await self._load_lobby(shard)
                self._tell_of_outage()
                for key, entries in (await self._store.read(cursors, MAX_READ, _WAIT_SECONDS)).items():
                    for entry in entries:
                        # A feed that counts afresh has gone backwards, unless a stranger has written to it.
                        if (shown := self._shown.get(key)) and entry.number != shown.number + 1:
                            await self._check_shown(self._shard_of(key))
                        cursors[key] = entry.id
                        await self._take(key, entry)
                        self._flush()
                backoff.succeeded()
            except StoreDownError as error:
                await backoff.failed(error)
                self._uptime.note_outage()

    def _tell_of_outage(self) -> None:
        """So that the players' clocks start afresh."""
        if self._outages_told != self._uptime.outages:
            self._outages_told = self._uptime.outages
            for shard in self._shards:
                self._report_to(shard)

    def _report_to(self, shard: keys.Shard, call: kinds.RollCall | None = None) -> None:
        report = kinds.EdgeAtWork(seconds=self._uptime.seconds_since_outage(), call=call)
        self._edge.outbox.post(shard.commands, report)
        self._has_outbound.set()

    def _shard_of(self, feed: str) -> keys.Shard:
        return next(shard for shard in self._shards if shard.feed == feed)

    async def _check_shown(self, shard: keys.Shard) -> None:
        """If the feed has lost what was shown, have the dealer halt the room, and raise StoreDamagedError.

        An edge can read a commit whose reply never reaches the dealer. If the broker then loses that commit,
        only the edge knows that players have seen its cards.
        """
        if (shown := self._shown.get(shard.feed)) is None:
            return
        # A feed is trimmed from its start, so an entry that has gone while an older one stays is lost.
        if nearest := await self._store.newest(shard.feed, 1, shown.id):
            is_lost = nearest[0].id != shown.id
        else:
            is_lost = (await read_heads(self._store, shard)).get(shard.feed, 0) < shown.number
        while is_lost:
            await check_room(self._store)
            await self._store.submit(shard.commands, [encode(kinds.LostCommit(number=shown.number))])
            await asyncio.sleep(_REPORT_SECONDS)

    async def _survey(self) -> None:
        """Find the shards. New players go only to those whose feed is followed and whose dealer is there."""
        self._shards = await read_shards(self._store, len(self._shards))
        if len(self._shards) > 1:
            followed = [shard for shard in self._shards if shard.feed in self._feed_numbers]
            open_shards = [shard.number for shard in followed if await self._store.is_at_work(shard)]
            self._edge.lobby.open_shards = open_shards or [0]

    async def _load_lobby(self, shard: keys.Shard) -> None:
        await check_room(self._store)
        lobby, heads = self._edge.lobby, await read_heads(self._store, shard)
        if menu := shard is keys.DEALER and (await self._store.mapping(shard.lobby)).get("menu"):
            lobby.set_menu(Menu.model_validate_json(menu))
        listings = await read_listings(self._store, [shard])
        lobby.update(listings.values())
        lobby.heads |= {table: heads.get(keys.table_log(table), 0) for table in listings}
        # A player who was out of touch may still have a tournament's broken tables to read.
        logged = {key.partition(":table:")[2]: head for key, head in heads.items() if keys.is_table_log(key)}
        lobby.heads |= {table: head for table, head in logged.items() if first_table(table) in listings}
        try:
            standings = (await read_tournaments(self._store, [shard])).values()
            lobby.update_standings(sorted(standings, key=lambda each: each.at), self.now())
        except (StoreDamagedError, StoreDownError) as error:
            # A Redis user made for release one may not read them. Play goes on, and the feed brings new ones.
            await check_room(self._store)  # which fails too in an outage
            log.warning("the standings were skipped", reason=str(error))
        self._feed_numbers.setdefault(shard.feed, heads.get(shard.feed, 0))
        self._in_lobby.add(shard.feed)

    async def _take(self, key: str, entry: Entry) -> None:
        try:
            if key == keys.ANSWERS:
                if isinstance(answer := kinds.read_answer(entry.data), kinds.OpeningAnswer):
                    self._edge.handshakes.answer(answer, self.now())
            elif (number := entry.number) is not None:
                commit = kinds.read_feed(entry.data)
                if commit.menu and key == keys.FEED:
                    self._edge.lobby.set_menu(commit.menu)
                self._edge.follow(commit, self.now())
                if number > self._shown.get(key, Cursor()).number:
                    self._shown[key] = Cursor(entry.id, number)
                if commit.roll_call:
                    self._report_to(self._shard_of(key), commit.roll_call)
                # Clients repair a gap in the events; the lobby's is ours to repair.
                if number != self._feed_numbers[key] + 1:
                    self._in_lobby.discard(key)
                self._feed_numbers[key] = number
        except UNREADABLE as error:
            log.warning("an entry was skipped", stream=key, id=entry.id, reason=first_fault(error))
            if key == keys.ANSWERS:  # the feed's are set aside by the bank, but these have no other reader
                await self._store.submit(keys.BANK.dead, [dead_letter(key, entry, first_fault(error))])

    async def _look_up(self) -> None:
        while await self._has_lookups.wait():
            self._has_lookups.clear()
            lookups = self._take_recent_lookups()
            if not lookups:
                continue
            heads = self._edge.lobby.heads
            wanted = [
                (keys.table_log(session.place.table), f"{after + 1}-0", f"{heads[session.place.table]}-0")
                for session, after in lookups.items()
            ]
            with suppress(StoreDownError):  # the clients ask again
                pages = await self._store.ranges(wanted, EVENTS_PER_SYNC)
                for (session, after), page in zip(lookups.items(), pages, strict=True):
                    if page and page[0].id != f"{after + 1}-0":
                        self._old_events.ask(session, after)
                    else:
                        events = _events(page, session.place.rule_set.game)
                        self._edge.looked_up(session, after, with_old_rules(events, session.place))
                self._flush()

    def _take_recent_lookups(self) -> dict[Session, int]:
        """Those that the broker may be able to answer. The rest go to the archive."""
        lookups, self._edge.lookups, recent = self._edge.lookups, {}, {}
        for session, after in lookups.items():
            if self._old_events.is_archived(session.place.table, after + 1):
                self._old_events.ask(session, after)
            else:
                recent[session] = after
        return recent

    async def _tick_text(self) -> None:
        while await self._has_text.wait():
            await asyncio.sleep(_TEXT_SECONDS)
            self._has_text.clear()
            self._text.tick()
            self._flush()

    async def _keep_checking(self) -> None:
        for turn in count(1):
            await asyncio.sleep(_SURVEY_SECONDS)
            self.now()
            with suppress(StoreDownError):
                await self._survey()
                for shard in self._shards:
                    await self._check_shown(shard)
                if turn % _SURVEYS_PER_EXPIRY == 0:
                    await check_room(self._store)
            if turn % _SURVEYS_PER_EXPIRY == 0:
                self._edge.expire(self.now())


def _events(page: list[Entry], game: str) -> list[Event]:
    try:
        return [event_reader(game)(entry.data) for entry in page]
    except UNREADABLE as error:
        log.warning("a table's log cannot be read", id=page[0].id, reason=first_fault(error))
        return []

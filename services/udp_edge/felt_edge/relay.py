"""Carrying the edge's messages to the broker, and the broker's back, in batches."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from random import Random

import structlog

from felt.errors import first_fault
from felt.games.events import Event
from felt.limits import MAX_BATCH
from felt.protocol.door import Door
from felt.protocol.text import is_text
from felt.records import UNREADABLE, encode
from felt.streams import keys
from felt.streams.backoff import Backoff
from felt.streams.lease import check_room
from felt.streams.messages import BuyRequest, JoinRequest, read_answer, read_feed
from felt.streams.poison import dead_letter
from felt.streams.store import Entry, Store, StoreDownError, read_heads, tip
from felt.streams.table_logs import read_listings
from felt.table.events import event_reader
from felt.table.menu import Menu
from felt_edge.edge import Edge, Outbound
from felt_edge.sessions import Peer
from felt_edge.text_desk import TextDesk

_EVENTS_PER_SYNC = 16  # more never fit a datagram
_WAIT_SECONDS = 2
_EXPIRE_SECONDS = 5
_TEXT_SECONDS = 0.25

log = structlog.get_logger()


class Relay:
    def __init__(
        self,
        store: Store,
        send: Callable[[bytes, Peer], None],
        chance: Random,
        door: Door | None = None,
    ) -> None:
        door = door or Door()
        self._edge, self._store, self._send = Edge(chance), store, send
        self._text, self._has_text = TextDesk(self._edge, chance, door.text_from), asyncio.Event()
        self._has_outbound, self._has_lookups = asyncio.Event(), asyncio.Event()
        self._now = asyncio.get_running_loop().time
        self._feed_number = 0
        self._lobby_is_stale = True

    def receive(self, datagrams: Iterable[tuple[bytes, Peer]]) -> None:
        now = self._now()
        for data, sender in datagrams:
            try:
                (self._text if is_text(data) else self._edge).receive(data, sender, now)
            except Exception:
                log.exception("a datagram could not be handled")
        self._flush()

    def _flush(self) -> None:
        for data, peer in self._text.exchange(self._now()):
            self._send(data, peer)
        if self._edge.outbound:
            self._has_outbound.set()
        if self._edge.lookups:
            self._has_lookups.set()
        if self._text.players:
            self._has_text.set()

    async def run(self) -> None:
        tasks = [
            asyncio.create_task(job())
            for job in (self._follow, self._submit, self._look_up, self._keep_house, self._mind_text)
        ]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _submit(self) -> None:
        while await self._has_outbound.wait():
            self._has_outbound.clear()
            messages, self._edge.outbound = self._edge.outbound, []
            inboxes: dict[str, list[Outbound]] = {}
            for message in messages:
                key = keys.REQUESTS if isinstance(message, JoinRequest | BuyRequest) else keys.COMMANDS
                inboxes.setdefault(key, []).append(message)
            for key, batch in inboxes.items():
                try:
                    await self._store.submit(key, [encode(message) for message in batch])
                except StoreDownError:
                    self._edge.not_stored(batch)
                    self._flush()

    async def _follow(self) -> None:
        cursors: dict[str, str] = {}
        backoff = Backoff()
        while True:
            try:
                # The tips come before the lobby, so that no change falls between the two.
                cursors = cursors or {key: await tip(self._store, key) for key in (keys.FEED, keys.ANSWERS)}
                if self._lobby_is_stale:
                    await self._load_lobby()
                for key, entries in (await self._store.read(cursors, MAX_BATCH, _WAIT_SECONDS)).items():
                    for entry in entries:
                        cursors[key] = entry.id
                        await self._take(key, entry)
                        self._flush()
                backoff.succeeded()
            except StoreDownError as error:
                await backoff.failed(error)

    async def _load_lobby(self) -> None:
        await check_room(self._store)
        heads = await read_heads(self._store, keys.DEALER)
        menu, listings = (await self._store.mapping(keys.LOBBY)).get("menu"), await read_listings(self._store)
        self._edge.lobby.update(Menu.model_validate_json(menu) if menu else None, listings.values())
        self._edge.heads |= {table: heads.get(keys.table_log(table), 0) for table in listings}
        self._feed_number, self._lobby_is_stale = heads.get(keys.FEED, 0), False

    async def _take(self, key: str, entry: Entry) -> None:
        try:
            if key == keys.ANSWERS:
                self._edge.answer_opening(read_answer(entry.data), self._now())
            elif entry.number is not None:
                self._edge.follow(read_feed(entry.data), self._now())
                # Clients repair a gap in the events; the lobby's is ours to repair.
                self._lobby_is_stale |= entry.number != self._feed_number + 1
                self._feed_number = entry.number
        except UNREADABLE as error:
            log.warning("an entry was skipped", stream=key, id=entry.id, reason=first_fault(error))
            if key == keys.ANSWERS:  # the feed's are set aside by the bank, but these have no other reader
                await self._store.submit(keys.BANK.dead, [dead_letter(key, entry, first_fault(error))])

    async def _look_up(self) -> None:
        while await self._has_lookups.wait():
            self._has_lookups.clear()
            lookups, self._edge.lookups = self._edge.lookups, {}
            wanted = [
                (
                    keys.table_log(session.place.table),
                    f"{after + 1}-0",
                    f"{self._edge.heads[session.place.table]}-0",
                )
                for session, after in lookups.items()
            ]
            with suppress(StoreDownError):  # the clients ask again
                for session, page in zip(
                    lookups, await self._store.ranges(wanted, _EVENTS_PER_SYNC), strict=True
                ):
                    self._edge.looked_up(session, _events(page, session.place.rule_set.game))
                self._flush()

    async def _mind_text(self) -> None:
        while await self._has_text.wait():
            await asyncio.sleep(_TEXT_SECONDS)
            self._has_text.clear()
            self._text.tick()
            self._flush()

    async def _keep_house(self) -> None:
        while True:
            await asyncio.sleep(_EXPIRE_SECONDS)
            self._edge.expire(self._now())
            with suppress(StoreDownError):
                await check_room(self._store)


def _events(page: list[Entry], game: str) -> list[Event]:
    try:
        return [event_reader(game)(entry.data) for entry in page]
    except UNREADABLE as error:
        log.warning("a table's log cannot be read", id=page[0].id, reason=first_fault(error))
        return []

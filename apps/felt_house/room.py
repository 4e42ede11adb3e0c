"""Broker, dealers, bank and edge, each a process of its own, run as one."""

import asyncio
import os
import secrets
import socket
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from pathlib import Path
from typing import Literal, Self

import structlog
from pydantic import ValidationError

from felt.base.errors import BadInputError, FeltError, first_fault, unknown
from felt.base.limits import DEFAULT_WEB_PORT, KEEP_EVENTS, MAX_SHARDS, OPENING_CHIPS
from felt.client import FoundRoom, NoRoomError, Player, find_rooms, join, watch
from felt.client.autoplay import Autoplay
from felt.client.discovery import all_rules
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
from felt.client.known_rooms import note_own
from felt.client.room_keys import RoomKeys
from felt.engine.menu import build_menu
from felt.engine.registry import DEFAULT_RULES
from felt.engine.terms import MAX_STARTING_CHIPS
from felt.messages import keys
from felt.protocol.access import Access, Limits
from felt.storage.archive.history import note_place
from felt.storage.redis.store import RedisStore
from felt.storage.redis.users import READER
from felt.storage.store import StoreDownError, read_heads, read_shards, read_state
from felt_edge.certificate import fingerprint
from felt_edge.udp_socket import UdpSocket
from felt_house.broker import keep_pinging, start_broker
from felt_house.compaction import keep_compacting
from felt_house.folder import BrokerKind, BrokerNote, DataFolder
from felt_house.processes import Child
from felt_house.services import process_name
from felt_house.supervisor import Supervisor
from felt_web.listener import listen

_POLL_SECONDS = 0.05
_CATCH_UP_SECONDS = 3
_LOCK_WAIT_SECONDS = 5

log = structlog.get_logger()


class Room:
    """A room that is ready inside `async with`, and leaves no process behind.

    By default it is a throwaway one: on loopback, on any free port, with its data in a temporary folder.
    `rules` holds sections as `[rules.NAME]` does in felt.toml, and `limits` holds limits by their names;
    the other arguments are settings of `felt up`.
    A data folder remembers its `code` until it is given another, or "" for none.
    There is no web page unless `web_port` names a port, or is None, for 8121 or else any that is free.
    """

    def __init__(
        self,
        *,
        data: str | os.PathLike[str] | None = None,
        redis: str | None = None,
        broker: Literal["redis", "embedded"] | None = None,
        shards: int = 1,
        archive: str | os.PathLike[str] | None = None,
        keep_events: int = KEEP_EVENTS,
        certificate: str | os.PathLike[str] | None = None,
        metrics_port: int = 0,
        bind: str = "127.0.0.1",
        port: int = 0,
        web_port: int | None = 0,
        advertise: str | None = None,
        rules: Mapping[str, Mapping[str, object]] | None = None,
        default_rules: str = DEFAULT_RULES,
        offer: Sequence[str] | None = None,
        refill: bool = True,
        starting_chips: int = OPENING_CHIPS,
        text_from: Literal["private", "anywhere", "nowhere"] = "private",
        code: str | None = None,
        require_encryption: bool = False,
        limits: Mapping[str, int | str] | None = None,
        bots: int = 0,
        pace: float = 1.5,
        log_level: Literal["debug", "info", "warning", "error"] = "warning",
    ) -> None:
        if not 1 <= shards <= MAX_SHARDS:
            raise BadInputError(f"A room has from 1 to {MAX_SHARDS} shards, not {shards}.")
        if type(starting_chips) is not int or not 1 <= starting_chips <= MAX_STARTING_CHIPS:
            raise BadInputError(f"starting_chips is a whole number from 1 to {MAX_STARTING_CHIPS:,}.")
        self._shards, self._owner = shards, secrets.token_hex(8)
        self._archive, self._keep_events = _absolute(archive), keep_events
        self._certificate, self._metrics_port = _absolute(certificate), metrics_port
        self._data = None if data is None else Path(data)
        self._redis, self._kind = redis, BrokerKind(broker) if broker else None
        self._bind, self._port = bind, port
        self._access = _access(
            limits or {}, code=code or None, text_from=text_from, require_encryption=require_encryption
        )
        self._given_code = code and self._access.code
        self._menu = build_menu(rules or {}, default_rules, offer)
        self._refill, self._starting_chips = refill, starting_chips
        self._bots, self._pace, self._log_level = bots, pace, log_level
        self._web_port, self._advertise = web_port, advertise
        self._stack = AsyncExitStack()
        self._note: BrokerNote | None = None

    @property
    def host(self) -> str:
        """The address at which this machine reaches the room."""
        return "127.0.0.1" if self._bind == "0.0.0.0" else self._bind

    @property
    def port(self) -> int:
        return self._port

    @property
    def fingerprint(self) -> str:
        """Of the room's certificate, as clients show it."""
        return fingerprint(Path(self._access.certificate or ""))

    @property
    def web_url(self) -> str | None:
        return f"http://{self.host}:{self._web_port}/" if self._web_port else None

    @property
    def redis_url(self) -> str:
        """For reading the streams: the private broker's read-only URL, or the one that was given."""
        return self._url(READER)

    def join(
        self,
        name: str,
        *,
        rules: str | None = None,
        table: str | None = None,
        buy_in: int | None = None,
        players: int | None = None,
    ) -> AbstractAsyncContextManager[Player]:
        """`felt.client.join` at this room, with a key that is kept beside its data."""
        return join(
            name,
            key=RoomKeys(self._keyring, name),
            rules=rules,
            table=table,
            buy_in=buy_in,
            players=players,
            code=self._access.code,
            host=self.host,
            port=self.port,
        )

    def watch(self, table: str) -> AbstractAsyncContextManager[Player]:
        return watch(table, code=self._access.code, host=self.host, port=self.port)

    async def serve_forever(self) -> None:
        """Wait until cancelled. Raises FeltError if a service finds that it cannot go on."""
        await self._supervisor.wait()

    async def __aenter__(self) -> Self:
        try:
            await self._open()
        except BaseException:
            await self._stack.aclose()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stack.aclose()

    async def _open(self) -> None:
        folder = await self._open_folder()
        if folder:
            self._access.code = folder.settle_code(self._given_code)
        supervisor = self._supervisor = Supervisor(self._stack, folder, self._url, self._log_level)
        self._children = supervisor.children
        udp = self._stack.enter_context(UdpSocket(self._bind, self._port).socket)
        self._bind, self._port = udp.getsockname()
        page = self._open_web_port()
        self._access.web_port = self._web_port or None
        self._access.certificate = str(
            self._certificate or (folder.certificate if folder else self._keyring.folder / "certificate.pem")
        )
        self._access.trusted += f" {self.host}"  # the page's gateway and the house's bots come from there
        if folder and not self._redis:
            broker, self._note = await start_broker(folder, self._kind, self._log_level)
            supervisor.add(broker)
            if self._note.broker is BrokerKind.REDIS:
                supervisor.run(keep_compacting(self._note.url, lambda: broker.pid))
                supervisor.run(keep_pinging(self._note.reader_url, broker))
        store = await self._stack.enter_async_context(RedisStore(self._url(READER)))
        if self._redis:
            await store.ping()
        if self._metrics_port:
            supervisor.export_metrics(store, self._bind, self._metrics_port, self._keep_events)
        # So that the accounts which release one opened here still open. A new room has no certificate yet.
        with suppress(FeltError, OSError):
            note_own(self.fingerprint)
        archive = self._archive or (folder.archive if folder else None)
        self._start_services(store, udp, archive)
        await self._wait_until_ready(store)
        if archive:  # so that followers find it, even if the data folder has moved
            async with RedisStore(self._url("archiver")) as as_archiver:
                await note_place(as_archiver, archive)
        if page:
            self._start_web(page)
        supervisor.keep_alive()
        if archive:
            supervisor.keep_archiving(store, archive, self._keep_events)
        supervisor.run(self._run_bots())

    async def _open_folder(self) -> DataFolder | None:
        if self._data is None and self._redis:
            self._keyring = Keyring()  # the accounts outlive this room, so their keys must too
            return None
        folder = DataFolder(
            self._data or Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="felt-")))
        )
        if not await folder.wait_for_lock(_LOCK_WAIT_SECONDS):
            raise FeltError(
                f"The data folder {folder.path} is in use by another felt; stop that, or use another --data."
            )
        self._stack.callback(folder.unlock)
        self._keyring = Keyring(folder.keys)
        return folder

    def _open_web_port(self) -> socket.socket | None:
        if self._web_port == 0:
            return None
        page = listen(self._bind, self._web_port or DEFAULT_WEB_PORT, or_any=self._web_port is None)
        self._web_port = page.getsockname()[1]
        return self._stack.enter_context(page)

    def _start_web(self, page: socket.socket) -> None:
        web = Child.of_felt(
            "web",
            fd=_to_inherit(page),
            bind=self._bind,
            web_port=self._web_port,
            host=self.host,
            port=self._port,
            advertise=self._advertise,
            keys=str(self._keyring.folder),
            limits=self._access.model_dump(include=set(Limits.model_fields)),
            log_level=self._log_level,
        )
        self._supervisor.add(web)

    def _url(self, user: str) -> str:
        return self._note.url_of(user) if self._note else self._redis or ""

    def _start_services(self, store: RedisStore, udp: socket.socket, archive: Path | None) -> None:
        """They stop in reverse, so the bank goes last and posts what the dealers did."""
        self._supervisor.start(
            "bank", refill=self._refill, starting_chips=self._starting_chips, owner=self._owner
        )
        self._stack.push_async_callback(_let_the_bank_catch_up, store)
        self._start_dealers(self._shards)
        access = self._access.model_dump(mode="json")
        self._supervisor.start(
            "edge",
            fd=_to_inherit(udp),
            bind=self._bind,
            port=self._port,
            access=access,
            archive=archive and str(archive),
        )

    def _start_dealers(self, shards: int) -> None:
        menu, most = self._menu.model_dump(mode="json"), self._access.max_tables
        for shard in range(shards):
            name = process_name("dealer", shard)
            self._supervisor.start(name, menu=menu, shard=shard, max_tables=most, owner=self._owner)

    async def _wait_until_ready(self, store: RedisStore) -> None:
        while True:
            with suppress(StoreDownError, NoRoomError):
                # Players have chips on every shard that there has ever been, so each needs its dealer.
                shards = await read_shards(store, self._shards)
                self._start_dealers(len(shards))
                if all([await store.is_at_work(writer) for writer in (*shards, keys.BANK)]):
                    (room, *_) = await find_rooms(
                        host=self.host, port=self._port, rules=self._menu.default, timeout=0.1
                    )
                    if room.tables and await self._offers_own_menu(room, store):
                        return
            for child in self._children.values():
                child.check_started()
            await asyncio.sleep(_POLL_SECONDS)

    async def _offers_own_menu(self, room: FoundRoom, store: RedisStore) -> bool:
        """Until the dealer's first commit, the edge offers the rules of the room's last start."""
        if await store.call("GET", keys.DEALER.heartbeat) != self._owner.encode():
            return True  # this dealer stands by, and the menu is another's
        return room.default_rules == self._menu.default and await all_rules(room) == self._menu.rules

    async def _run_bots(self) -> None:
        async with asyncio.TaskGroup() as group:
            for _ in range(0 if self._menu.rules[self._menu.default].bots_need_inviting() else self._bots):
                group.create_task(self._run_bot())

    async def _run_bot(self) -> None:
        table = f"{self._menu.default}-1"
        try:
            await HouseBot(
                Autoplay(self._pace),
                self._keyring,
                self.host,
                self._port,
                table=table,
                code=self._access.code,
            ).run()
        except FeltError as error:
            log.warning("a house bot has stopped", reason=str(error))


def _to_inherit(bound: socket.socket) -> int | None:
    """The room keeps a port open for its child, so nobody else can take it while that starts or restarts.

    On Windows a child inherits no socket, and must bind its own.
    """
    if sys.platform == "win32":
        bound.close()
        return None
    return bound.fileno()


def _absolute(path: str | os.PathLike[str] | None) -> Path | None:
    return None if path is None else Path(path).expanduser().absolute()


def _access(limits: Mapping[str, int | str], **settings: object) -> Access:
    for name in limits:
        if name not in Limits.model_fields:
            raise unknown("limit", name, Limits.model_fields)
    try:
        return Access.model_validate({**limits, **settings})
    except ValidationError as error:
        raise BadInputError(f"{first_fault(error)}.") from None


async def _let_the_bank_catch_up(store: RedisStore) -> None:
    """So that a stopped room's accounts are up to date. Failing that, the bank does so at the next start."""
    with suppress(FeltError, TimeoutError):
        async with asyncio.timeout(_CATCH_UP_SECONDS):
            for shard in await read_shards(store):
                written = (await read_heads(store, shard)).get(shard.feed, 0)
                while (await read_state(store, keys.BANK)).cursor(shard.feed).number < written:
                    if not await store.is_at_work(keys.BANK):
                        return
                    await asyncio.sleep(0.02)

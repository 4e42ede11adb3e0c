"""What the gateway's visitors share: the room's address, its lobby, and work that outlives a socket."""

import asyncio
import hmac
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager
from math import inf
from typing import Any

from felt.base.errors import Code, RefusedError
from felt.base.names import fold_name
from felt.client import FeltError, FoundRoom, Player, find_rooms, join, watch
from felt.client.analysis import HouseEdges
from felt.client.autoplay import Autoplay
from felt.client.discovery import all_rules, all_tables
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
from felt.client.room_keys import RoomKeys
from felt.client.session import OUT_OF_REACH
from felt.engine.interface.rules import Rules
from felt.protocol.access import Limits
from felt.protocol.replies import Listing
from felt_web.address_limits import AddressLimits
from felt_web.holders import Holders
from felt_web.local_keys import LocalKeys
from felt_web.visitor import Message

_FRESH_SECONDS = 0.8
_CODE_GOOD_SECONDS = 10  # since a room can restart with another
_CHECK_SECONDS = 2
_MAX_BOTS = 32
_BOT_PACE = 1.0


class RoomClient:
    def __init__(
        self,
        host: str,
        port: int,
        keyring: Keyring,
        limits: Limits,
        encrypt: bool,
        bind: str,
        advertise: str | None,
        local_keys: LocalKeys | None,
    ) -> None:
        self.host, self.port, self.encrypt, self._keyring = host, port, encrypt, keyring
        self._reach: dict[str, Any] = {"host": host, "port": port, "encrypt": encrypt}
        self.bind, self.advertise, self._local_keys = bind, advertise, local_keys
        self.limits = AddressLimits(limits)
        self.edges, self.review_lock = HouseEdges(), asyncio.Lock()  # one long review at a time
        self.found: FoundRoom | None = None
        self.code: str | None = None  # the last that a visitor brought and the room took
        self._code_taken_at = -inf
        self.rules: dict[str, Rules] = {}
        self.tables: list[Listing] = []
        self.trouble: str | None = None
        self.holders = Holders()
        self._tasks: set[asyncio.Task[None]] = set()
        self._bots = 0
        self._refreshing, self._refreshed_at = asyncio.Lock(), -inf

    async def refresh(self, *, at_once: bool = False) -> None:
        """However many are looking at the lobby, the room is asked about once a second."""
        now = asyncio.get_running_loop().time
        async with self._refreshing:
            if now() < self._refreshed_at + _FRESH_SECONDS and not at_once:
                return
            try:
                room, *_ = await find_rooms(host=self.host, port=self.port, timeout=2)
                self.found, self.tables, self.rules = room, await all_tables(room), await all_rules(room)
                self.trouble = None
            except FeltError:
                self.trouble = OUT_OF_REACH
            self._refreshed_at = now()

    async def check_code(self, code: str | None) -> None:
        """Raises unless the room is open or this is its code, which the gateway learns only from the room."""
        if self.found is None or not self.found.locked:
            return
        if not code:
            raise RefusedError(Code.BAD_CODE, "This room has a code; ask its host.")
        now = asyncio.get_running_loop().time
        known = hmac.compare_digest(*(fold_name(each).encode() for each in (code, self.code or "")))
        if known and (self.trouble or now() < self._code_taken_at + _CODE_GOOD_SECONDS):
            return
        if self.trouble:
            raise FeltError(OUT_OF_REACH)
        if known:
            self._code_taken_at = now()  # so that the others who have it do not all ask as well
        try:
            await self._try_code(code)
        except FeltError as error:
            if known and not (isinstance(error, RefusedError) and error.code == Code.BAD_CODE):
                return
            self.code = None if known else self.code
            raise
        self.code, self._code_taken_at = code, now()

    async def _try_code(self, code: str) -> None:
        """The edge looks at the code before the table, so asking for no table takes no spectator's place."""
        try:
            async with self.watch("", code):
                pass
        except RefusedError as refusal:
            if refusal.code != Code.NO_SUCH_TABLE:
                raise

    async def check_table(self, table: str, code: str | None) -> None:
        """Raises if the room has no such table. A private one is in no list, so this tries to watch it."""
        try:
            async with watch(table, code=code, timeout=_CHECK_SECONDS, **self._reach):
                pass
        except FeltError as error:  # a room with no place for a spectator may still have a seat
            if isinstance(error, RefusedError) and error.code == Code.NO_SUCH_TABLE:
                raise

    @property
    def serves_one_machine(self) -> bool:
        """Whether this is the gateway of `felt play --gui`, whose page nobody else can reach."""
        return self._local_keys is not None

    def key_of(self, first: Message) -> str | RoomKeys:
        if self._local_keys is None or not first.key:
            return first.key
        return self._local_keys.keys(first.name, first.key)

    def watch(self, table: str, code: str | None) -> AbstractAsyncContextManager[Player]:
        return watch(table, code=code, **self._reach)

    def join(self, first: Message, own: dict[str, int] | None) -> AbstractAsyncContextManager[Player]:
        wanted = first.model_dump(
            include={"rules", "table", "players", "new_table", "buy_in", "resume", "code"}
        )
        private = first.private and own is not None
        return join(first.name, key=self.key_of(first), own=own, private=private, **wanted, **self._reach)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def invite_bot(self, table: str, code: str | None) -> None:
        """It plays until the last person has left that table."""
        if self._bots >= _MAX_BOTS:
            raise FeltError("All the house bots are busy.")
        self._bots += 1
        try:
            autoplay = Autoplay(_BOT_PACE, only_with_people=True)
            await HouseBot(autoplay, self._keyring, table=table, code=code, **self._reach).run(once=True)
        finally:
            self._bots -= 1

    async def aclose(self) -> None:
        self.edges.stop()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

"""Getting to a table: the room, its code, and a name that this machine and the room both allow."""

import getpass
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from felt.base.errors import Code, unknown
from felt.base.names import clean_code, clean_name
from felt.client import FoundRoom, Player, RefusedError, find_rooms, join, watch
from felt.client.discovery import all_rules, is_broadcast
from felt.client.keyring import Keyring
from felt.client.player import session_of
from felt.client.room_keys import RoomKeys
from felt.client.room_links import is_local
from felt.client.session import WHEN_PUT_OFF
from felt.presentation.displays import in_lobby_order, is_cash_game
from felt.presentation.table_form import form_for, read_form
from felt_terminal.turns import read_amount

_FIND_SECONDS = 5
_ALL = "all"


@dataclass(frozen=True)
class Query:
    """`clean` raises ValueError for what will not do, and `flag` is the way to answer beforehand."""

    question: str
    default: str | None = None
    clean: Callable[[str], str] = clean_name
    flag: str = "--name"


Ask = Callable[[Query], Awaitable[str]]
_Visit = Callable[..., AbstractAsyncContextManager[Player]]  # `join` or `watch`, still without the room


@dataclass(frozen=True)
class OwnTableWish:
    """A table to be opened. `typed` holds the fields of its form."""

    typed: Mapping[str, str | None] = field(default_factory=dict)
    private: bool = False


@dataclass
class SeatRequest:
    """What the command line asked for. `key` came with `name` in a link."""

    name: str | None = None
    rules: str | None = None
    table: str | None = None
    buy_in: int | None = None
    players: int | None = None
    demo: bool = False
    rounds: int | None = None
    key: str | None = None
    new_table: bool = False
    resume: bool = False
    use_key: str | None = None
    pace: float = 0  # of the demo, and of the bots that this person invites
    confirm_folds: bool = False
    own: OwnTableWish | None = None
    mute: bool = False

    def keys(self, name: str, keyring: Keyring) -> RoomKeys:
        """A link's key is for the link's name alone."""
        return RoomKeys(keyring, name, self.key if name == self.name else None, self.use_key)

    def visit(self, name: str, keyring: Keyring) -> _Visit:
        visit = partial(join, name, key=self.keys(name, keyring), buy_in=self.buy_in, players=self.players)
        return partial(
            visit, rules=self.rules, table=self.table, new_table=self.new_table, resume=self.resume
        )


@dataclass
class Venue:
    """The room, as far as it is known. A refusal is put to the person only where they are `interactive`.

    `advertise` is how others reach the user's own room: one on this machine, or one that `is_own`.
    `say` tells the person why they are kept waiting for a seat.
    """

    host: str | None
    port: int
    code: str | None = None
    encrypt: bool = True
    interactive: bool = True
    advertise: str | None = None
    is_own: bool = False
    say: Callable[[str], None] = lambda _: None

    async def find(self, rules: str | None = None) -> FoundRoom:
        room, *_ = await find_rooms(host=self.host, port=self.port, rules=rules, timeout=_FIND_SECONDS)
        if self.host is None or is_broadcast(self.host):  # else its fingerprint is kept under the name given
            self.host = room.host
        return room

    def address_for_others(self, room: FoundRoom) -> str | None:
        return self.advertise if self.is_own or is_local(room.host) else None

    def watch(self, table: str, ask: Ask) -> AbstractAsyncContextManager[Player]:
        return self._unlocked(partial(watch, table), ask)

    @asynccontextmanager
    async def sit(self, request: SeatRequest, keyring: Keyring, ask: Ask) -> AsyncIterator[Player]:
        request, own_table = await self._settle_own_table(request)
        first_time = keyring.usual_name() is None
        name = request.name or keyring.usual_name()
        if name is None:
            name = await ask(Query("Your name?", _login_name())) if self.interactive else _login_name()
        async with AsyncExitStack() as stack:
            while True:
                while not (claim := keyring.claim(name)):
                    name = await ask(Query(f"{name} is playing on this machine already. Another name?"))
                stack.callback(claim.release)
                try:
                    visit = partial(request.visit(name, keyring), **own_table)
                    player = await stack.enter_async_context(self._unlocked(visit, ask))
                    break
                except RefusedError as refusal:
                    if refusal.code in (Code.BAD_AMOUNT, Code.NO_FUNDS) and request.buy_in is not None:
                        await stack.aclose()
                        request = replace(request, buy_in=await self._another_buy_in(refusal, ask))
                        continue
                    if refusal.code == Code.NO_FUNDS:
                        advice = "Choose a table with a smaller buy-in, or ask the host for chips."
                        raise RefusedError(refusal.code, f"{refusal} {advice}") from None
                    bad_name = refusal.code == Code.BAD_REQUEST and refusal.message.startswith("name:")
                    if not (self.interactive and (bad_name or refusal.code == Code.BAD_KEY)):
                        raise
                    await stack.aclose()
                    request = replace(request, use_key=None)  # it was said of the first name
                    name = await ask(Query(f"{refusal.message} Your name?", name))
            if first_time:
                keyring.set_usual_name(name)
            yield player

    async def _settle_own_table(self, request: SeatRequest) -> tuple[SeatRequest, dict[str, object]]:
        """The request with its rule set named, and the arguments with which `join` opens the table."""
        if request.own is None:
            return request, {}
        room = await self.find(request.rules)
        menu = await all_rules(room)
        names = in_lobby_order(menu, room.default_rules)
        # Unless it is named, a cash game or else the first rule set that has the fields that were given.
        given = {field for field, text in request.own.typed.items() if text}
        fitting = [name for name in names if given <= {field.name for field in form_for(menu[name])}]
        cash_games = [name for name in fitting or names if is_cash_game(menu[name])]
        name = request.rules or (cash_games or fitting or names)[0]
        if name not in menu:
            raise unknown("rule set", name, names)
        changes = read_form(menu[name], request.own.typed)
        return replace(request, rules=name), {"own": changes, "private": request.own.private}

    async def _another_buy_in(self, refusal: RefusedError, ask: Ask) -> int | None:
        if not self.interactive:
            advice = "Give another --buy-in, or leave it out to bring as much as you may."
            raise RefusedError(refusal.code, f"{refusal} {advice}") from None
        answer = await ask(Query(f"{refusal} How many chips will you bring?", _ALL, _clean_chips, "--buy-in"))
        return read_amount(answer)

    @asynccontextmanager
    async def _unlocked(self, visit: _Visit, ask: Ask) -> AsyncIterator[Player]:
        visit = partial(visit, encrypt=self.encrypt, host=self.host, port=self.port, timeout=_FIND_SECONDS)
        async with AsyncExitStack() as stack:
            while True:
                telling = WHEN_PUT_OFF.set(lambda why: self.say(f"{why} Waiting."))
                try:
                    player = await stack.enter_async_context(visit(code=self.code))
                    break
                except RefusedError as refusal:
                    if refusal.code != Code.BAD_CODE:
                        raise
                    if not self.interactive:
                        raise RefusedError(refusal.code, f"{refusal} Then give it with --code.") from None
                    why = "That is not the code." if self.code else "This room has a code; its host knows it."
                    self.code = await ask(Query(f"{why} The room's code?", None, clean_code, "--code"))
                finally:
                    WHEN_PUT_OFF.reset(telling)
            self.host, self.port = session_of(player).transport.address
            yield player


def _clean_chips(typed: str) -> str:
    if (chips := typed.lower().replace(",", "").replace(" ", "")) != _ALL and read_amount(chips) is None:
        raise ValueError(f"give a whole number, or {_ALL} for as many as you may")
    return chips


def _login_name() -> str:
    with suppress(OSError, KeyError, ValueError):
        return clean_name(getpass.getuser())
    return "player"

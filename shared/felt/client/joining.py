"""Finding a room and taking a place in it."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

from pydantic import ValidationError

from felt.base.errors import Code, RefusedError, first_fault
from felt.base.limits import DEFAULT_PORT
from felt.client.discovery import FoundRoom, find_rooms
from felt.client.keyring import Keyring
from felt.client.player import Player
from felt.client.room_keys import KeyAttempts, RoomKeys
from felt.client.session import Session
from felt.engine.menu import rules_of_table
from felt.protocol.requests import Join, Watch


@asynccontextmanager
async def join(
    name: str,
    *,
    key: str | RoomKeys | None = None,
    rules: str | None = None,
    table: str | None = None,
    buy_in: int | None = None,
    players: int | None = None,
    new_table: bool = False,
    own: Mapping[str, object] | None = None,
    private: bool = False,
    resume: bool = False,
    bot: bool = False,
    code: str | None = None,
    encrypt: bool = True,
    host: str | None = None,
    port: int = DEFAULT_PORT,
    timeout: float = 10,
) -> AsyncIterator[Player]:
    """Find a room and sit down, or resume the seat that the name holds. Leaves when the block ends.

    Without `key`, the one that `felt play` keeps for the name in that room is used. A `bot` is labelled as
    one, and gives up its seat to a person when the table is full. `players` is how many a tournament is to
    have. `new_table` asks for an empty table, and `resume` for nothing but the seat that the name holds.
    `code` is the room's word, if its host has set one.

    `own` opens a table of the player's own, which plays `rules` with these fields changed, such as
    `{"small_blind": 25, "big_blind": 50}`. Others join it by its `table`. `private` opens one in no list.

    The visit is encrypted unless `encrypt` is false. A room on another machine is remembered by its
    fingerprint, and UntrustedRoomError is raised if that changes or if a later visit would be in plain.
    """
    try:
        opening = Join(
            xid="-",
            name=name,
            key="-" if key is None or isinstance(key, RoomKeys) else key,
            rules=rules,
            table=table,
            buy_in=buy_in,
            players=players,
            new_table=new_table,
            resume=resume,
            bot=bot,
            code=code,
            own=None if own is None else dict(own),
            private=private,
        )
    except ValidationError as error:
        raise RefusedError(Code.BAD_REQUEST, f"{first_fault(error)}.") from None
    key = RoomKeys(Keyring(), opening.name) if key is None else key
    room = await _choose(host, port, rules, table, timeout)
    if isinstance(key, str):
        async with (session := Session(opening, room, host, encrypt)).open(timeout):
            yield Player(session)
        return
    attempts = KeyAttempts(key)
    async with AsyncExitStack() as stack:
        while True:
            session = Session(opening, room, host, encrypt, attempts)
            try:
                await stack.enter_async_context(session.open(timeout))
                break
            except RefusedError as refusal:
                attempts.refused(refusal)
        attempts.taken()
        yield Player(session)


@asynccontextmanager
async def watch(
    table: str,
    *,
    code: str | None = None,
    encrypt: bool = True,
    host: str | None = None,
    port: int = DEFAULT_PORT,
    timeout: float = 10,
) -> AsyncIterator[Player]:
    """Follow a table as a spectator, from the start of its current round."""
    room = await _choose(host, port, None, table, timeout)
    session = Session(Watch(table=table, code=code), room, host, encrypt)
    async with session.open(timeout):
        yield Player(session)


async def _choose(
    host: str | None, port: int, rules: str | None, table: str | None, timeout: float
) -> FoundRoom:
    wanted = rules_of_table(table) if table else rules
    rooms = await find_rooms(host=host, port=port, rules=wanted, timeout=timeout)
    return next((room for room in rooms if any(t.table == table for t in room.tables)), rooms[0])

"""Bringing a browser to a table."""

from contextlib import AsyncExitStack, nullcontext, suppress

from felt.base.errors import Code, RefusedError, unknown
from felt.client import FeltError, Player
from felt.client.player import session_of
from felt.client.standings_reader import standings_at
from felt.engine.menu import rules_of_table
from felt.engine.tournament.names import first_table
from felt.engine.tournament.standings import Stage, Standings
from felt.presentation.table_form import read_form
from felt.protocol.own_tables import own_rules
from felt_web.holders import park
from felt_web.room_client import RoomClient
from felt_web.seat import Seat
from felt_web.tournament_news import ending
from felt_web.visitor import Message, Visitor


async def attend_table(visitor: Visitor, first: Message, room: RoomClient) -> None:
    try:
        await _attend(visitor, first, room)
    except RefusedError as refusal:
        # A tournament's tables close before it does, and it outlasts them all.
        if refusal.code != Code.NO_SUCH_TABLE or not (standings := await _standings(first, room)):
            raise
        if standings.state is Stage.FINISHED:
            words = ending(standings, first.name)
            visitor.show(lambda: {"show": "ending", "message": words, "tournament": standings.name})
        elif first.table != standings.name:
            await _attend(visitor, first.model_copy(update={"table": standings.name}), room)
        else:
            raise


async def _standings(first: Message, room: RoomClient) -> Standings | None:
    if first.table and room.found:
        with suppress(FeltError):
            return await standings_at(
                room.found, first.table, first.code, host=room.host, encrypt=room.encrypt
            )
    return None


async def _attend(visitor: Visitor, first: Message, room: RoomClient) -> None:
    # These come before joining, because that would take over whatever seat the name holds, and give it up.
    room.holders.check_return(first)
    await _check_request(visitor, first, room)
    own = _own_table(first, room)
    async with AsyncExitStack() as stack:
        player = await _enter(stack, visitor, first, own, room)
        if _is_elsewhere(player, first) and not session_of(player).in_a_round:
            await stack.aclose()
            player = await _enter(stack, visitor, first, own, room)
        holder = room.holders.take(first, player) if player.name else None
        try:
            seat = Seat(visitor, first, player, room)
            if _is_elsewhere(player, first):
                seat.tell("You are still in a round here. Leave this table to sit at another.")
            await seat.run()
        finally:
            if holder:
                holder.parked = room.spawn(park(holder, stack.pop_all()))


async def _check_request(visitor: Visitor, first: Message, room: RoomClient) -> None:
    if first.do != "sit" or first.resume:
        return
    if first.rules not in (None, *room.rules):
        await room.refresh(at_once=True)
    if room.trouble is None and first.rules not in (None, *room.rules):
        raise RefusedError(Code.NO_SUCH_TABLE, str(unknown("rule set", first.rules or "", room.rules)))
    if (
        room.trouble is None
        and first.table
        and all(each.table != first_table(first.table) for each in room.tables)
    ):
        room.limits.count_join(visitor.address)  # or private tables could be guessed at without limit
        await room.check_table(first.table, first.code)


def _own_table(first: Message, room: RoomClient) -> dict[str, int] | None:
    """The rule fields that the form changes, if the visitor has filled one in."""
    if first.form is None:
        return None
    if (rules := room.rules.get(first.rules or "")) is None:
        raise FeltError(room.trouble or "Choose a game for the table.")
    own_rules(rules, changes := read_form(rules, first.form))
    return changes


async def _enter(
    stack: AsyncExitStack, visitor: Visitor, first: Message, own: dict[str, int] | None, room: RoomClient
) -> Player:
    limits, address = room.limits, visitor.address
    limits.count_join(address)
    await room.holders.clear_away(first)
    visit = room.watch(first.table or "", first.code) if first.do == "watch" else room.join(first, own)
    may_be_new = first.do == "sit" and not first.resume
    if own is not None:
        limits.count_table(address)
    try:
        with limits.guess(address), limits.new_name(address, first.name) if may_be_new else nullcontext():
            player = await stack.enter_async_context(visit)
    except RefusedError:
        if own is not None:
            limits.refund_table(address)
        raise
    if own is not None and player.resumed:  # the name held a seat, so no table was opened
        limits.refund_table(address)
    return player


def _is_elsewhere(player: Player, first: Message) -> bool:
    """A name holds one seat, so asking for another table first resumes the old one."""
    other_table = first.table is not None and first_table(first.table) != first_table(player.table)
    asked = other_table or first.rules not in (None, rules_of_table(player.table))
    return player.resumed and (asked or first.new_table or first.form is not None)

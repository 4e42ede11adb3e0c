"""Bringing a browser to a table, and keeping its seat while it is away."""

import asyncio
from contextlib import AsyncExitStack, nullcontext

from felt.base.errors import Code, RefusedError, unknown
from felt.base.names import fold_name
from felt.client import FeltError, Player
from felt.client.player import session_of
from felt.engine.menu import rules_of_table
from felt.presentation.seat import SeatController
from felt.presentation.table_form import read_form
from felt.protocol.own_tables import own_rules
from felt_web.room_client import RoomClient
from felt_web.seat import Seat
from felt_web.visitor import Message, Visitor

_PARKED_SECONDS = 120


async def attend_table(visitor: Visitor, first: Message, room: RoomClient) -> None:
    # Both come before joining, because that would take over whatever seat the name holds, and give it up.
    await _check_request(visitor, first, room)
    own = _own_table(first, room)
    async with AsyncExitStack() as stack:
        player = await _enter(stack, visitor, first, own, room)
        if _is_elsewhere(player, first) and not session_of(player).in_a_round:
            await stack.aclose()
            player = await _enter(stack, visitor, first, own, room)
        if parked := room.parked.pop(fold_name(player.name or ""), None):
            parked.cancel()
        try:
            seat = Seat(visitor, player, room)
            if _is_elsewhere(player, first):
                seat.warn(FeltError("You are still in a round here. Leave this table to sit at another."))
            await seat.run()
        finally:
            if player.name and not session_of(player).closed:
                room.parked[fold_name(player.name)] = room.spawn(_park(player, stack.pop_all(), room))


async def _check_request(visitor: Visitor, first: Message, room: RoomClient) -> None:
    if first.do != "sit" or first.resume:
        return
    if first.rules not in (None, *room.rules):
        await room.refresh(at_once=True)
    if room.trouble is None and first.rules not in (None, *room.rules):
        raise RefusedError(Code.NO_SUCH_TABLE, str(unknown("rule set", first.rules or "", room.rules)))
    if room.trouble is None and first.table and all(each.table != first.table for each in room.tables):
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
    asked = first.table not in (None, player.table) or first.rules not in (None, rules_of_table(player.table))
    return player.resumed and (asked or first.new_table or first.form is not None)


async def _park(player: Player, stack: AsyncExitStack, room: RoomClient) -> None:
    """Keep the seat for a reload or a dropped connection; but a closed tab should not hold up the others."""
    async with stack:
        try:
            await asyncio.sleep(_PARKED_SECONDS)
        except asyncio.CancelledError:  # the browser is back, or the gateway is stopping
            session_of(player).keep_seat()
            raise
        if room.parked.get(name := fold_name(player.name or "")) is asyncio.current_task():
            del room.parked[name]
        if SeatController(player).in_tournament:
            session_of(player).keep_seat()

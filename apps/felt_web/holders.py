"""Which browser holds each seat, and the seats that wait for their browser to come back."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from felt.base.errors import Code, RefusedError
from felt.base.names import fold_name
from felt.client import Player
from felt.client.player import session_of
from felt.engine.menu import rules_of_table
from felt_web.visitor import Message

_PARKED_SECONDS = 120
_ALONE_SECONDS = 30  # for one who waits for company, whom a newcomer would be seated with
_MOST_REMEMBERED = 4096


@dataclass
class Holder:
    """`player` is let go once the gateway is done with the seat. If the seat is gone, `lost` says why."""

    device: str
    player: Player | None
    lost: Code | None = None
    parked: asyncio.Task[None] | None = None

    def why_lost(self) -> Code | None:
        if self.player is None or not (session := session_of(self.player)).closed:
            return self.lost
        failure = session.connection.failure
        if failure is None:
            return Code.NOT_SEATED
        return Code.REPLACED if isinstance(failure, RefusedError) and failure.code == Code.REPLACED else None


class Holders:
    def __init__(self) -> None:
        self._holders: dict[tuple[str, str], Holder] = {}  # by name and key, the newest last

    def check_return(self, first: Message) -> None:
        """A page that comes back by itself gets only the seat that it had, and takes none from elsewhere."""
        if not (first.unasked and (holder := self._holders.get(_identity(first)))):
            return
        if (lost := holder.why_lost()) is Code.NOT_SEATED:
            raise RefusedError(Code.NOT_SEATED, "That sitting has ended.")
        if lost or holder.device != first.device:
            raise RefusedError(Code.REPLACED, "You are playing on another device.")

    def take(self, first: Message, player: Player) -> Holder:
        if (earlier := self._holders.pop(_identity(first), None)) and earlier.parked and earlier.player:
            session_of(earlier.player).keep_seat()
            earlier.parked.cancel()
        if len(self._holders) >= _MOST_REMEMBERED:
            del self._holders[next(iter(self._holders))]
        holder = self._holders[_identity(first)] = Holder(first.device, player)
        return holder

    async def clear_away(self, first: Message) -> None:
        """Give up the seats of closed tabs, which the room would take for company for this newcomer."""
        if first.table or first.resume or first.new_table or first.form is not None:
            return
        for identity, holder in list(self._holders.items()):
            player, parked = holder.player, holder.parked
            if not (player and parked and identity != _identity(first) and _waits_for_company(player)):
                continue
            if first.rules in (None, rules_of_table(player.table)):
                await session_of(player).depart()


async def park(holder: Holder, stack: AsyncExitStack) -> None:
    """Keep the seat for a reload or a dropped connection; but a closed tab should not hold up the others."""
    assert holder.player is not None
    player, session = holder.player, session_of(holder.player)
    async with stack:
        try:
            with suppress(TimeoutError):
                is_alone = _waits_for_company(player) and session.connection.view.seated == 1
                async with asyncio.timeout(_ALONE_SECONDS if is_alone else _PARKED_SECONDS):
                    await session.until(lambda: session.closed)
        except asyncio.CancelledError:  # the browser is back, or the gateway is stopping
            session.keep_seat()
            raise
        is_kept = player.rules.tournament_pause() is not None and not _waits_for_company(player)
        holder.lost = holder.why_lost() or (None if is_kept or session.closed else Code.NOT_SEATED)
        holder.player = holder.parked = None
        if is_kept:
            session.keep_seat()


def _waits_for_company(player: Player) -> bool:
    """At one of the room's tables, with too few for a game. An entry to a tournament always stands."""
    session = session_of(player)
    if session.closed or session.in_a_round or player.opener or player.tournament:
        return False
    return session.connection.view.seated < player.rules.min_players


def _identity(first: Message) -> tuple[str, str]:
    return fold_name(first.name), first.key

"""A table's earlier events, as a spectator can ask for them."""

from collections.abc import AsyncIterator

from felt.base.errors import Code
from felt.client import Player, RefusedError
from felt.client.player import session_of
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event


async def before_round(spectator: Player, number: int, low: int = 0) -> int:
    """The `seq`, from `low` on, after which that round begins, or else what is not archived does."""
    high = session_of(spectator).connection.head - 1
    while low < high:
        middle = (low + high) // 2
        events = await _recall(spectator, middle)
        low, high = (low, middle) if events and events[0].round >= number else (middle + 1, high)
    return low


async def whole_rounds(spectator: Player, after: int, last: int) -> AsyncIterator[Event]:
    """Up to event `last`, from the first round that opens past `after` and has not been archived."""
    opened = False
    while after < last:
        if not (events := await _recall(spectator, after)):
            after, opened = await before_round(spectator, 0, after + 1), False
        for event in events:
            after, opened = event.seq, opened or isinstance(event, RoundOpened)
            if opened and event.seq <= last:
                yield event


async def _recall(spectator: Player, after: int) -> list[Event]:
    """Nothing, where they are archived."""
    try:
        return await session_of(spectator).recall(after)
    except RefusedError as refusal:
        if refusal.code != Code.ARCHIVED:
            raise
        return []

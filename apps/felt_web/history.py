"""A table's earlier events, as a spectator can ask for them."""

from collections.abc import AsyncIterator, Sequence

from felt.base.errors import Code
from felt.client import Player, RefusedError
from felt.client.player import session_of
from felt.engine.events import RoundOpened
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules


async def before_round(spectator: Player, number: int) -> int:
    """The `seq` after which that round begins, leaving aside what the edge cannot read."""
    low, high = 0, session_of(spectator).connection.head - 1
    while low < high:
        middle = (low + high) // 2
        events = await _next_events(spectator, middle)
        low, high = (middle + 1, high) if events and events[0].round < number else (low, middle)
    return low


async def whole_rounds(spectator: Player, after: int, last: int) -> AsyncIterator[Event]:
    """Up to event `last`, from the first round that opens past `after`, less what the edge cannot read."""
    opened = False
    while after < last and (events := await _next_events(spectator, after)):
        opened = opened and events[0].seq == after + 1
        for event in events:
            after, opened = event.seq, opened or isinstance(event, RoundOpened)
            if opened and event.seq <= last:
                yield event


def rules_of_round(spectator: Player, events: Sequence[Event]) -> Rules:
    """Of the round that `events` begin with. The edge names them only if they are not the present ones."""
    return (isinstance(opened := events[0], RoundOpened) and opened.rule_set) or spectator.rules


async def _next_events(spectator: Player, after: int) -> list[Event]:
    """The first few past `after` that the edge can read."""
    session = session_of(spectator)
    while after < session.connection.head:
        try:
            return await session.recall(after)
        except RefusedError as refusal:
            if refusal.code != Code.ARCHIVED or session.closed:
                raise
            after = max(after + 1, session.connection.recall_oldest - 1)
    return []

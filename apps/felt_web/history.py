"""A table's earlier events, as a spectator can ask for them."""

from collections.abc import AsyncIterator, Callable, Sequence

from msgspec.structs import replace

from felt.base.errors import Code
from felt.base.limits import MAX_REPLY_BYTES
from felt.client import Player, RefusedError
from felt.client.player import session_of
from felt.engine.events import RoundOpened, RulesChanged
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.protocol.replies import wire_event

_REACHES = (200, 2500)  # events that are read back at once: some rounds, or else the longest one
_SPARE_BYTES = 200  # for the rest of a datagram, and for rules that were longer than today's


async def before_round(spectator: Player, number: int) -> int:
    """The `seq` after which that round begins, leaving aside what the edge cannot read."""
    return await _last_while(spectator, lambda event: event.round < number)


async def last_event_at(spectator: Player, at: int) -> int:
    """The `seq` of the newest event by that time, in Unix milliseconds."""
    return await _last_while(spectator, lambda event: event.at <= at)


async def _last_while(spectator: Player, holds: Callable[[Event], bool]) -> int:
    low, high = 0, session_of(spectator).connection.head
    while low < high:
        middle = (low + high) // 2
        events = await _next_events(spectator, middle)
        low, high = (middle + 1, high) if events and holds(events[0]) else (low, middle)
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


async def rounds_backwards(spectator: Player, last: int) -> AsyncIterator[list[Event]]:
    """The rounds up to event `last`, newest first, until one cannot be read."""
    while last > 0:
        rounds: list[list[Event]] = []
        for reach in _REACHES:
            async for event in whole_rounds(spectator, max(0, last - reach), last):
                if isinstance(event, RoundOpened):
                    rounds.append([])
                rounds[-1].append(event)
            if rounds:
                break
        if not rounds:
            return
        for events in reversed(rounds):
            if events[-1].seq != last:
                return
            last = events[0].seq - 1
            yield events


async def find_rules(spectator: Player, opened: RoundOpened) -> Rules:
    """Those of that round. Where its opening has no room to name them, an earlier round's does."""
    if rules := _told_by(opened, spectator.rules):
        return rules
    async for events in rounds_backwards(spectator, opened.seq - 1):
        changes = [event.rule_set for event in events if isinstance(event, RulesChanged)]
        if rules := changes[-1] if changes else _told_by(events[0], spectator.rules):
            return rules
    return spectator.rules


def _told_by(opened: Event, present: Rules) -> Rules | None:
    assert isinstance(opened, RoundOpened)
    has_room = len(wire_event(replace(opened, rule_set=present))) <= MAX_REPLY_BYTES - _SPARE_BYTES
    return opened.rule_set or (present if has_room else None)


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

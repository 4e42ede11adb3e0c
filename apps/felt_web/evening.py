"""The review of all of one player's rounds at a table."""

from collections.abc import AsyncIterator, Callable

from msgspec.structs import replace

from felt.audit.coverage import Coverage
from felt.client import Player
from felt.client.long_review import review_as_they_come
from felt.client.player import session_of
from felt.engine.events import RoundOpened, RoundStart, RulesChanged
from felt.engine.interface.bot import Review
from felt.engine.interface.events import Event
from felt_web.history import whole_rounds


async def review_evening(
    spectator: Player, name: str, on_progress: Callable[[int], object]
) -> tuple[Review, str]:
    """The review, and the rounds that it leaves out, in words. `on_progress` is given a percentage."""
    coverage, last = Coverage(), session_of(spectator).connection.head

    async def events() -> AsyncIterator[Event]:
        async for event in _as_in_the_log(spectator, last):
            coverage.see(event)
            on_progress(100 * event.seq // last)
            yield event

    return await review_as_they_come(spectator.rules, events(), name), coverage.missing


async def _as_in_the_log(spectator: Player, last: int) -> AsyncIterator[Event]:
    """Each round opens with the rules that it was played by, which a datagram mostly leaves out."""
    rules, seq = spectator.rules, 0
    async for event in whole_rounds(spectator, 0, last):
        if isinstance(event, RulesChanged):
            rules = event.rule_set
        elif isinstance(event, RoundOpened):
            rules = event.rule_set or (rules if event.seq == seq + 1 else spectator.rules)
            event = replace(event, start=RoundStart(table=spectator.table, rules=rules))
        seq = event.seq
        yield event

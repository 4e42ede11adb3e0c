"""Analysis for front ends. It runs in a thread, a short piece at a time, so that it can be cancelled."""

import asyncio
from collections.abc import Iterable, Sequence
from itertools import islice

from felt.client import charts
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.chart import edge_pct
from felt.games.blackjack.strategy.ranks import VALUES
from felt.games.blackjack.strategy.review import Review, Reviewer

_EVENTS_AT_A_TIME = 100


async def edge_of(rules: Rules) -> float | None:
    """The house edge in percent, or None for a game that has none."""
    if not isinstance(rules, BlackjackRules):
        return None
    return edge_pct([(await asyncio.to_thread(charts.column, rules, up)).best_value for up in VALUES])


async def review_of(rules: Rules, events: Iterable[Event], name: str) -> Review:
    reviewer, rest = Reviewer(name, rules, charts.column), iter(events)

    def see(some: Sequence[Event]) -> None:
        for event in some:
            reviewer.see(event)

    await edge_of(rules)
    while some := list(islice(rest, _EVENTS_AT_A_TIME)):
        await asyncio.to_thread(see, some)
    return reviewer.result()

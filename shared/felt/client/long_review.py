"""The review of more events than should be held in memory."""

import asyncio
from collections.abc import AsyncIterable, Sequence

from felt.base.chart_cache import on_disk
from felt.base.errors import FeltError
from felt.client.analysis import edge_of
from felt.engine.interface.bot import Review
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.strategy import bot_for

_EVENTS_AT_A_TIME = 200  # in a thread, which cannot be cancelled


async def review_as_they_come(rules: Rules, events: AsyncIterable[Event], name: str) -> Review:
    if not (reviewer := bot_for(rules)._reviewer(rules, name, on_disk)):
        raise FeltError(f"Play at {rules.game} cannot be reviewed.")
    waiting: list[Event] = []

    def see(some: Sequence[Event]) -> None:
        for event in some:
            reviewer.see(event)

    await edge_of(rules)
    async for event in events:
        waiting.append(event)
        if len(waiting) == _EVENTS_AT_A_TIME:
            await asyncio.to_thread(see, waiting)
            waiting = []
    await asyncio.to_thread(see, waiting)
    return reviewer.result()

"""House edges and reviews, worked out in a thread, a short piece at a time, so that they can be cancelled."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from felt.base.chart_cache import on_disk
from felt.base.errors import FeltError
from felt.engine.interface.bot import Review
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules, ShuffleKind
from felt.engine.strategy import bot_for

_EVENTS_AT_A_TIME = 100


async def edge_of(rules: Rules) -> float | None:
    """The house edge in percent, or None for a game that has none."""
    edge, steps = None, bot_for(rules)._house_edge(rules, on_disk)
    while (so_far := await asyncio.to_thread(next, steps, None)) is not None:
        edge = so_far
    return edge


def can_review(rules: Rules) -> bool:
    return bot_for(rules)._reviewer(rules, "", on_disk) is not None


async def review_of(rules: Rules, events: Iterable[Event], name: str) -> Review:
    if not (reviewer := bot_for(rules)._reviewer(rules, name, on_disk)):
        raise FeltError(f"Play at {rules.game} cannot be reviewed.")

    def see(some: Sequence[Event]) -> None:
        for event in some:
            reviewer.see(event)

    await edge_of(rules)
    rest = iter(events)
    while some := list(islice(rest, _EVENTS_AT_A_TIME)):
        await asyncio.to_thread(see, some)
    return reviewer.result()


class HouseEdges:
    """Those of the rule sets in a lobby, worked out while the lobby is already on show."""

    def __init__(self, on_known: Callable[[], object] = lambda: None) -> None:
        self._on_known = on_known
        self._known: dict[Rules, float | None] = {}
        self._task: asyncio.Task[None] | None = None

    def words(self, rules: Rules | None) -> str:
        """Empty until it is known, and where the house has none to speak of."""
        edge = self._known.get(rules) if rules else None
        if edge is None:
            return ""
        return f"house edge {edge:.2f}%" if edge >= 0 else f"your edge {-edge:.2f}%"

    def work_out(self, offered: Iterable[Rules]) -> None:
        """An edge means nothing where there are no stakes, or where the cards are not random."""
        staked = (rules for rules in offered if rules.bet_limits()[1] and rules.shuffle is ShuffleKind.RANDOM)
        unknown = [rules for rules in staked if rules not in self._known]
        if unknown and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._compute(unknown))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def _compute(self, unknown: list[Rules]) -> None:
        for rules in unknown:
            self._known[rules] = await edge_of(rules)
            self._on_known()

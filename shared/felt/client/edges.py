"""The house edge of each rule set in a lobby, worked out while the lobby is already on show."""

import asyncio
from collections.abc import Callable, Iterable

from felt.client.studies import edge_of
from felt.engine.interface.rules import Rules, ShuffleKind


class Edges:
    def __init__(self, learnt: Callable[[], object] = lambda: None) -> None:
        self._learnt = learnt
        self._known: dict[Rules, float | None] = {}
        self._task: asyncio.Task[None] | None = None

    def words(self, rules: Rules | None) -> str:
        """Empty until it is known, and where the house has none to speak of."""
        edge = self._known.get(rules) if rules else None
        if edge is None:
            return ""
        return f"house edge {edge:.2f}%" if edge >= 0 else f"your edge {-edge:.2f}%"

    def study(self, offered: Iterable[Rules]) -> None:
        """An edge means nothing where there are no stakes, or where the cards are not random."""
        staked = (rules for rules in offered if rules.bet_limits()[1] and rules.shuffle is ShuffleKind.RANDOM)
        unknown = [rules for rules in staked if rules not in self._known]
        if unknown and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._work_out(unknown))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def _work_out(self, unknown: list[Rules]) -> None:
        for rules in unknown:
            self._known[rules] = await edge_of(rules)
            self._learnt()

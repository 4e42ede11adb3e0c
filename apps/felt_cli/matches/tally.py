"""A match's result. A deal, over all its seatings, is one observation: its hands are not independent."""

from collections.abc import Sequence
from itertools import combinations
from math import pi, sqrt, tan
from statistics import NormalDist
from typing import NamedTuple

from felt.arena.points import unit_of
from felt_cli.matches.plan import Plan
from felt_cli.matches.session import PARTS, Hand

_RISK = 0.05


class Estimate(NamedTuple):
    """The interval is `per_100` plus or minus `margin`. One deal gives no margin."""

    per_100: float
    margin: float | None

    @property
    def is_significant(self) -> bool:
        return self.margin is not None and abs(self.per_100) > self.margin


class _Sums:
    def __init__(self) -> None:
        self.total = self.squares = 0

    def add(self, score: int) -> None:
        self.total += score
        self.squares += score * score


class Tally:
    def __init__(self, plan: Plan) -> None:
        self.unit, chips = unit_of(plan.rules)
        self.deals, self._seatings = 0, len(plan.seatings)
        self._parts = PARTS * (chips or 1) * self._seatings  # of a deal's score, in a unit for each hand
        self.illegal = [0] * len(plan.bots)
        self._own = [_Sums() for _ in plan.bots]
        self._leads = {pair: _Sums() for pair in combinations(range(len(plan.bots)), 2)}

    def add(self, deal: Sequence[Hand]) -> None:
        """A deal that lacks a seating would favour somebody, and is left out."""
        if len(deal) < self._seatings:
            return
        self.deals += 1
        scores = [sum(each) for each in zip(*(hand.score for hand in deal), strict=True)]
        for sums, score in zip(self._own, scores, strict=True):
            sums.add(score)
        for (one, other), sums in self._leads.items():
            sums.add(scores[one] - scores[other])

    def of(self, bot: int) -> Estimate:
        return self._estimate(self._own[bot], _RISK)

    def lead(self, one: int, other: int) -> Estimate:
        """All the pairs share the one risk in twenty of finding a difference that is not there."""
        lead = self._estimate(self._leads[min(one, other), max(one, other)], _RISK / len(self._leads))
        return lead if one < other else Estimate(0 - lead.per_100, lead.margin)

    def _estimate(self, sums: _Sums, risk: float) -> Estimate:
        deals = self.deals
        per_100 = 100 * sums.total / (deals * self._parts)
        if deals < 2:
            return Estimate(per_100, None)
        error = sqrt((deals * sums.squares - sums.total**2) / (deals - 1)) / deals
        return Estimate(per_100, 100 * students_t(1 - risk / 2, deals - 1) * error / self._parts)


def students_t(chance: float, freedom: int) -> float:
    """The quantile: exact for one or two degrees of freedom, and else by its series in 1 / `freedom`."""
    if freedom == 1:
        return tan(pi * (chance - 0.5))
    if freedom == 2:
        return (2 * chance - 1) / sqrt(2 * chance * (1 - chance))
    z = NormalDist().inv_cdf(chance)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))

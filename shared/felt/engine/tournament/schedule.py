"""A tournament's levels: how high the blinds are in each, and where in them it stands."""

from dataclasses import dataclass
from functools import lru_cache
from math import log

from msgspec import Struct

from felt.base.limits import MAX_BET
from felt.engine.tournament.events import Blinds
from felt.engine.tournament.rules import TournamentRules

_LENGTH_MINUTES = 120
_LEVELS_IN_THAT = 12
_BREAK_MINUTES = 5
_MINUTES_A_HAND = 2
_FIRST_BIG_BLINDS = 100  # in a starting stack
_LAST_BIG_BLINDS = 20  # among all who are left, about when a tournament ends
_LEAST_RISE, _MOST_RISE = 1.2, 3
_ROUND_BLINDS = (
    *(2, 4, 6, 8, 10, 16, 20, 30, 40, 50, 60, 80),
    *(step * 10**zeros for zeros in range(4) for step in (100, 120, 150, 200, 250, 300, 400, 500, 600, 800)),
    MAX_BET,
)


@dataclass(frozen=True)
class Schedule:
    """A level lasts `level_hands`, or if that is 0 `level_ms`. Those after the last have its blinds."""

    levels: tuple[Blinds, ...]
    level_ms: int
    level_hands: int
    break_every: int
    break_ms: int

    def blinds(self, level: int) -> Blinds:
        return self.levels[min(level, len(self.levels)) - 1]


@lru_cache(64)
def schedule_for(rules: TournamentRules, field: int) -> Schedule:
    """`field` is how many players start."""
    length = rules.length_minutes or _LENGTH_MINUTES
    minutes = rules.level_minutes or rules.level_hands * _MINUTES_A_HAND
    minutes = minutes or length / ((rules.length_minutes and len(rules.levels)) or _LEVELS_IN_THAT)
    levels = [Blinds(small_blind=s, big_blind=b, ante=sum(ante)) for s, b, *ante in rules.levels] or [
        Blinds(small_blind=big // 2, big_blind=big, ante=big if rules.big_blind_pays_ante else 0)
        for big in _big_blinds(rules.stack, field, length / minutes)
    ]
    break_ms = _milliseconds(rules.break_minutes or _BREAK_MINUTES)
    return Schedule(tuple(levels), _milliseconds(minutes), rules.level_hands, rules.break_every, break_ms)


def first_rules(rules: TournamentRules) -> TournamentRules:
    """Those of its tables in the first level, which are the same for any field."""
    return rules._at_table(schedule_for(rules, 2).blinds(1))


def _milliseconds(minutes: float) -> int:
    return max(100, round(minutes * 60_000))


def _big_blinds(stack: int, field: int, levels_wanted: float) -> list[int]:
    """They rise by about the same ratio each level, and go on until one is all the chips in play."""
    first = max((big for big in _ROUND_BLINDS if big * _FIRST_BIG_BLINDS <= stack), default=_ROUND_BLINDS[0])
    chips = stack * field
    rise = (chips / _LAST_BIG_BLINDS / first) ** (1 / max(levels_wanted, 1))
    rise = min(max(rise, _LEAST_RISE), _MOST_RISE)
    blinds = [first]
    while blinds[-1] < min(chips, MAX_BET):
        exact = first * rise ** len(blinds)
        blinds.append(min((abs(log(big / exact)), big) for big in _ROUND_BLINDS if big > blinds[-1])[1])
    return blinds


class LevelClock(Struct):
    """It counts only the time that it is given, so it stops for a pause or an outage.

    A break belongs to the level before it.
    """

    level: int = 1
    on_break: bool = False
    elapsed_ms: int = 0  # of the level, or of the break
    hands: dict[int, int] = {}  # dealt in this level, by the table's number

    def ms_left(self, schedule: Schedule) -> int | None:
        """None in a level that is counted in hands."""
        if self.on_break:
            return schedule.break_ms - self.elapsed_ms
        return None if schedule.level_hands else schedule.level_ms - self.elapsed_ms

    def hands_left(self, schedule: Schedule) -> int | None:
        if self.on_break or not schedule.level_hands:
            return None
        return max(0, schedule.level_hands - max(self.hands.values(), default=0))

    def advance(self, ms: int, schedule: Schedule) -> None:
        while (left := self.ms_left(schedule)) is not None and ms >= left:
            ms -= left
            self.turn(schedule)
        self.elapsed_ms += ms

    def break_is_next(self, schedule: Schedule) -> bool:
        return schedule.break_every > 0 and self.level % schedule.break_every == 0 and not self.on_break

    def turn(self, schedule: Schedule) -> None:
        """End the level, or the break."""
        self.on_break = self.break_is_next(schedule)
        self.level += not self.on_break
        self.elapsed_ms, self.hands = 0, {}

"""The rule fields of a tournament, for a game that has blinds."""

from itertools import pairwise
from operator import not_
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictFloat, StrictInt, model_validator

from felt.base.limits import MAX_BET, MAX_ENTRANTS, MAX_LEVELS, MAX_PRIZES
from felt.engine.interface.rules import Rules
from felt.engine.tournament.events import Blinds

_A_WEEK = 7 * 24 * 60


def _levels(given: object) -> object:
    if not isinstance(given, list | tuple) or len(given) > MAX_LEVELS:
        raise ValueError(f"give a list of up to {MAX_LEVELS} levels, such as [[10, 20], [20, 40, 5]]")
    before = 0
    for number, level in enumerate(given, 1):
        is_list = isinstance(level, list | tuple) and len(level) in (2, 3)
        if not is_list or any(type(chips) is not int for chips in level):
            raise ValueError(f"level {number} must be [small, big] or [small, big, ante], in whole chips")
        small, big, *_ = level
        if min(level) < 0 or big < 1 or max(level) > MAX_BET:
            raise ValueError(f"level {number} needs a big blind, and amounts from 0 to {MAX_BET:,}")
        if small > big:
            raise ValueError(f"level {number} has a small blind of {small}, but a big blind of only {big}")
        if big < before:
            raise ValueError(f"level {number} lowers the big blind from {before} to {big}")
        before = big
    return given


def _payouts(given: object) -> object:
    if not isinstance(given, list | tuple) or len(given) > MAX_PRIZES:
        raise ValueError(f"give a list of up to {MAX_PRIZES} percentages, such as [50, 30, 20]")
    if not all(type(share) in (int, float) and 0 < share <= 100 for share in given):
        raise ValueError("each is a number above 0 and at most 100, with no % sign")
    for place, (better, worse) in enumerate(pairwise(given), 2):
        if worse > better:
            raise ValueError(f"place {place} would get more than place {place - 1}; put the winner first")
    if given and round(abs(sum(given) - 100), 6) > 0.1:  # so that three may have 33.3 each
        raise ValueError(f"they come to {sum(given):g}, and must come to 100")
    return given


def _unset(**bounds: Any) -> Any:
    """A field that is 0 unless it is set, and is written only then, since every round stores its rules."""
    return Field(0, ge=0, exclude_if=not_, **bounds)


class TournamentRules(Rules, frozen=True):
    tournament: bool = Field(False, exclude_if=not_)
    entry: StrictInt = _unset(le=MAX_BET)
    stack: StrictInt = _unset(le=MAX_BET)
    big_blind_pays_ante: bool = Field(False, exclude_if=not_)
    # A table's own rules have none of these, which are the director's business.
    players: StrictInt = _unset(le=MAX_ENTRANTS)
    payouts: Annotated[tuple[int | float, ...], BeforeValidator(_payouts)] = Field((), exclude_if=not_)
    levels: Annotated[tuple[tuple[int, ...], ...], BeforeValidator(_levels)] = Field((), exclude_if=not_)
    level_minutes: StrictFloat = _unset(le=_A_WEEK)
    level_hands: StrictInt = _unset(le=10_000)
    length_minutes: StrictFloat = _unset(le=_A_WEEK)
    break_every: StrictInt = _unset(le=MAX_LEVELS)
    break_minutes: StrictFloat = _unset(le=_A_WEEK)
    late_entry_level: StrictInt = _unset(le=MAX_LEVELS)
    reentries: StrictInt = _unset(le=100)

    @model_validator(mode="after")
    def _tournament_is_whole(self) -> Self:
        if not self.tournament:
            if stray := next((name for name in _FIELDS if getattr(self, name)), None):
                raise ValueError(f'{stray} is for a tournament; start from base = "tournament"')
            return self
        if not (self.entry and self.stack):
            raise ValueError("a tournament needs an entry and a stack, each of at least one chip")
        if self.level_minutes and self.level_hands:
            raise ValueError("set level_minutes or level_hands, not both")
        if 0 < self.players < self.min_players:
            raise ValueError(f"players is {self.players}, but min_players is {self.min_players}")
        if self.break_minutes and not self.break_every:
            raise ValueError("break_minutes needs break_every, the number of levels between breaks")
        if self.levels and self.levels[0][1] > self.stack:
            raise ValueError(f"the first big blind is {self.levels[0][1]}, but stack is only {self.stack}")
        return self

    def _format_name(self) -> str:
        return "tournament" if self.tournament else super()._format_name()

    def _without_schedule(self) -> Self:
        """Small enough for a datagram, however many levels and prizes there are."""
        return self.model_copy(update={"levels": (), "payouts": ()})

    def _at_table(self, blinds: Blinds) -> Self:
        """The rules of one of its tables, at one level."""
        fields = {name: value for name, value in self.model_dump().items() if name not in _DIRECTORS}
        return self.model_validate(fields | self._fields_for(blinds))

    def _fields_for(self, blinds: Blinds) -> dict[str, int]:
        """Those of the game's own fields that make these its blinds."""
        raise NotImplementedError

    def _blinds(self) -> Blinds:
        raise NotImplementedError


_FIELDS = [name for name in TournamentRules.model_fields if name not in Rules.model_fields]
_DIRECTORS = frozenset(_FIELDS[_FIELDS.index("players") :])

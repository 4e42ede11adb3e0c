"""The rule fields and presets of hold'em and Omaha."""

from collections.abc import Sequence
from itertools import pairwise
from operator import not_
from typing import ClassVar, Literal, Self

from pydantic import Field, StrictInt, ValidationError, model_validator

from felt.base.errors import Code, RefusedError, first_fault
from felt.base.limits import MAX_BET, MAX_SEATS
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Seconds
from felt.engine.tournament.events import Blinds
from felt.engine.tournament.rules import TournamentRules
from felt.games.poker.events import Showed, Turned


class PokerRules(TournamentRules, frozen=True):
    _hole_cards: ClassVar[int] = 2
    _pot_limit: ClassVar[bool] = False

    seats: StrictInt = Field(MAX_SEATS, ge=2, le=MAX_SEATS)
    min_players: StrictInt = Field(2, ge=2)
    small_blind: StrictInt = Field(5, ge=0, le=MAX_BET)
    big_blind: StrictInt = Field(10, ge=1, le=MAX_BET)
    blind_step: StrictInt = Field(0, ge=0, le=MAX_BET)
    ante: StrictInt = Field(0, ge=0, le=MAX_BET)
    big_blind_ante: StrictInt = Field(0, ge=0, le=MAX_BET)
    min_buy_in: StrictInt = Field(200, ge=1, le=MAX_BET)
    max_buy_in: StrictInt = Field(1000, ge=1, le=MAX_BET)
    freezeout: bool = False
    pause_seconds: Seconds = 3
    deals_itself: bool = Field(False, exclude_if=not_)
    dead_button: bool = Field(False, exclude_if=not_)
    muck_losers: bool = Field(False, exclude_if=not_)
    all_in_face_up: bool = Field(False, exclude_if=not_)

    @model_validator(mode="after")
    def _fields_agree(self) -> Self:
        if self.small_blind > self.big_blind:
            raise ValueError(f"small_blind is {self.small_blind}, but big_blind is only {self.big_blind}")
        if self.min_buy_in > self.max_buy_in:
            raise ValueError(f"min_buy_in is {self.min_buy_in}, but max_buy_in is only {self.max_buy_in}")
        if self.ante and self.big_blind_ante:
            raise ValueError("set ante or big_blind_ante, not both")
        if self.freezeout and self.min_buy_in != self.max_buy_in:
            raise ValueError("in a freezeout all start equal, so min_buy_in and max_buy_in are the same")
        if self.tournament and (self.freezeout or self.blind_step):
            raise ValueError("a tournament's blinds rise by its levels, so it has no freezeout or blind_step")
        if self.tournament and not self.dead_button:
            raise ValueError("a tournament is played with a dead button, so dead_button must be true")
        if self.blind_step and not self.freezeout:
            raise ValueError("blind_step is for a freezeout; a cash game's blinds stay as they are")
        return self

    def blinds(self, hands_played: int) -> tuple[int, int]:
        """The small blind rises in proportion to the big one."""
        big = self.big_blind + hands_played * self.blind_step
        return self.small_blind * big // self.big_blind, big

    def buy_in_limits(self) -> tuple[int, int | None]:
        return (self.entry, self.entry) if self.tournament else (self.min_buy_in, self.max_buy_in)

    def tournament_pause(self) -> float | None:
        return self.pause_seconds if self.freezeout or self.tournament else None

    def _pause_seconds(self) -> float | None:
        return self.pause_seconds if self.deals_itself else self.tournament_pause()

    def _run_out_seconds(self) -> float:
        return (self._pause_seconds() or 0) if self.all_in_face_up else 0

    def _has_run_out(self, events: Sequence[Event]) -> bool:
        cards = (type(event) for event in events if isinstance(event, Showed | Turned))  # proofs lie between
        return (Showed, Turned) in pairwise(cards)

    def _showing_seconds(self) -> float | None:
        return self.pause_seconds if self.muck_losers else None

    def _with_blinds(self, small: int, big: int) -> Self:
        if self.tournament_pause():
            raise RefusedError(Code.ILLEGAL, f"A {self._format_name()}'s blinds rise by themselves.")
        if big > self.max_buy_in:
            raise RefusedError(
                Code.BAD_AMOUNT, f"The big blind is at most the largest buy-in, {self.max_buy_in}."
            )
        try:
            return self.model_validate(self.model_dump() | {"small_blind": small, "big_blind": big})
        except ValidationError as error:
            raise RefusedError(Code.BAD_AMOUNT, f"{first_fault(error)}.") from None

    def _fields_for(self, blinds: Blinds) -> dict[str, int]:
        ante = "big_blind_ante" if self.big_blind_pays_ante else "ante"
        fields = {"small_blind": blinds.small_blind, "big_blind": blinds.big_blind}
        return fields | {"ante": 0, "big_blind_ante": 0, ante: blinds.ante}

    def _blinds(self) -> Blinds:
        ante = self.ante or self.big_blind_ante
        return Blinds(small_blind=self.small_blind, big_blind=self.big_blind, ante=ante)

    def _why_unused(self, field: str) -> str | None:
        if self.tournament and field in ("small_blind", "big_blind", "ante", "big_blind_ante"):
            return (
                "a tournament's blinds and antes are in its levels, such as levels = [[10, 20], [20, 40, 5]]"
            )
        if self.tournament and field in ("min_buy_in", "max_buy_in"):
            return "a tournament has an entry and a stack instead"
        return None

    def _may_have_no_pot(self) -> bool:
        return not self.small_blind

    def bots_need_inviting(self) -> bool:
        return self.freezeout or self.tournament

    def stakes(self) -> str:
        if self.tournament:
            return f"entry {self.entry:,}, for a stack of {self.stack:,}"
        least, most = self.min_buy_in, self.max_buy_in
        span = f"{least:,} to {most:,}" if least < most else f"{most:,}"
        rising = " and rising" if self.blind_step else ""
        return f"blinds {self.small_blind}/{self.big_blind}{rising}, buy in {span}"


class HoldemRules(PokerRules, frozen=True):
    game: Literal["holdem"] = "holdem"


class OmahaRules(PokerRules, frozen=True):
    _hole_cards: ClassVar[int] = 4
    _pot_limit: ClassVar[bool] = True

    game: Literal["omaha"] = "omaha"


_CASH_GAME = {
    "deals_itself": True,
    "dead_button": True,
    "muck_losers": True,
    "all_in_face_up": True,
    "timeouts_to_sit_out": 2,
    "time_bank_seconds": 60,
    "rathole_seconds": 3600,
    "top_up_in_round": True,
    "idle_seconds": 900,
}
_TOURNAMENT = {
    "tournament": True,
    "entry": 100,
    "stack": 5000,
    "late_entry_level": 3,
    "reentries": 1,
    "dead_button": True,
    "muck_losers": True,
    "all_in_face_up": True,
    "timeouts_to_sit_out": 1,
    "time_bank_seconds": 60,
}
HOLDEM_PRESETS = {
    "cash": HoldemRules.model_validate(_CASH_GAME),
    "holdem": HoldemRules(),
    "freezeout": HoldemRules(freezeout=True, min_buy_in=1000, blind_step=10),
    "tournament": HoldemRules.model_validate(_TOURNAMENT),
    # The least buy-in is what a new account holds. In the arena, every hand begins with the most.
    "acpc": HoldemRules(seats=2, small_blind=50, big_blind=100, min_buy_in=1000, max_buy_in=20_000),
}
OMAHA_PRESETS = {
    "omaha": OmahaRules.model_validate(_CASH_GAME),
    "omaha-tournament": OmahaRules.model_validate(_TOURNAMENT),
}

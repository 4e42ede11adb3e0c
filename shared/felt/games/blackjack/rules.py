"""Blackjack's rule fields and presets."""

from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, StrictFloat, StrictInt, model_validator

from felt.base.limits import MAX_BET
from felt.engine.interface.rules import Rules

_Odds = Annotated[StrictInt, Field(ge=1, le=100)]


class Doubling(StrEnum):
    ANY = "any"
    NINE_TO_ELEVEN = "9-11"
    TEN_OR_ELEVEN = "10-11"
    NONE = "none"

    def allows(self, total: int, soft: bool) -> bool:
        if self in ("any", "none"):
            return self == "any"
        return not soft and (9 if self is Doubling.NINE_TO_ELEVEN else 10) <= total <= 11


class Surrender(StrEnum):
    NONE = "none"
    LATE = "late"


class BlackjackRules(Rules, frozen=True):
    game: Literal["blackjack"] = "blackjack"
    min_bet: StrictInt = Field(10, ge=0, le=MAX_BET)
    max_bet: StrictInt = Field(500, ge=0, le=MAX_BET)
    decks: StrictInt = Field(6, ge=1, le=8)
    penetration: StrictFloat = Field(0.75, ge=0, le=1)
    hit_soft_17: bool = False
    peek: bool = True
    blackjack_pays: tuple[_Odds, _Odds] = (3, 2)
    double: Doubling = Doubling.ANY
    double_after_split: bool = True
    max_hands: StrictInt = Field(4, ge=1, le=4)
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: Surrender = Surrender.LATE
    insurance: bool = True
    any_21_wins: bool = False

    @model_validator(mode="after")
    def _fields_agree(self) -> Self:
        if self.min_bet > self.max_bet:
            raise ValueError(f"min_bet is {self.min_bet}, but max_bet is only {self.max_bet}")
        if self.max_bet and not self.min_bet:
            raise ValueError("min_bet is at least 1, unless max_bet is 0 too, for a table without stakes")
        if self.surrender is Surrender.LATE and not self.peek:
            raise ValueError('late surrender needs peek; set surrender = "none" or peek = true')
        return self

    def bet_limits(self) -> tuple[int, int]:
        return self.min_bet, self.max_bet

    def shoe_plan(self) -> tuple[int, float]:
        return self.decks, self.penetration


_HIT_OR_STAND = BlackjackRules(
    decks=1,
    penetration=0,
    blackjack_pays=(1, 1),
    double=Doubling.NONE,
    double_after_split=False,
    max_hands=1,
    surrender=Surrender.NONE,
    insurance=False,
)

PRESETS = {
    "vegas": BlackjackRules(),
    "european": BlackjackRules(
        peek=False, double=Doubling.NINE_TO_ELEVEN, max_hands=2, surrender=Surrender.NONE
    ),
    "classic": _HIT_OR_STAND.model_copy(update={"min_players": 2, "min_bet": 0, "max_bet": 0}),
    "instant21": _HIT_OR_STAND.model_copy(update={"peek": False, "any_21_wins": True}),
}

"""The duel's rule fields and presets."""

from typing import Literal

from pydantic import Field, StrictInt

from felt.engine.interface.rules import Rules


class DuelRules(Rules, frozen=True):
    game: Literal["duel"] = "duel"
    seats: StrictInt = Field(2, ge=2, le=2)
    min_players: StrictInt = Field(2, ge=2, le=2)
    blind: bool = False

    def bots_need_inviting(self) -> bool:
        return True


PRESETS = {"duel": DuelRules(), "duel-blind": DuelRules(blind=True)}

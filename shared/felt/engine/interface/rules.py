"""The rule fields that every table has."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from math import ceil
from operator import not_
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, PlainSerializer, StrictFloat, StrictInt, model_validator

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_SEATS
from felt.base.records import Model
from felt.cards import NoShuffle, PerfectShuffle, RandomShuffle, Shuffle
from felt.cards.card import DECK_SIZE
from felt.engine.interface.events import Event


def _whole_as_int(seconds: float) -> float:
    """30, not 30.0, which clients in typed languages would not take for an integer."""
    return int(seconds) if seconds % 1 == 0 else seconds


Seconds = Annotated[
    StrictFloat, Field(gt=0, le=86_400), AfterValidator(_whole_as_int), PlainSerializer(_whole_as_int)
]


class ShuffleKind(StrEnum):
    RANDOM = "random"
    NONE = "none"
    PERFECT = "perfect"


class Rules(Model, frozen=True):
    _recurs: ClassVar[bool] = True
    _class_of: ClassVar[Callable[[str], type["Rules"]]]  # given a game's name; the registry sets it

    game: str
    seats: StrictInt = Field(7, ge=1, le=MAX_SEATS)
    min_players: StrictInt = Field(1, ge=1)
    turn_seconds: Seconds = 30
    ready_seconds: Seconds = 20
    idle_seconds: Seconds = 300
    shuffle: ShuffleKind = ShuffleKind.RANDOM
    faro_passes: StrictInt = Field(1, ge=1, le=1000)
    # These are written only where they are set, since every round stores its rules.
    timeouts_to_sit_out: StrictInt = Field(0, ge=0, le=100, exclude_if=not_)
    time_bank_seconds: StrictInt = Field(0, ge=0, le=3600, exclude_if=not_)
    rathole_seconds: StrictInt = Field(0, ge=0, le=86_400, exclude_if=not_)
    top_up_in_round: bool = Field(False, exclude_if=not_)
    chat: bool = Field(True, exclude_if=bool)

    @model_validator(mode="after")
    def _seats_suffice(self) -> Self:
        if self.min_players > self.seats:
            raise ValueError(f"min_players is {self.min_players}, but seats is only {self.seats}")
        return self

    @classmethod
    def _from_fields(cls, fields: object) -> "Rules":
        game = fields.get("game") if isinstance(fields, dict) else None
        return (Rules._class_of(game) if isinstance(game, str) else Rules).model_validate(fields)

    def shuffler(self) -> Shuffle:
        if self.shuffle is ShuffleKind.PERFECT:
            return PerfectShuffle(self.faro_passes)
        return NoShuffle() if self.shuffle is ShuffleKind.NONE else RandomShuffle()

    def bet_limits(self) -> tuple[int, int]:
        """The least and most that `ready` may stake; (0, 0) where it stakes nothing."""
        return 0, 0

    def buy_in_limits(self) -> tuple[int, int | None]:
        return self.bet_limits()[0], None

    def shoe_plan(self) -> tuple[int, float]:
        """How many decks, and the share of them dealt before the next shuffle."""
        return 1, 0

    def shoe_cut(self) -> int:
        """A shoe from which a round has dealt this many cards, or more, is spent."""
        decks, penetration = self.shoe_plan()
        return max(1, ceil(penetration * decks * DECK_SIZE))

    def tournament_pause(self) -> float | None:
        """In a game that is played on until one player has every chip, the seconds between its rounds."""
        return None

    def _format_name(self) -> str:
        if self.tournament_pause():
            return "freezeout"
        return "cash game" if self._pause_seconds() else "confirm each round"

    def _pause_seconds(self) -> float | None:
        """Where rounds are dealt without confirming, the seconds between them."""
        return self.tournament_pause()

    def _run_out_seconds(self) -> float:
        """What a run-out adds to that pause: cards that are dealt in one burst, as nobody is left to bet."""
        return 0

    def _has_run_out(self, events: Sequence[Event]) -> bool:
        """Whether the events of one command include a run-out."""
        return False

    def _showing_seconds(self) -> float | None:
        """How long a settled round stays open for those who may show their hands, if it does."""
        return None

    def _with_blinds(self, small: int, big: int) -> Self:
        raise RefusedError(Code.ILLEGAL, "This game has no blinds.")

    def _why_unused(self, field: str) -> str | None:
        """For a field that these rules have, and that it would do nothing to set."""
        return None

    def _may_have_no_pot(self) -> bool:
        return False

    def bots_need_inviting(self) -> bool:
        return False

    def stakes(self) -> str:
        least, most = self.bet_limits()
        if not most:
            return "no stakes"
        return f"bets of {least:,} to {most:,}" if least < most else f"bets of {most:,}"

"""The events of hold'em and Omaha. An `amount` is the chips that the event moves."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import zip_longest
from typing import Self

from msgspec.structs import replace

from felt.base.records import Record
from felt.cards import Card
from felt.engine.interface.events import Dealt, DealtHand, Event, Moved, Settled, Turn
from felt.games.poker.ranking import Category

_HIDDEN = (Card.HIDDEN,)


class Action(StrEnum):
    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    RAISE = "raise"


class Forced(StrEnum):
    ANTE = "ante"
    SMALL_BLIND = "small_blind"
    BIG_BLIND = "big_blind"


class Street(StrEnum):
    PREFLOP = "preflop"
    FLOP = "flop"
    TURN = "turn"
    RIVER = "river"


class HoleCards(DealtHand):
    """They belong to the name, never to the seat."""

    name: str


class Positions(Record):
    """The seats where the button and the blinds lie. One that lies at a seat with no hand is dead."""

    button: int
    small: int
    big: int


class HoldemDealt(Dealt):
    """`hands` runs from the button's left round to `button`, which is the seat that acts last.

    Only a table with a dead button has `positions`, and seats that are `waiting` for the big blind.
    """

    hands: tuple[HoleCards, ...]
    button: int
    blinds: tuple[int, int]
    positions: Positions | None = None
    waiting: tuple[int, ...] = ()

    def _drawn(self) -> Sequence[Card]:
        passes = zip_longest(*(hand.cards for hand in self.hands))
        return [card for cards in passes for card in cards if card is not None]

    def _seen_by(self, viewer: str | None) -> Self:
        hands = [
            hand if hand.name == viewer else replace(hand, cards=_HIDDEN * len(hand.cards))
            for hand in self.hands
        ]
        return replace(self, hands=tuple(hands))

    def _picked(self) -> int | None:
        return self.button

    def _left_out(self) -> Sequence[int]:
        return self.waiting


class Posted(Event):
    """A blind that is `out_of_turn` is what a player pays to be dealt in without waiting."""

    type = "posted"
    seat: int
    kind: Forced
    amount: int
    all_in: bool
    out_of_turn: bool = False


class HoldemTurn(Turn):
    """`pot` includes this street's bets. `min_to` and `max_to` are 0 where no raise is allowed."""

    to_call: int
    min_to: int
    max_to: int
    pot: int


class Folded(Moved):
    action = Action.FOLD
    type = "folded"


class Checked(Moved):
    action = Action.CHECK
    type = "checked"


class Called(Moved):
    action = Action.CALL
    type = "called"
    amount: int
    all_in: bool


class Raised(Moved):
    """`to` is the seat's total for this street. `opening` marks a street's first bet."""

    action = Action.RAISE
    type = "raised"
    to: int
    amount: int
    all_in: bool
    opening: bool


class Returned(Event):
    """The part of a bet that nobody called."""

    type = "returned"
    seat: int
    amount: int


class Turned(Event):
    """`cards` were turned face up, and `board` is all of them so far."""

    type = "turned"
    street: Street
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    pot: int

    def _drawn(self) -> Sequence[Card]:
        return self.cards


class Showed(Event):
    """`hand`, `best` and `points` are what the `cards` make with the board so far."""

    type = "showed"
    seat: int
    cards: tuple[Card, ...]
    hand: Category
    best: tuple[Card, ...]
    points: int


class Mucked(Event):
    """A beaten hand is given up unseen."""

    type = "mucked"
    seat: int


class Share(Record):
    seat: int
    amount: int


class Awarded(Event):
    """`pot` is 0 for the main pot, and counts on for the side pots."""

    type = "awarded"
    pot: int
    amount: int
    winners: tuple[Share, ...]


EVENTS = (
    HoldemDealt,
    Posted,
    HoldemTurn,
    Folded,
    Checked,
    Called,
    Raised,
    Returned,
    Turned,
    Showed,
    Mucked,
    Awarded,
    Settled,
)

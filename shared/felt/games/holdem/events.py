"""Hold'em's events. An `amount` is the chips that the event moves."""

from collections.abc import Sequence
from enum import StrEnum
from typing import ClassVar, Literal, Self

from pydantic import BaseModel

from felt.cards import Card
from felt.games.events import Dealt, DealtHand, Event, Moved, Settled, Turn
from felt.games.holdem.ranking import Category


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


class HoleCards(DealtHand, frozen=True):
    """They belong to the name, never to the seat."""

    name: str


class HoldemDealt(Dealt, frozen=True):
    """`hands` runs from the button's left round to the button."""

    hands: tuple[HoleCards, ...]
    button: int
    blinds: tuple[int, int]

    def _drawn(self) -> Sequence[Card]:
        return [card for index in (0, 1) for hand in self.hands for card in hand.cards[index : index + 1]]

    def _seen_by(self, viewer: str | None) -> Self:
        blank = {"cards": (Card.HIDDEN, Card.HIDDEN)}
        hands = tuple(hand if hand.name == viewer else hand.model_copy(update=blank) for hand in self.hands)
        return self.model_copy(update={"hands": hands})

    def _picked(self) -> int | None:
        return self.button


class Posted(Event, frozen=True):
    type: Literal["posted"] = "posted"
    seat: int
    kind: Forced
    amount: int
    all_in: bool


class HoldemTurn(Turn, frozen=True):
    """`pot` includes this street's bets. `min_to` and `max_to` are 0 where no raise is allowed."""

    to_call: int
    min_to: int
    max_to: int
    pot: int


class Folded(Moved, frozen=True):
    action: ClassVar[str] = Action.FOLD
    type: Literal["folded"] = "folded"


class Checked(Moved, frozen=True):
    action: ClassVar[str] = Action.CHECK
    type: Literal["checked"] = "checked"


class Called(Moved, frozen=True):
    action: ClassVar[str] = Action.CALL
    type: Literal["called"] = "called"
    amount: int
    all_in: bool


class Raised(Moved, frozen=True):
    """`to` is the seat's total for this street. `opening` marks a street's first bet."""

    action: ClassVar[str] = Action.RAISE
    type: Literal["raised"] = "raised"
    to: int
    amount: int
    all_in: bool
    opening: bool

    def _to(self) -> int | None:
        return self.to


class Returned(Event, frozen=True):
    """The part of a bet that nobody called."""

    type: Literal["returned"] = "returned"
    seat: int
    amount: int


class Turned(Event, frozen=True):
    """`cards` were turned face up, and `board` is all of them so far."""

    type: Literal["turned"] = "turned"
    street: Street
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    pot: int

    def _drawn(self) -> Sequence[Card]:
        return self.cards


class Showed(Event, frozen=True):
    type: Literal["showed"] = "showed"
    seat: int
    cards: tuple[Card, ...]
    hand: Category
    best: tuple[Card, ...]
    points: int


class Share(BaseModel, frozen=True):
    seat: int
    amount: int


class Awarded(Event, frozen=True):
    """`pot` is 0 for the main pot, and counts on for the side pots."""

    type: Literal["awarded"] = "awarded"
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
    Awarded,
    Settled,
)


def dealing_order(events: Sequence[Event]) -> list[Card]:
    """The cards as they left the deck. In a view, hole cards are known where they were shown."""
    shown = {event.seat: event.cards for event in events if isinstance(event, Showed)}
    cards: list[Card] = []
    for event in events:
        if isinstance(event, HoldemDealt):
            hands = [
                h.model_copy(update={"cards": shown.get(h.seat, h.cards)}) if Card.HIDDEN in h.cards else h
                for h in event.hands
            ]
            event = event.model_copy(update={"hands": hands})
        cards += event._drawn()
    return cards

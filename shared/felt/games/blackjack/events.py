"""Blackjack's events."""

from collections.abc import Sequence
from enum import StrEnum
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, Field

from felt.cards import Card
from felt.games.events import Dealt, Event, Moved, Settled, Turn


class Action(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"


class Outcome(StrEnum):
    BLACKJACK = "blackjack"
    WIN = "win"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"
    SURRENDER = "surrender"


class BlackjackDealt(Dealt, frozen=True):
    """`dealer` is the up card and then the hole card, where the rules give one."""

    dealer: tuple[Card, ...] = Field(min_length=1, max_length=2)

    def _drawn(self) -> Sequence[Card]:
        firsts = [card for hand in self.hands for card in hand.cards[:1]]
        seconds = [card for hand in self.hands for card in hand.cards[1:]]
        return [*firsts, self.dealer[0], *seconds, *self.dealer[1:]]

    def _seen_by(self, viewer: str | None) -> Self:
        if len(self.dealer) == 1:
            return self
        return self.model_copy(update={"dealer": (self.dealer[0], Card.HIDDEN)})


class BlackjackTurn(Turn, frozen=True):
    """`up` is the dealer's up card."""

    hand: int
    cards: tuple[Card, ...]
    total: int
    soft: bool
    up: Card


class _TookCard(Event, frozen=True):
    card: Card
    total: int

    def _drawn(self) -> Sequence[Card]:
        return (self.card,)


class Hit(_TookCard, Moved, frozen=True):
    action: ClassVar[str] = Action.HIT
    type: Literal["hit"] = "hit"
    hand: int


class Doubled(_TookCard, Moved, frozen=True):
    """`bet` is the hand's whole stake afterwards."""

    action: ClassVar[str] = Action.DOUBLE
    type: Literal["doubled"] = "doubled"
    hand: int
    bet: int


class Stood(Moved, frozen=True):
    action: ClassVar[str] = Action.STAND
    type: Literal["stood"] = "stood"
    hand: int


class Split(Moved, frozen=True):
    """The second card starts a new hand, numbered next after `hand`; later hands move up by one."""

    action: ClassVar[str] = Action.SPLIT
    type: Literal["split"] = "split"
    hand: int


class Surrendered(Moved, frozen=True):
    action: ClassVar[str] = Action.SURRENDER
    type: Literal["surrendered"] = "surrendered"
    hand: int


class Insured(Moved, frozen=True):
    action: ClassVar[str] = Action.INSURE
    type: Literal["insured"] = "insured"
    stake: int


class Declined(Moved, frozen=True):
    action: ClassVar[str] = Action.DECLINE
    type: Literal["declined"] = "declined"


class Drew(_TookCard, frozen=True):
    """A split hand got its second card."""

    type: Literal["drew"] = "drew"
    seat: int
    hand: int


class Peeked(Event, frozen=True):
    type: Literal["peeked"] = "peeked"
    natural: bool


class Revealed(Event, frozen=True):
    """The dealer turned the hole card over."""

    type: Literal["revealed"] = "revealed"
    card: Card
    total: int


class DealerDrew(_TookCard, frozen=True):
    type: Literal["dealer_drew"] = "dealer_drew"


class SettledHand(BaseModel, frozen=True):
    cards: tuple[Card, ...]
    bet: int
    outcome: Outcome


class BlackjackSettled(Settled, frozen=True):
    """`insurance` is what an insurance bet won or lost. It is part of `net`."""

    dealer: tuple[Card, ...]
    hands: tuple[SettledHand, ...]
    insurance: int | None = None


EVENTS = (
    *(BlackjackDealt, BlackjackTurn, BlackjackSettled),
    *(Hit, Doubled, Stood, Split, Surrendered, Insured, Declined),
    *(Drew, Peeked, Revealed, DealerDrew),
)


def dealing_order(events: Sequence[Event]) -> list[Card]:
    """The cards as they left the shoe. In a view, the hole card is known from when it was turned over."""
    hole = next((event.card for event in events if isinstance(event, Revealed)), Card.HIDDEN)
    return [hole if card is Card.HIDDEN else card for event in events for card in event._drawn()]

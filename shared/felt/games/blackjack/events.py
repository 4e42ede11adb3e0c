"""Blackjack's events."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from felt.base.records import Record
from felt.cards import Card
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn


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


class BlackjackDealt(Dealt):
    """`dealer` is the up card and then the hole card, where the rules give one."""

    dealer: Annotated[tuple[Card, ...], Meta(min_length=1, max_length=2)]

    def _drawn(self) -> Sequence[Card]:
        cards: tuple[Card, ...] = ()
        for hand in self.hands:
            cards += hand.cards
        cards += self.dealer
        return cards[::2] + cards[1::2]

    def _seen_by(self, viewer: str | None) -> Self:
        if len(self.dealer) == 1:
            return self
        return replace(self, dealer=(self.dealer[0], Card.HIDDEN))


class BlackjackTurn(Turn):
    """`up` is the dealer's up card."""

    hand: int
    cards: tuple[Card, ...]
    total: int
    soft: bool
    up: Card


class _TookCard(Event):
    card: Card
    total: int

    def _drawn(self) -> Sequence[Card]:
        return (self.card,)


class _MovedForCard(Moved):
    hand: int
    card: Card
    total: int

    def _drawn(self) -> Sequence[Card]:
        return (self.card,)


class Hit(_MovedForCard):
    action = Action.HIT
    type = "hit"


class Doubled(_MovedForCard):
    """`bet` is the hand's whole stake afterwards."""

    action = Action.DOUBLE
    type = "doubled"
    bet: int


class Stood(Moved):
    action = Action.STAND
    type = "stood"
    hand: int


class Split(Moved):
    """The second card starts a new hand, numbered next after `hand`; later hands move up by one."""

    action = Action.SPLIT
    type = "split"
    hand: int


class Surrendered(Moved):
    action = Action.SURRENDER
    type = "surrendered"
    hand: int


class Insured(Moved):
    action = Action.INSURE
    type = "insured"
    stake: int


class Declined(Moved):
    action = Action.DECLINE
    type = "declined"


class Drew(_TookCard):
    """A split hand got its second card."""

    type = "drew"
    seat: int
    hand: int


class Peeked(Event):
    type = "peeked"
    natural: bool


class Revealed(Event):
    """The dealer turned the hole card over."""

    type = "revealed"
    card: Card
    total: int


class DealerDrew(_TookCard):
    type = "dealer_drew"


class SettledHand(Record):
    cards: tuple[Card, ...]
    bet: int
    outcome: Outcome


class BlackjackSettled(Settled):
    """`insurance` is what an insurance bet won or lost. It is part of `net`."""

    dealer: tuple[Card, ...]
    hands: tuple[SettledHand, ...]
    insurance: int | None = None


EVENTS = (
    *(BlackjackDealt, BlackjackTurn, BlackjackSettled),
    *(Hit, Doubled, Stood, Split, Surrendered, Insured, Declined),
    *(Drew, Peeked, Revealed, DealerDrew),
)

"""The duel's events. In a blind duel, whatever has an `owner` shows its cards to that name alone."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from msgspec.structs import replace

from felt.base.records import Record, always
from felt.cards import Card
from felt.engine.interface.events import Dealt, DealtHand, Event, Moved, Settled, Turn


class DuelOutcome(StrEnum):
    WIN = "win"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"


def _blank(cards: Sequence[Card]) -> tuple[Card, ...]:
    return (Card.HIDDEN,) * len(cards)


class DuelHand(DealtHand):
    total: int | None = None
    owner: str | None = None


class DuelDealt(Dealt):
    """`first` is the seat that moves first."""

    hands: tuple[DuelHand, ...]
    first: int

    def _drawn(self) -> Sequence[Card]:
        return [card for index in (0, 1) for hand in self.hands for card in hand.cards[index : index + 1]]

    def _seen_by(self, viewer: str | None) -> Self:
        if all(hand.owner is None for hand in self.hands):
            return self
        hands = tuple(
            hand if hand.owner == viewer else replace(hand, cards=_blank(hand.cards), total=None)
            for hand in self.hands
        )
        return replace(self, hands=hands)


class DuelTurn(Turn):
    hand: int = always(0)
    cards: tuple[Card, ...]
    total: int | None = None
    owner: str | None = None

    def _seen_by(self, viewer: str | None) -> Self:
        return self if self.owner in (None, viewer) else replace(self, cards=_blank(self.cards), total=None)


class DuelHit(Moved):
    """`done` is true where the card ended that player's play."""

    action = "hit"
    type = "hit"
    hand: int = always(0)
    card: Card
    total: int | None = None
    done: bool
    owner: str | None = None

    def _drawn(self) -> Sequence[Card]:
        return (self.card,)

    def _seen_by(self, viewer: str | None) -> Self:
        return self if self.owner in (None, viewer) else replace(self, card=Card.HIDDEN, total=None)


class DuelStood(Moved):
    action = "stand"
    type = "stood"
    hand: int = always(0)


class Duellist(Record):
    """`score` is the rounds won against this opponent, this one included."""

    seat: int
    name: str
    cards: tuple[Card, ...]
    total: int
    score: int


class Decided(Event):
    """Both hands, face up. `winner` is a seat, or is absent in a draw."""

    type = "decided"
    hands: tuple[Duellist, Duellist]
    winner: int | None = None


class DuelSettled(Settled):
    outcome: DuelOutcome


EVENTS = (DuelDealt, DuelTurn, DuelHit, DuelStood, Decided, DuelSettled)

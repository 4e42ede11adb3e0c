"""A hand in play as one seat sees it, from that seat's events alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from felt.cards import Card
from felt.engine.interface.events import Event
from felt.games.poker import events as e


@dataclass
class SeatInHand:
    seat: int
    street: int = 0
    folded: bool = False
    all_in: bool = False


@dataclass
class Sight:
    """`seats` runs from the button's left round to the button. `cards` is the viewer's own, if any."""

    seats: dict[int, SeatInHand] = field(default_factory=dict)
    cards: tuple[Card, ...] = ()
    board: tuple[Card, ...] = ()
    bet: int = 0
    raises: int = 0  # on this street


def sight_of(events: Iterable[Event]) -> Sight:
    sight = Sight()
    for event in events:
        match event:
            case e.HoldemDealt():
                sight.seats = {hand.seat: SeatInHand(hand.seat) for hand in event.hands}
                sight.cards = next((hand.cards for hand in event.hands if Card.HIDDEN not in hand.cards), ())
                sight.bet = event.blinds[1]
            case e.Posted() | e.Called() | e.Raised():
                _paid(sight, event)
            case e.Folded():
                sight.seats[event.seat].folded = True
            case e.Turned():
                sight.board, sight.bet, sight.raises = event.board, 0, 0
                for seat in sight.seats.values():
                    seat.street = 0
    return sight


def _paid(sight: Sight, event: e.Posted | e.Called | e.Raised) -> None:
    seat = sight.seats[event.seat]
    seat.all_in = event.all_in
    if isinstance(event, e.Posted) and event.kind is e.Forced.ANTE:
        return
    seat.street += event.amount
    if isinstance(event, e.Raised):
        sight.bet, sight.raises = event.to, sight.raises + 1

"""A hand in play as one seat sees it, from that seat's events alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from felt.cards import Card
from felt.engine.interface.events import Event
from felt.games.poker import events as e


@dataclass
class Sight:
    """`live` is each unfolded seat's bet on this street, from the button's left round to the button."""

    live: dict[int, int] = field(default_factory=dict)
    all_in: set[int] = field(default_factory=set)
    cards: tuple[Card, ...] = ()  # the viewer's own, if any
    board: tuple[Card, ...] = ()
    bet: int = 0
    raises: int = 0  # on this street


def sight_of(events: Iterable[Event]) -> Sight:
    sight = Sight()
    for event in events:
        match event:
            case e.HoldemDealt():
                sight.live, sight.all_in = {hand.seat: 0 for hand in event.hands}, set()
                sight.cards = next((hand.cards for hand in event.hands if Card.HIDDEN not in hand.cards), ())
                sight.bet = event.blinds[1]
            case e.Posted(kind=e.Forced.SMALL_BLIND | e.Forced.BIG_BLIND) | e.Called():
                sight.live[event.seat] += event.amount
            case e.Raised():
                sight.live[event.seat] += event.amount
                sight.bet, sight.raises = event.to, sight.raises + 1
            case e.Folded():
                del sight.live[event.seat]
            case e.Turned():
                sight.board, sight.bet, sight.raises = event.board, 0, 0
                sight.live = dict.fromkeys(sight.live, 0)
        if isinstance(event, e.Posted | e.Called | e.Raised) and event.all_in:
            sight.all_in.add(event.seat)
    return sight

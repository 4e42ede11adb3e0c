"""Which card of the deck goes where, in hold'em and Omaha, and who may see it."""

from collections.abc import Sequence, Set
from typing import TypeVar

from msgspec.structs import replace

from felt.cards import Card
from felt.engine.interface.events import Event, could_be
from felt.games.poker.events import HoldemDealt, Showed, Turned

T = TypeVar("T")


def from_left_of(button: int, seats: Sequence[int]) -> list[int]:
    return sorted(seats, key=lambda seat: (seat <= button, seat))


def blind_posters(order: Sequence[T]) -> tuple[T, T]:
    """The small and the big, of players from the button's left. Heads-up, the button posts the small."""
    return (order[1], order[0]) if len(order) == 2 else (order[0], order[1])


def moved_button(seats: Sequence[int], button: int, big_blind: int | None) -> int:
    """It moves on by one, or by two if that would give someone the big blind twice running."""
    onward = from_left_of(button, seats)
    return next(seat for seat in onward if blind_posters(from_left_of(seat, seats))[1] != big_blind)


def next_button(seats: Sequence[int], last: HoldemDealt, vacated: Set[int]) -> int:
    order = [hand.seat for hand in last.hands]
    if min(len(set(seats)), len(order)) < 2:  # no hand is dealt so, and `misdeal` says that
        return last.button
    big_blind = blind_posters(order)[1]
    return moved_button(sorted(set(seats)), last.button, None if big_blind in vacated else big_blind)


def dealing_order(events: Sequence[Event]) -> list[Card]:
    """The cards as they left the deck. In a view, hole cards are known where they were shown."""
    shown = {event.seat: event.cards for event in events if isinstance(event, Showed)}
    cards: list[Card] = []
    for event in events:
        if isinstance(event, HoldemDealt):
            hands = [
                replace(h, cards=shown.get(h.seat, h.cards)) if Card.HIDDEN in h.cards else h
                for h in event.hands
            ]
            event = replace(event, hands=tuple(hands))
        cards += event._drawn()
    return cards


def exposed(events: Sequence[Event]) -> list[tuple[int, str | None]]:
    dealt, event = events[0], events[-1]
    assert isinstance(dealt, HoldemDealt)
    players, hole_cards = len(dealt.hands), len(dealt._drawn())
    match event:
        case HoldemDealt():
            return list(enumerate([hand.name for hand in dealt.hands] * len(dealt.hands[0].cards)))
        case Turned():
            end = hole_cards + len(event.board)
            return [(position, None) for position in range(end - len(event.cards), end)]
        case Showed():
            first = [hand.seat for hand in dealt.hands].index(event.seat)
            return [(position, None) for position in range(first, hole_cards, players)]
    return []


def misdeal(events: Sequence[Event], hole_cards: int) -> str | None:
    held: dict[int, tuple[Card, ...]] = {}
    board: tuple[Card, ...] = ()
    for event in events:
        match event:
            case HoldemDealt():
                held = {hand.seat: hand.cards for hand in event.hands}
                due = [(seat, hole_cards) for seat in from_left_of(event.button, list(held))]
                if len(held) < 2 or [(hand.seat, len(hand.cards)) for hand in event.hands] != due:
                    return "The hands were not dealt in order from the button's left."
            case Turned():
                board += event.cards
                if board != event.board or Card.HIDDEN in board:
                    return "The board is not the cards that were turned."
            case Showed() if Card.HIDDEN in event.cards or not could_be(
                held.get(event.seat, ()), event.cards
            ):
                return f"Seat {event.seat} showed other cards than it was dealt."
    return None

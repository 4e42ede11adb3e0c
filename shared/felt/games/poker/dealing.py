"""Which card of the deck goes where, in hold'em and Omaha, and who may see it."""

from collections.abc import Sequence

from msgspec.structs import replace

from felt.cards import Card
from felt.engine.interface.events import Event, could_be
from felt.games.poker.blinds import blind_posters, from_left_of
from felt.games.poker.events import HoldemDealt, Showed, Turned

_SHOW_CARDS = frozenset((HoldemDealt, Turned, Showed))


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
    if type(event) not in _SHOW_CARDS:
        return []
    assert isinstance(dealt, HoldemDealt)
    players, each = len(dealt.hands), len(dealt.hands[0].cards)
    if type(event) is Turned:
        end = players * each + len(event.board)
        return [(position, None) for position in range(end - len(event.cards), end)]
    if type(event) is Showed:
        first = [hand.seat for hand in dealt.hands].index(event.seat)
        return [(position, None) for position in range(first, players * each, players)]
    return list(enumerate([hand.name for hand in dealt.hands] * each))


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
                if not _blinds_follow_the_button(event):
                    return "The blinds are not on the button's left."
            case Turned():
                board += event.cards
                if board != event.board or Card.HIDDEN in board:
                    return "The board is not the cards that were turned."
            case Showed() if Card.HIDDEN in event.cards or not could_be(
                held.get(event.seat, ()), event.cards
            ):
                return f"Seat {event.seat} showed other cards than it was dealt."
    return None


def _blinds_follow_the_button(dealt: HoldemDealt) -> bool:
    if (positions := dealt.positions) is None:
        return True
    order = [hand.seat for hand in dealt.hands]
    if positions.small in order:
        return blind_posters(order) == (positions.small, positions.big)
    return order[0] == positions.big

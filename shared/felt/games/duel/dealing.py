"""Which card of the deck goes where, in a duel."""

from collections.abc import Sequence

from felt.cards import Card
from felt.engine.interface.events import Event, could_be
from felt.games.duel.events import Decided, DuelDealt, DuelHit


def dealing_order(events: Sequence[Event]) -> list[Card]:
    """The cards as they left the deck. In a view of a blind duel, they are known from the result."""
    shown = {
        hand.seat: iter(hand.cards) for event in events if isinstance(event, Decided) for hand in event.hands
    }
    order = []
    for event in events:
        seats = [hand.seat for hand in event.hands] * 2 if isinstance(event, DuelDealt) else []
        for seat, card in zip(
            [event.seat] if isinstance(event, DuelHit) else seats, event._drawn(), strict=False
        ):
            face = next(shown.get(seat, iter(())), card)
            order.append(face if card is Card.HIDDEN else card)
    return order


def misdeal(events: Sequence[Event]) -> str | None:
    held: dict[int, list[Card]] = {}
    for event in events:
        match event:
            case DuelDealt():
                held = {hand.seat: list(hand.cards) for hand in event.hands}
                if [(hand.seat, len(hand.cards)) for hand in event.hands] != [(s, 2) for s in sorted(held)]:
                    return "The hands were not dealt in the order of the seats."
            case DuelHit():
                held.setdefault(event.seat, []).append(event.card)
            case Decided() if not all(could_be(held.get(hand.seat, ()), hand.cards) for hand in event.hands):
                return "The duel was decided on other cards than were dealt."
    return None

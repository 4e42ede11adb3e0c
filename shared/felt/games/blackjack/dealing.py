"""Which card of the shoe goes where, in blackjack."""

from collections.abc import Sequence

from felt.cards import Card
from felt.engine.interface.events import Event
from felt.games.blackjack import events as e


def dealing_order(events: Sequence[Event]) -> list[Card]:
    """The cards as they left the shoe. In a view, the hole card is known from when it was turned over."""
    cards = [card for event in events for card in event._drawn()]
    if Card.HIDDEN not in cards:
        return cards
    hole = next((event.card for event in events if isinstance(event, e.Revealed)), Card.HIDDEN)
    return [hole if card is Card.HIDDEN else card for card in cards]


def misdeal(events: Sequence[Event]) -> str | None:
    held: dict[int, list[Card]] = {}
    dealer: list[Card] = []
    for event in events:
        if isinstance(event, e.BlackjackDealt):
            held, dealer = {hand.seat: list(hand.cards) for hand in event.hands}, list(event.dealer)
            if [(hand.seat, len(hand.cards)) for hand in event.hands] != [(seat, 2) for seat in sorted(held)]:
                return "The hands were not dealt in the order of the seats."
        elif isinstance(event, (e.Hit, e.Doubled, e.Drew)):
            held.setdefault(event.seat, []).append(event.card)
        elif isinstance(event, e.DealerDrew):
            dealer.append(event.card)
        elif isinstance(event, e.Revealed):
            if dealer[1:] not in ([Card.HIDDEN], [event.card]):
                return "The dealer turned over another card than the hole card."
            dealer[1] = event.card
        elif isinstance(event, e.BlackjackSettled):
            cards = sorted(card for hand in event.hands for card in hand.cards)
            if cards != sorted(held.get(event.seat, ())) or list(event.dealer) != dealer:
                return f"Seat {event.seat} was settled on other cards than were dealt."
    return None

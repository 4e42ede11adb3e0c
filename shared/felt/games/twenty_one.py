"""What blackjack and the duel draw alike."""

from felt.cards import Card
from felt.cards.totals import count
from felt.engine.interface.events import Event, Moved
from felt.engine.interface.scene import Scene

OUTCOMES = {
    "blackjack": ("Blackjack", True),
    "win": ("Won", True),
    "push": ("Push", None),
    "lose": ("Lost", False),
    "bust": ("Bust", False),
    "surrender": ("Surrendered", False),
}


def show_totals(scene: Scene, event: Event) -> None:
    for hand in (scene.centre, *(hand for place in scene.places.values() for hand in place.hands)):
        points, soft = count(hand.cards)
        hidden = Card.HIDDEN in hand.cards
        hand.label = f"{'soft ' if soft and points < 21 and not hidden else ''}{points}" if points else ""
        hand.active &= not isinstance(event, Moved)
        if points > 21 and not hand.outcome:
            hand.outcome, hand.won = OUTCOMES["bust"]

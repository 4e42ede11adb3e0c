"""Hold'em."""

from felt.cards import Card
from felt.engine.interface.events import Event
from felt.engine.interface.scene import Place, Scene
from felt.games.poker import events as e
from felt.games.poker.ranking import best_hand, why_unavailable

_BLINDS = {e.Forced.SMALL_BLIND: "Small blind", e.Forced.BIG_BLIND: "Big blind"}


def paint(scene: Scene, event: Event) -> None:
    match event:
        case e.HoldemDealt():
            scene.places[event.button].badges.append("Button")
            _owe(scene, event.blinds[1])
            _name_hands(scene)
        case e.Posted() | e.Called() | e.Raised():
            _pay(scene, scene.places[event.seat], event)
        case e.Folded():
            place = scene.places[event.seat]
            place.folded, place.note, place.owes = True, "Folded", 0
        case e.Checked():
            scene.places[event.seat].note = "Check"
        case e.Returned():
            place = scene.places[event.seat]
            place.chips, place.bet, scene.pot = (
                place.chips + event.amount,
                place.bet - event.amount,
                scene.pot - event.amount,
            )
        case e.Turned():
            scene.centre.cards = list(event.board)
            _sweep(scene)
            _name_hands(scene)
        case e.Showed():
            hand = scene.places[event.seat].hands[0]
            hand.cards, hand.label = list(event.cards), f"{event.hand.capitalize()}, {event.points} points"
        case e.Awarded():
            _sweep(scene)
            for share in event.winners:
                hand = scene.places[share.seat].hands[0]
                hand.outcome, hand.won = "Won", True


def _pay(scene: Scene, place: Place, event: e.Posted | e.Called | e.Raised) -> None:
    place.chips, scene.pot = place.chips - event.amount, scene.pot + event.amount
    place.badges += ["All-in"] * event.all_in
    if isinstance(event, e.Posted) and event.kind not in _BLINDS:
        place.owes = min(place.owes, place.chips)
        return
    place.bet, place.owes = place.bet + event.amount, max(0, min(place.owes - event.amount, place.chips))
    if isinstance(event, e.Posted):
        place.badges.append(_BLINDS[event.kind])
    elif isinstance(event, e.Raised):
        place.note = "Bet" if event.opening else "Raise"
        _owe(scene, event.to)
    else:
        place.note = "Call"


def _owe(scene: Scene, bet: int) -> None:
    for place in scene.places.values():
        if place.hands and not place.folded:
            place.owes = min(bet - place.bet, place.chips)


def _sweep(scene: Scene) -> None:
    for place in scene.places.values():
        place.bet, place.owes, place.note = 0, 0, place.note if place.folded else ""


def _name_hands(scene: Scene) -> None:
    for place in scene.places.values():
        for hand in place.hands:
            if Card.HIDDEN not in hand.cards and not why_unavailable():
                hand.label = best_hand(hand.cards + scene.centre.cards).category.capitalize()

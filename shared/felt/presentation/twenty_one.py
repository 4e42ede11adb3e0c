"""Blackjack and duels."""

from felt.cards import Card
from felt.cards.totals import count
from felt.engine.interface.events import Event, Moved
from felt.engine.interface.scene import Hand, Scene
from felt.games.blackjack import events as b
from felt.games.duel import events as d

_OUTCOMES = {
    "blackjack": ("Blackjack", True),
    "win": ("Won", True),
    "push": ("Push", None),
    "lose": ("Lost", False),
    "bust": ("Bust", False),
    "surrender": ("Surrendered", False),
}


def paint_blackjack(scene: Scene, event: Event) -> None:
    match event:
        case b.BlackjackDealt():
            scene.centre = Hand(list(event.dealer))
            for place in scene.places.values():
                for hand in place.hands:
                    hand.bet, place.chips, place.bet = place.bet, place.chips - place.bet, 0
        case b.BlackjackTurn():
            scene.places[event.seat].hands[event.hand].active = True
        case b.Hit() | b.Drew() | b.Doubled():
            place = scene.places[event.seat]
            hand = place.hands[event.hand]
            hand.cards.append(event.card)
            if isinstance(event, b.Doubled):
                place.chips, hand.bet = place.chips - hand.bet, event.bet
        case b.Split():
            place = scene.places[event.seat]
            hand = place.hands[event.hand]
            place.hands[event.hand : event.hand + 1] = [Hand([card], bet=hand.bet) for card in hand.cards]
            place.chips -= hand.bet
        case b.Insured():
            scene.places[event.seat].chips -= event.stake
            scene.places[event.seat].badges.append("Insured")
        case b.Surrendered():
            scene.places[event.seat].hands[event.hand].outcome = "Surrendered"
        case b.Revealed():
            scene.centre.cards[1] = event.card
        case b.DealerDrew():
            scene.centre.cards.append(event.card)
        case b.BlackjackSettled():
            for hand, result in zip(scene.places[event.seat].hands, event.hands, strict=True):
                hand.outcome, hand.won = _OUTCOMES[result.outcome]
    _count_all(scene, event)


def paint_duel(scene: Scene, event: Event) -> None:
    match event:
        case d.DuelDealt():
            scene.places[event.first].badges.append("First")
        case d.DuelTurn():
            scene.places[event.seat].hands[0].active = True
        case d.DuelHit():
            scene.places[event.seat].hands[0].cards.append(event.card)
            scene.places[event.seat].note = "Done" if event.done else ""
        case d.DuelStood():
            scene.places[event.seat].note = "Stands"
        case d.Decided():
            for duellist in event.hands:
                place = scene.places[duellist.seat]
                place.hands[0].cards, place.score, place.note = list(duellist.cards), duellist.score, ""
        case d.DuelSettled():
            hand = scene.places[event.seat].hands[0]
            hand.outcome, hand.won = ("Draw", None) if event.outcome == "push" else _OUTCOMES[event.outcome]
    _count_all(scene, event)


def _count_all(scene: Scene, event: Event) -> None:
    for hand in (scene.centre, *(hand for place in scene.places.values() for hand in place.hands)):
        points, soft = count(hand.cards)
        hidden = Card.HIDDEN in hand.cards
        hand.label = f"{'soft ' if soft and points < 21 and not hidden else ''}{points}" if points else ""
        hand.active &= not isinstance(event, Moved)
        if points > 21 and not hand.outcome:
            hand.outcome, hand.won = _OUTCOMES["bust"]

"""How blackjack looks, and its events as sentences."""

from collections.abc import Sequence

from felt.cards import Card
from felt.cards.totals import count, describe
from felt.engine.interface.display import Display, Question
from felt.engine.interface.events import Event
from felt.engine.interface.scene import Hand, Layout, Scene
from felt.engine.interface.sentences import Who, named
from felt.games.blackjack import events as e
from felt.games.blackjack.rules import BlackjackRules, Doubling, Surrender
from felt.games.twenty_one import OUTCOMES, show_totals

_RESULTS = {
    e.Outcome.BLACKJACK: "has blackjack",
    e.Outcome.WIN: "wins",
    e.Outcome.PUSH: "pushes",
    e.Outcome.LOSE: "loses",
    e.Outcome.BUST: "is bust",
    e.Outcome.SURRENDER: "surrendered",
}


class BlackjackDisplay(Display):
    layout = Layout.ARC
    centre_name = "Dealer"
    keys = {"stand": "s", "double": "d", "split": "p", "surrender": "r", "insure": "y", "decline": "n"}

    def describe(self, rules: BlackjackRules) -> list[str]:
        decks = "One deck" if rules.decks == 1 else f"{rules.decks} decks"
        double = "double" if rules.double is Doubling.ANY else f"double on {rules.double}"
        extras = {
            double: rules.double is not Doubling.NONE,
            "split": rules.max_hands > 1,
            "surrender": rules.surrender is Surrender.LATE,
            "insure": rules.insurance,
        }
        *most, last = [extra for extra, allowed in extras.items() if allowed] or ["only hit or stand"]
        return [
            "Any 21 wins at once." if rules.any_21_wins else "",
            f"{decks}, and the dealer {'hits' if rules.hit_soft_17 else 'stands on'} soft 17.",
            "Blackjack pays {} to {}.".format(*rules.blackjack_pays) if rules.max_bet else "",
            "" if rules.peek else "The dealer takes no hole card.",
            f"You may {', '.join(most)} and {last}." if most else f"You may {last}.",
            f"It takes {rules.min_players} players." if rules.min_players > 1 else "",
        ]

    def ask(self, turn: e.BlackjackTurn, scene: Scene) -> Question:
        question = super().ask(turn, scene)
        question.situation = [f"You hold {describe(turn.cards)} against {turn.up}"]
        if e.Action.INSURE in turn.actions:
            question.heading = "Insurance?"
            insure = question.moves[turn.actions.index(e.Action.INSURE)]
            insure.label = f"Insure for {scene.places[turn.seat].hands[0].bet // 2:,}"
        return question

    def paint(self, scene: Scene, event: Event) -> None:
        match event:
            case e.BlackjackDealt():
                scene.centre = Hand(list(event.dealer))
                for place in scene.places.values():
                    for hand in place.hands:
                        hand.bet, place.chips, place.bet = place.bet, place.chips - place.bet, 0
            case e.BlackjackTurn():
                scene.places[event.seat].hands[event.hand].active = True
            case e.Hit() | e.Drew() | e.Doubled():
                place = scene.places[event.seat]
                hand = place.hands[event.hand]
                hand.cards.append(event.card)
                if isinstance(event, e.Doubled):
                    place.chips, hand.bet = place.chips - hand.bet, event.bet
            case e.Split():
                place = scene.places[event.seat]
                hand = place.hands[event.hand]
                place.hands[event.hand : event.hand + 1] = [Hand([card], bet=hand.bet) for card in hand.cards]
                place.chips -= hand.bet
            case e.Insured():
                scene.places[event.seat].chips -= event.stake
                scene.places[event.seat].badges.append("Insured")
            case e.Surrendered():
                scene.places[event.seat].hands[event.hand].outcome = "Surrendered"
            case e.Revealed():
                scene.centre.cards[1] = event.card
            case e.DealerDrew():
                scene.centre.cards.append(event.card)
            case e.BlackjackSettled():
                for hand, result in zip(scene.places[event.seat].hands, event.hands, strict=True):
                    hand.outcome, hand.won = OUTCOMES[result.outcome]
        show_totals(scene, event)
        if _is_blackjack(scene.centre.cards):
            scene.centre.label = "blackjack"


def _is_blackjack(cards: Sequence[Card]) -> bool:
    return len(cards) == 2 and count(cards)[0] == 21


def tell(event: Event, who: Who) -> list[str]:
    match event:
        case e.BlackjackDealt():
            hole = "".join(f", with {card} face down" for card in event.dealer[1:] if card is not Card.HIDDEN)
            hands = [f"{who(hand.seat)} is dealt {describe(hand.cards)}." for hand in event.hands]
            return [*hands, f"The dealer shows {event.dealer[0]}{hole}."]
        case e.BlackjackTurn():
            return [f"{who(event.seat)} holds {describe(event.cards)} against {event.up}."]
        case e.Hit():
            return [f"{who(event.seat)} hits: {_arrival(event)}."]
        case e.Doubled():
            return [f"{who(event.seat)} doubles to {event.bet}: {_arrival(event)}."]
        case e.Drew():
            return [f"{who(event.seat)}'s hand {event.hand + 1} gets {_arrival(event)}."]
        case e.Stood() | e.Split() | e.Surrendered():
            return [f"{who(event.seat)} {event.action}s{', out of time' if event.timed_out else ''}."]
        case e.Insured():
            return [f"{who(event.seat)} insures for {event.stake}."]
        case e.Declined():
            return [f"{who(event.seat)} declines insurance{', out of time' if event.timed_out else ''}."]
        case e.Peeked():
            return [f"The dealer peeks: {'blackjack' if event.natural else 'no blackjack'}."]
        case e.Revealed():
            return [f"The dealer turns over {_arrival(event)}."]
        case e.DealerDrew():
            return [f"The dealer draws {_arrival(event)}."]
        case e.BlackjackSettled():
            return [_result(event)]
    return []


def _arrival(event: e.Hit | e.Doubled | e.Drew | e.Revealed | e.DealerDrew) -> str:
    return f"{event.card}, {'bust with' if event.total > 21 else 'making'} {event.total}"


def _result(event: e.BlackjackSettled) -> str:
    hands = " and ".join(f"{_RESULTS[hand.outcome]} with {describe(hand.cards)}" for hand in event.hands)
    natural = f"the dealer's blackjack ({' '.join(event.dealer)})"
    against = natural if _is_blackjack(event.dealer) else describe(event.dealer)
    result = f"{named(event.name)} {hands} against {against}"
    if not any(hand.bet for hand in event.hands):
        return f"{result}."
    insurance = f" (insurance {event.insurance:+,})" if event.insurance else ""
    return f"{result}: {event.net:+,}{insurance}, now {event.chips:,} chips."

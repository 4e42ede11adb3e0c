"""How blackjack looks."""

from felt.cards.totals import describe
from felt.engine.interface.display import Display, Question
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.scene import Hand, Layout, Scene
from felt.games.blackjack import events as e
from felt.games.blackjack.rules import BlackjackRules, Doubling, Surrender
from felt.games.twenty_one import OUTCOMES, show_totals


class BlackjackDisplay(Display):
    layout = Layout.ARC
    centre_name = "Dealer"
    keys = {"stand": "s", "double": "d", "split": "p", "surrender": "r", "insure": "y", "decline": "n"}

    def describe(self, rules: Rules) -> list[str]:
        assert isinstance(rules, BlackjackRules)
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

    def ask(self, turn: Turn, scene: Scene) -> Question:
        assert isinstance(turn, e.BlackjackTurn)
        question = super().ask(turn, scene)
        question.situation = [f"You hold {describe(turn.cards)} against {turn.up}"]
        if e.Action.INSURE in turn.actions:
            question.heading = "Insurance?"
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

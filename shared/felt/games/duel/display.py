"""How a duel looks."""

from felt.cards.totals import describe
from felt.engine.interface.display import Display, Question
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.scene import Layout, Scene
from felt.games.duel import events as e
from felt.games.duel.rules import DuelRules
from felt.games.twenty_one import OUTCOMES, show_totals


class DuelDisplay(Display):
    title = "Duels"
    layout = Layout.PAIR
    results = ("decided",)

    def describe(self, rules: Rules) -> list[str]:
        assert isinstance(rules, DuelRules)
        cards = "You see only your own cards, and take turns." if rules.blind else "All cards are face up."
        return ["Two players, and the nearer to 21 wins.", cards]

    def ask(self, turn: Turn, scene: Scene) -> Question:
        assert isinstance(turn, e.DuelTurn)
        question = super().ask(turn, scene)
        question.situation = [f"You hold {describe(turn.cards)}"]
        return question

    def is_result_of(self, event: Event, name: str | None) -> bool:
        return isinstance(event, e.Decided) or super().is_result_of(event, name)

    def paint(self, scene: Scene, event: Event) -> None:
        match event:
            case e.DuelDealt():
                scene.places[event.first].badges.append("First")
            case e.DuelTurn():
                scene.places[event.seat].hands[0].active = True
            case e.DuelHit():
                scene.places[event.seat].hands[0].cards.append(event.card)
                scene.places[event.seat].note = "Done" if event.done else ""
            case e.DuelStood():
                scene.places[event.seat].note = "Stands"
            case e.Decided():
                for duellist in event.hands:
                    place = scene.places[duellist.seat]
                    place.hands[0].cards, place.score, place.note = list(duellist.cards), duellist.score, ""
            case e.DuelSettled():
                hand = scene.places[event.seat].hands[0]
                hand.outcome, hand.won = (OUTCOMES | {"push": ("Draw", None)})[event.outcome]
        show_totals(scene, event)

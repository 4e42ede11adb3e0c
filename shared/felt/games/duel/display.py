"""How a duel looks, and its events as sentences."""

from felt.cards.totals import describe
from felt.engine.interface.display import Display, Question
from felt.engine.interface.events import Event
from felt.engine.interface.scene import Layout, Scene
from felt.engine.interface.sentences import Who, named
from felt.games.duel import events as e
from felt.games.duel.round import DuelRules
from felt.games.twenty_one import OUTCOMES, show_totals


class DuelDisplay(Display):
    title = "Duels"
    layout = Layout.PAIR
    results = ("decided",)

    def describe(self, rules: DuelRules) -> list[str]:
        cards = "You see only your own cards, and take turns." if rules.blind else "All cards are face up."
        return ["Two players, and the nearer to 21 wins.", cards]

    def ask(self, turn: e.DuelTurn, scene: Scene) -> Question:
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


def tell(event: Event, who: Who) -> list[str]:
    match event:
        case e.DuelDealt():
            hands = [
                (who(hand.seat), describe(hand.cards) if hand.total else "two cards, face down")
                for hand in event.hands
            ]
            return [
                *(f"{name} is dealt {cards}." for name, cards in hands),
                f"{who(event.first)} goes first.",
            ]
        case e.DuelTurn():
            return [f"It is {who(event.seat)}'s turn."]
        case e.DuelHit() if event.total is None:
            return [f"{who(event.seat)} hits{', and is done' if event.done else ''}."]
        case e.DuelHit():
            result = "bust with" if (event.total or 0) > 21 else "making"
            return [f"{who(event.seat)} hits: {event.card}, {result} {event.total}."]
        case e.DuelStood():
            return [f"{who(event.seat)} stands{', out of time' if event.timed_out else ''}."]
        case e.Decided():
            one, other = sorted(event.hands, key=lambda hand: hand.seat != event.winner)
            verdict = "It is a draw" if event.winner is None else f"{named(one.name)} wins"
            score = f"The score is {named(one.name)} {one.score}, {named(other.name)} {other.score}."
            return [f"{verdict}: {describe(one.cards)} against {describe(other.cards)}.", score]
    return []

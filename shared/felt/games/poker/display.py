"""How hold'em and Omaha look."""

from collections.abc import Sequence

from felt.cards import Card
from felt.engine.interface.display import ALL_IN_WORDS, Display, Question
from felt.engine.interface.events import Event
from felt.engine.interface.scene import Place, Scene
from felt.engine.interface.sentences import named
from felt.games.poker import events as e
from felt.games.poker.ranking import best_hand, playable, why_unavailable
from felt.games.poker.rules import PokerRules
from felt.games.poker.sight import sight_of

_BLINDS = {e.Forced.SMALL_BLIND: "Small blind", e.Forced.BIG_BLIND: "Big blind"}
_MUCKED = "Mucked"
_POT_SHARES = (("⅓ pot", 1 / 3, ""), ("½ pot", 1 / 2, "h"), ("¾ pot", 3 / 4, "t"), ("Pot", 1, "p"))


class HoldemDisplay(Display):
    title = "Texas hold'em"
    centre_name = "Board"
    has_pot = True
    results = ("awarded", "placed")
    keys = {"check": "c", "call": "c"}
    short_badges = {"Button": "BTN", "Small blind": "SB", "Big blind": "BB"}

    def describe(self, rules: PokerRules) -> list[str]:
        tournament = "A tournament: play on until one has every chip."
        return [
            tournament if rules.freezeout else "A cash game: come and go between hands.",
            f"{'Pot' if rules._pot_limit else 'No'} limit, for up to {rules.seats}.",
            "A newcomer waits for the big blind, or posts one."
            if rules.dead_button and not rules.freezeout
            else "",
            f"The ante is {rules.ante}." if rules.ante else "",
            f"The big blind antes {rules.big_blind_ante}." if rules.big_blind_ante else "",
        ]

    def cost_to_post(self, rules: PokerRules) -> int:
        return rules.big_blind if rules.dead_button else 0

    def ask(self, turn: e.HoldemTurn, scene: Scene) -> Question:
        question, place = super().ask(turn, scene), scene.places[turn.seat]
        bet, pot = place.bet + turn.to_call, turn.pot + turn.to_call  # as they would be after a call
        for move in question.moves:
            match move.action:
                case e.Action.FOLD:
                    move.folds = True
                case e.Action.CHECK:
                    move.checks, move.words = True, ("k",)
                case e.Action.CALL:
                    move.label, move.words = f"Call {turn.to_call:,}", () if turn.max_to else ALL_IN_WORDS
                case e.Action.RAISE:
                    move.label, move.words = "Raise to" if bet else "Bet", ("raise to", "bet", "b")
        if sizing := question.sizing:
            sizing.step, sizing.all_in = scene.big_blind, turn.max_to == place.bet + place.chips
            if not sizing.all_in:  # the pot limit, which may count a blind that was not paid
                pot = turn.max_to - bet
            sizing.presets = [(label, bet + round(share * pot), key) for label, share, key in _POT_SHARES]
        question.situation = [*_seat_lines(scene), _holding(place, scene), f"The pot is {turn.pot:,}"]
        return question

    def hole_cards(self, events: Sequence[Event]) -> tuple[Card, ...]:
        return sight_of(events).cards

    def board(self, events: Sequence[Event]) -> tuple[Card, ...]:
        return sight_of(events).board

    def paint(self, scene: Scene, event: Event) -> None:
        match event:
            case e.HoldemDealt():
                scene.places[event.button].badges.append("Button")
                scene.big_blind = event.blinds[1]
                _owe(scene, scene.big_blind)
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
                place.chips, place.bet = place.chips + event.amount, place.bet - event.amount
                scene.pot -= event.amount
            case e.Turned():
                scene.centre.cards = list(event.board)
                _sweep(scene)
                _name_hands(scene)
            case e.Showed():
                place = scene.places[event.seat]
                hand, place.note = place.hands[0], ""
                hand.cards = list(event.cards)
                hand.label = f"{event.hand.capitalize()}, {event.points} points"
            case e.Mucked():
                scene.places[event.seat].note = _MUCKED
            case e.Awarded():
                _sweep(scene)
                for share in event.winners:
                    hand = scene.places[share.seat].hands[0]
                    hand.outcome, hand.won = "Won", True


class OmahaDisplay(HoldemDisplay):
    title = "Pot-limit Omaha"

    def describe(self, rules: PokerRules) -> list[str]:
        return [*super().describe(rules), "A hand is two of your four cards, with three of the board."]


def _pay(scene: Scene, place: Place, event: e.Posted | e.Called | e.Raised) -> None:
    place.chips, scene.pot = place.chips - event.amount, scene.pot + event.amount
    if event.all_in:
        place.badges.append("All-in")
    if isinstance(event, e.Posted) and event.kind not in _BLINDS:
        place.owes = min(place.owes, place.chips)
        return
    place.bet, place.owes = place.bet + event.amount, max(0, min(place.owes - event.amount, place.chips))
    if isinstance(event, e.Posted):
        place.badges.append("Posted" if event.out_of_turn else _BLINDS[event.kind])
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
        place.bet = place.owes = 0
        if place.hands and not place.folded and place.note != _MUCKED:
            place.note = ""


def _name_hands(scene: Scene) -> None:
    for place in scene.places.values():
        for hand in place.hands:
            if Card.HIDDEN not in hand.cards and not why_unavailable():
                hand.label = best_hand(playable(hand.cards, scene.centre.cards)).category.capitalize()


def _holding(place: Place, scene: Scene) -> str:
    cards, board = place.hands[0].cards, scene.centre.cards
    on = f" on {' '.join(board)}" if board else ""
    best = "" if why_unavailable() else f": {best_hand(playable(cards, board))}"
    return f"You hold {' '.join(cards)}{on}{best}."


def _seat_lines(scene: Scene) -> list[str]:
    """Those who are still in the hand, from the button's left round to the button."""
    button = next((place.seat for place in scene.places.values() if "Button" in place.badges), -1)
    lines = []
    for place in sorted(scene.places.values(), key=lambda place: (place.seat <= button, place.seat)):
        notes = [
            *(badge.lower() for badge in place.badges if badge != "All-in"),
            f"has bet {place.bet:,}" if place.bet else "",
            "all-in" if "All-in" in place.badges else f"owes {place.owes:,}" if place.owes else "",
        ]
        if place.hands and not place.folded:
            line = f"  {place.name:20} {place.chips:>7,}  {', '.join(filter(None, notes))}"
            lines.append(named(line.rstrip()))
    return lines

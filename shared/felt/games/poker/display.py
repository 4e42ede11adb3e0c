"""How hold'em and Omaha look."""

from collections.abc import Sequence

from felt.cards import Card
from felt.engine.interface.display import ALL_IN_WORDS, Display, Question
from felt.engine.interface.events import Event
from felt.engine.interface.scene import Place, Scene
from felt.engine.interface.sentences import named
from felt.games.poker import events as e
from felt.games.poker import showdown_display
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
        if rules.tournament:
            return _describe_tournament(rules)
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

    def chances(self, scene: Scene) -> dict[int, dict[int, float]]:
        return showdown_display.chances(scene)

    def paint(self, scene: Scene, event: Event) -> None:
        match event:
            case e.HoldemDealt():
                scene.places[event.button].badges.append("Button")
                scene.button = event.positions.button if event.positions else event.button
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
                scene.pot, place.staked = scene.pot - event.amount, place.staked - event.amount
            case e.Turned():
                showdown_display.note_all_in(scene)
                scene.centre.cards = list(event.board)
                _sweep(scene)
                _name_hands(scene)
            case e.Showed():
                place = scene.places[event.seat]
                hand, place.note = place.hands[0], ""
                hand.cards, hand.shown = list(event.cards), True
                showdown_display.note_all_in(scene)
                hand.label = f"{event.hand.capitalize()}, {event.points} points"
            case e.Mucked():
                scene.places[event.seat].note = _MUCKED
            case e.Awarded():
                _sweep(scene)
                for share in event.winners:
                    place = scene.places[share.seat]
                    place.takes += share.amount
                    place.hands[0].outcome, place.hands[0].won = "Won", True
                showdown_display.light_winners(scene, event)


class OmahaDisplay(HoldemDisplay):
    title = "Pot-limit Omaha"

    def describe(self, rules: PokerRules) -> list[str]:
        return [*super().describe(rules), "A hand is two of your four cards, with three of the board."]


def _describe_tournament(rules: PokerRules) -> list[str]:
    late = rules.late_entry_level
    return [
        "A tournament: the blinds rise, and the last few share the entries.",
        f"It starts with {rules.players} players." if rules.players else "",
        f"{'Pot' if rules._pot_limit else 'No'} limit, with up to {rules.seats} at a table.",
        f"Entry stays open through level {late}." if late else "",
        "One who is out may enter again until then." if late and rules.reentries else "",
    ]


def _pay(scene: Scene, place: Place, event: e.Posted | e.Called | e.Raised) -> None:
    place.chips, scene.pot = place.chips - event.amount, scene.pot + event.amount
    is_ante = isinstance(event, e.Posted) and event.kind not in _BLINDS
    # An ante that follows the blinds is the big blind's alone, and buys no share of a side pot.
    if not (is_ante and any(other.bet for other in scene.places.values())):
        place.staked += event.amount
    if event.all_in:
        place.badges.append("All-in")
    if is_ante:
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
    scene.pots = showdown_display.pots(scene)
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

"""The seat controller, and the plain look of a game that brings none."""

from types import SimpleNamespace

import pytest

from felt.cards import Card
from felt.engine.events import RoundOpened
from felt.engine.interface.display import Display, Move
from felt.engine.interface.events import Moved, Turn
from felt.engine.interface.scene import Hand, Place, Scene
from felt.engine.registry import presets
from felt.games.poker.events import HoldemTurn
from felt.presentation.displays import in_words
from felt.presentation.seat import Broke, SeatController, Stake
from felt_terminal import turns
from support.plug_ins import high_card


class BidTurn(Turn):
    min_to: int
    max_to: int


class Bid(Moved):
    type = action = "bid"
    to: int


def seated(rules, chips=1000, turn=None):
    player = SimpleNamespace(rules=presets()[rules], seat=0, name="Ann", chips=chips, turn=turn)
    player.can_ready, player.verdicts_at = turn is None, lambda event: ()
    player.is_opener, player.table = False, "t"
    seat = SeatController(player)
    seat.scene.places[0] = Place(0, "Ann", chips, hands=[Hand([Card("As"), Card("Kd")])])
    return seat


def ask(turn, events=()):
    return Display("any", events).ask(turn, Scene("any", 2, places={0: Place(0, "Ann", 50)}))


@pytest.mark.parametrize(
    ("rules", "chips", "prompt"),
    [
        ("vegas", 9, Broke),
        ("vegas", 10, Stake),
        ("holdem", 0, Broke),
        ("holdem", 1, Stake),
        ("duel", 0, Stake),
    ],
)
def test_a_player_is_broke_who_cannot_make_the_least_stake(rules, chips, prompt):
    assert isinstance(seated(rules, chips).prompt(), prompt)


def test_the_last_bet_is_suggested_again_as_far_as_the_stack_allows():
    (seat := seated("vegas", 30)).last_bet = 100
    assert seat.prompt() == Stake(least=10, most=30, suggested=30)


@pytest.mark.parametrize(("to_call", "other", "made"), [(0, "check", "check"), (10, "call", "fold")])
def test_a_queued_fold_checks_while_that_is_free_and_lapses_with_its_round(to_call, other, made):
    turn = HoldemTurn(
        seat=0, actions=("fold", other), seconds=30, to_call=to_call, min_to=0, max_to=0, pot=20
    )
    seat = seated("holdem", turn=turn)
    assert seat.queued_move() is None
    seat.queue_fold(True)
    assert seat.queued_move() == made
    seat.see(RoundOpened(round=2, game="holdem", rules="holdem", seats=()))
    assert not seat.fold_queued


def test_each_action_gets_a_key_of_its_own_and_can_be_typed_whatever_it_is_called():
    actions = ("lower", "Low", "quit", "knock_twice", "knock-on", "é", "7")
    question = ask(Turn(seat=0, actions=actions, seconds=30))
    keys = [move.key for move in question.moves]
    assert len(set(keys) - set("qelo") - {""}) == len(actions)
    for typed in (keys, actions, [move.label for move in question.moves]):
        assert tuple(turns.read_move(word, question)[0].action for word in typed) == actions


@pytest.mark.parametrize(("events", "sized"), [((Bid,), ["bid"]), ((), ["pass", "bid"])])
def test_an_amount_is_asked_for_the_moves_whose_event_holds_one_or_else_for_all(events, sized):
    question = ask(BidTurn(seat=0, actions=("pass", "bid"), seconds=30, min_to=5, max_to=50), events)
    assert [move.action for move in question.moves if move.sized] == sized
    assert turns.lines(question)[-1].endswith("bid 5 to 50 (b N), hint (?)")
    assert turns.read_move("bid 2x10", question) == (Move("bid", "Bid", "b", sized=True), 20)


def test_rules_without_words_of_their_own_are_told_from_their_class():
    game = high_card(("frozen=True):\n", 'frozen=True):\n    """High wins."""\n\n    free_swaps: int = 1\n'))
    assert Display(game.name).title == "High card"
    assert in_words(game.rules()) == "High wins. For 2 players. Free swaps: 1."

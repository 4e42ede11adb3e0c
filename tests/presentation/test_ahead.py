"""A move that is chosen before its turn."""

import pytest

from felt.engine.interface.display import Move, Question
from felt.engine.views import view
from felt.presentation.ahead import CALL, FOLD, Ahead, choices
from felt.presentation.painter import Painter
from support.tables import Played

FREE = Question([Move("fold", "", "", folds=True), Move("check", "", "", checks=True)], None)
PRICED = Question([Move("fold", "", "", folds=True), Move("call", "", "")], None)


class Waiting:
    """The small blind of three, who moves second before the flop."""

    def __init__(self):
        self.table = Played(base="holdem").sit("ann", "bob", "cy")
        self.table.ready(0, 1, 2, bet=0)
        self.seat = (self.table.state.turn.seat + 1) % 3
        self.painter, self.ahead, self._seen = Painter("holdem", 9), Ahead(), 0
        self.move()

    def move(self, *moves):
        for move in moves:
            self.table.move(*move) if isinstance(move, tuple) else self.table.move(move)
        for event in self.table.log[self._seen :]:
            self.painter.add(view(event, None))
            self.ahead.see(event, self.painter.scene, self.seat)
        self._seen = len(self.table.log)

    def choose(self, action):
        self.ahead.choose(action, self.ahead.seen)


@pytest.mark.parametrize(
    ("chosen", "before", "made"),
    [
        (CALL, "call", "call"),
        (CALL, "fold", "call"),
        (CALL, ("raise", 40), None),
        (FOLD, "call", "fold"),
        (FOLD, ("raise", 40), "fold"),
    ],
)
def test_a_changed_bet_cancels_a_call_and_not_a_fold(chosen, before, made):
    hand = Waiting()
    assert [move.label for move in choices(hand.painter.scene.places[hand.seat])] == ["Fold", "Call 5"]
    hand.choose(chosen)
    hand.move(before)
    assert hand.ahead.move(PRICED) == made


@pytest.mark.parametrize("chosen", [CALL, FOLD])
def test_a_choice_checks_where_that_is_free_and_lapses_with_its_turn_or_its_street(chosen):
    hand = Waiting()
    hand.choose(chosen)
    assert hand.ahead.move(FREE) == "check"
    hand.move("call", "call")
    assert hand.ahead.chosen == ""
    hand.choose(chosen)
    hand.move("check")
    assert (len(hand.painter.scene.centre.cards), hand.ahead.chosen) == (3, "")


def test_a_choice_that_crosses_a_raise_on_its_way_calls_nothing():
    seen = (hand := Waiting()).ahead.seen
    hand.move(("raise", 40))
    for action, kept in ((CALL, ""), (FOLD, FOLD), ("raise", "")):
        hand.ahead.choose(action, seen)
        assert hand.ahead.chosen == kept

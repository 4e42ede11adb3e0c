import pytest
from hypothesis import given
from hypothesis import strategies as st

from felt.cards import Card
from felt.engine.interface.scene import Hand, Place, Scene
from felt.games.poker.events import HoldemTurn
from felt.presentation.displays import display_of
from felt_terminal.chips import Rack
from felt_terminal.turns import read_move

TURN = HoldemTurn(
    seat=0, actions=("fold", "call", "raise"), seconds=30, to_call=10, min_to=20, max_to=1500, pot=15
)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("c", ("call", None)),
        ("fold", ("fold", None)),
        ("r", ("raise", 20)),
        ("60", ("raise", 60)),
        ("raise to 1,200", ("raise", 1200)),
        ("r 2x25 + 5", ("raise", 55)),
        ("a", ("raise", 1500)),
        ("all in", ("raise", 1500)),
        ("b 0", ("raise", 0)),
        ("", None),
        ("check", None),
        ("r -5", None),
    ],
)
def test_a_typed_move(typed, move):
    place = Place(0, "Ann", 1500, hands=[Hand([Card("As"), Card("Kd")])], badges=["Button"])
    answer = read_move(typed, display_of("holdem").ask(TURN, Scene("holdem", 2, places={0: place})))
    assert (answer and (answer[0].action, answer[1])) == move


def test_a_rack_swaps_both_ways_and_makes_change():
    rack = Rack()
    rack.hold(600)
    assert (rack.swap(100, 5), rack.swap(5, 25), rack.swap(100), rack.swap(7)) == (True, True, False, False)
    rack.hold(599)
    assert str(rack) == "1x500 + 1x25 + 14x5 + 4x1"


@given(st.lists(st.integers(0, 5000), min_size=1))
def test_a_rack_is_always_worth_the_stack(totals):
    rack = Rack()
    for total in totals:
        rack.hold(total)
        assert sum(chip * count for chip, count in rack._chips.items()) == total
        assert min(rack._chips.values()) >= 0

"""What a scene says of the pots, the chances and the winning five."""

from random import Random

import pytest

from felt.engine.commands import Show
from felt.engine.views import view
from felt.presentation.displays import with_chances
from felt.presentation.painter import Painter
from support.cash import check_down, hand
from support.poker import at_random
from support.scenes import seated

DRY = "2c 7d 9h 3s Jc"
ACES, KINGS, QUEENS = "As Ah", "Ks Kh", "Qs Qh"


def scenes(played, viewer=None):
    """After each event. It is one scene, which changes."""
    painter = Painter(played.state.rules.game, 9)
    for event in played.log:
        painter.add(view(event, viewer))
        yield event, painter.scene


def last_scene(played, viewer=None):
    return with_chances(list(scenes(played, viewer))[-1][1])


@pytest.mark.parametrize("antes", [{}, {"ante": 3}, {"big_blind_ante": 10}])
def test_the_pots_that_are_drawn_are_those_that_are_awarded(antes):
    side_pots = 0
    for seed in range(25):
        chance = Random(seed)
        stacks = [chance.randint(1, 90) for _ in range(chance.randint(2, 9))]
        played = seated(stacks, seed=seed, base="cash", min_buy_in=1, **antes)
        while turn := played.state.turn:
            played.move(*at_random(turn, chance))
        awarded = [event.amount for event in played.log if event.type == "awarded"]
        scene = list(scenes(played))[-1][1]
        assert scene.pots == awarded, seed
        assert sum(place.takes for place in scene.places.values()) == sum(awarded)
        side_pots += len(awarded) - 1
    assert side_pots > 10


def test_the_main_pots_five_are_lit_and_named_and_a_side_pots_winner_lights_their_own():
    scene = last_scene(hand([ACES, KINGS, QUEENS], DRY, "300 call call", stacks=[100, 300, 300]))
    assert (scene.winning, scene.pots, scene.button) == ("a pair of aces", [300, 400], 2)
    assert scene.centre.lit == ["7d", "9h", "Jc"]
    assert [place.hands[0].lit for place in scene.places.values()] == [["As", "Ah"], ["Ks", "Kh"], []]


def test_omaha_lights_two_of_the_hand_and_three_of_the_board():
    scene = last_scene(check_down(hand(["Ac Kc Qc 4d", "5h 5s 6h 6s"], "2c 7c 9c 3c Jd", base="omaha")))
    assert (scene.places[0].hands[0].lit, scene.centre.lit) == (["Ac", "Kc"], ["7c", "9c", "3c"])


def test_a_hand_that_wins_uncalled_is_not_named_and_has_no_chances_even_if_shown():
    played = hand([ACES, KINGS], DRY, "1000 fold")
    played.do(Show(1, 99))
    scene = last_scene(played, "p0")
    assert (scene.winning, scene.chances, scene.all_in_at) == ("", {}, None)


@pytest.mark.parametrize("base", ["cash", "holdem"])
def test_chances_start_where_the_betting_ended_and_only_once_every_live_hand_is_shown(base):
    shown = 0
    for event, scene in scenes(hand([ACES, KINGS], DRY, "call check 990 call", base=base), "p0"):
        shown += event.type == "showed"
        assert bool(with_chances(scene).chances) == (shown == 2)
    chances = with_chances(scene).chances
    assert {size: shares[1] for size, shares in chances.items()} == pytest.approx({3: 83 / 990, 4: 2 / 44})

import copy
import pickle
from collections import Counter

import numpy as np
import pytest

from felt.arena import Arena, Move, Pot
from felt.base.errors import BadInputError, RefusedError
from felt.engine.registry import presets
from support.rooms import felt


def caller(view):
    return view.actions[1]


def finish(arena, act=caller):
    while arena.view:
        arena.step(act(arena.view))
    return arena.nets


def test_a_poker_view_tells_the_stacks_the_pots_and_the_moves():
    arena = Arena({"base": "holdem", "ante": 1}, ["ann", "bob", "cy"], stacks=[500, 41, 300])
    view = arena.reset(button=0, cards="As Ks 7d Ah Kh 2c 3c 8d Jh 4s 9s")
    assert (view.seat, view.cards, view.actions) == (0, ("7d", "2c"), ("fold", "call", "raise"))
    assert (view.stacks, view.bets, view.paid) == ((499, 35, 289), (0, 5, 10), (1, 6, 11))
    assert (view.to_call, view.min_to, view.max_to, view.pot) == (10, 20, 499, 18)
    assert (view.button, view.blinds, view.street, view.live) == (0, (5, 10), "preflop", (1, 2, 0))
    assert view.hands == (("7d", "2c"), ("??", "??"), ("??", "??")) and view.names == ("ann", "bob", "cy")
    arena.step("raise", 100), arena.step("call")
    view = arena.step("call")
    assert (view.seat, view.board, view.street, view.stack) == (2, ("3c", "8d", "Jh"), "flop", 199)
    assert view.pots == (Pot(123, (0, 1, 2)), Pot(120, (0, 2))) and view.bets == (0, 0, 0)
    assert view.moves[:2] == (Move(0, "raise", 100, "preflop"), Move(1, "call", None, "preflop"))
    assert arena.nets is None and arena.default_action == "check"
    assert finish(arena) == (-101, 82, 19) and arena.stacks == (399, 123, 319)


def test_a_blackjack_view_follows_a_split():
    arena = Arena("vegas", 1, stacks=100)
    assert arena.reset(bets=20, cards="8s 6d 8h Tc 3s 9s As").total == 16
    view = arena.step("split")
    assert (view.cards, view.total, view.up, view.stack, view.bets) == (("8s", "3s"), 11, "6d", 60, (40,))
    view = arena.step("double")
    assert (view.hand, view.cards, view.soft, view.stack, view.bets) == (1, ("8h", "As"), True, 40, (60,))
    assert view.hands == (("8s", "8h", "3s", "9s", "As"),)


def test_a_tournaments_hands_are_those_of_its_first_level():
    view = Arena({"base": "tournament", "stack": 900, "levels": [[15, 30], [50, 100]]}, 3).reset()
    assert (view.blinds, view.stack) == ((15, 30), 900)
    assert Arena(view.rules, 3).reset().blinds == (15, 30)


def test_a_view_prints_only_what_its_game_has():
    assert repr(Arena("vegas", ["ann"]).reset(cards="As 6d 7h")) == (
        "View(rules=<blackjack>, seat=0, actions=('hit', 'stand', 'double', 'surrender'), names=('ann',), "
        "stacks=(4990,), bets=(10,), paid=(10,), hands=(('As', '7h'),), live=(0,), cards=('As', '7h'), "
        "up='6d', total=18, soft=True)"
    )


def test_a_round_with_no_move_is_over_at_once():
    arena = Arena("vegas", 1)
    assert arena.reset(cards="As 5d Kh 9c") is None and arena.nets == (15,)


def test_a_seed_gives_the_same_cards_whatever_is_played():
    def deals(act, seed=7):
        arena = Arena("holdem", seed=seed)
        return [(arena.reset().button, arena.events[4].hands, finish(arena, act))[:2] for _ in range(6)]

    assert deals(caller) == deals(lambda view: "fold") != deals(caller, seed=8)
    assert [button for button, _ in deals(caller)] in ([0, 1] * 3, [1, 0] * 3)
    arena = Arena("vegas", seed=1)
    first = arena.reset(), finish(arena), arena.log()
    arena.reset()
    assert (arena.reset(seed=1), finish(arena), arena.log()) == first


def test_every_card_is_as_likely_in_every_place():
    arena, counts = Arena("holdem", seed=1), Counter()
    for _ in range(1040):
        arena._shoe.open_round(fresh=True)
        counts.update((place, arena._shoe.card()) for place in range(52))
    chi_squared = sum((count - 20) ** 2 / 20 for count in counts.values())
    assert len(counts) == 52 * 52 and 2350 < chi_squared < 2950  # 2,652, give or take four deviations


def test_a_shoe_lasts_to_its_cut():
    arena, shuffles, drawn = Arena({"decks": 1, "penetration": 0.5}, 1, seed=1), 0, []
    for _ in range(40):
        arena.reset(), finish(arena)
        if arena.events[1].type == "shuffled":
            assert not shuffles or len(drawn) >= 26
            shuffles, drawn = shuffles + 1, []
        assert len(drawn) < 26
        drawn += [card for event in arena.events for card in event._drawn()]
        assert len(set(drawn)) == len(drawn)
    assert shuffles > 3


@pytest.mark.parametrize(
    "copied", [Arena.copy, copy.copy, copy.deepcopy, lambda a: pickle.loads(pickle.dumps(a))]
)
def test_a_copy_goes_on_by_itself_with_the_same_cards(copied):
    arena = Arena("holdem", seed=1)
    arena.reset(), arena.step("call")
    before, folds, calls = arena.view, copied(arena), copied(arena)
    assert folds.step("fold") is None and finish(calls) and arena.view == before
    assert finish(arena) == calls.nets and arena.log() == calls.log() != folds.log()
    assert arena.reset() == calls.reset() == folds.reset()


def test_a_copy_with_a_seed_knows_nothing_of_the_real_hidden_cards():
    twins = []
    for theirs in ("Ah", "Ad"), ("7c", "2d"):
        arena = Arena("holdem")
        arena.reset(button=0, cards=[theirs[0], "Ks", theirs[1], "Qs"])
        twins.append(arena.copy(seed=5))
        finish(twins[-1])
    assert twins[0].log() == twins[1].log()


@pytest.mark.parametrize(
    ("move", "complaint"),
    [
        (("check",), "You cannot check now, only fold, call, raise"),
        (("raise",), "between 20 and 1000"),
        (("raise", 19), "between 20 and 1000"),
        (("raise", 22.5), "a whole number of chips, and not '22.5'"),
        (("raise", float("inf")), "a whole number"),
        (("raise", "40"), "a whole number"),
        ((None,), "A move is an action"),
        ((1,), "A move is an action"),
    ],
)
def test_a_refused_move_changes_nothing(move, complaint):
    arena = Arena("holdem", seed=1)
    view, log = arena.reset(), arena.log()
    with pytest.raises(RefusedError, match=complaint):
        arena.step(*move)
    assert (arena.view, arena.log()) == (view, log)
    assert arena.step(("raise", np.int64(30))).to_call == 20 and arena.step("raise", 60.0).to_call == 30


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: Arena("holdm"), "did you mean 'holdem'"),
        (lambda: Arena({"base": "holdem", "big_blnd": 2}), "did you mean 'big_blind'"),
        (lambda: Arena("holdem", 1), "for 2 to 9 players, and not 1"),
        (lambda: Arena("duel", 3), "for 2 players"),
        (lambda: Arena("holdem", ["ann", "ann"]), "a name of their own"),
        (lambda: Arena("holdem", seed="x"), "A seed is a whole number"),
        (lambda: Arena("holdem", stacks=[1, 2, 3]), "a list of 2"),
        (lambda: Arena("holdem", stacks=[100, 0]), "takes 2 with chips"),
        (lambda: Arena("holdem", stacks=-1), "A stack is from 0"),
        (lambda: Arena("holdem").reset(button=2), "The button goes to one of the seats"),
        (lambda: Arena("holdem").reset(cards="As As"), "does not hold the As that often"),
        (lambda: Arena("holdem").play(caller), "Give 2 bots"),
    ],
)
def test_what_cannot_be_played_is_refused_by_name(make, complaint):
    with pytest.raises(BadInputError, match=complaint):
        make()


def test_a_move_or_a_bet_out_of_place_is_refused():
    with pytest.raises(RefusedError, match=r"reset\(\) starts a round"):
        Arena("vegas").step("hit")
    with pytest.raises(RefusedError, match="Bet from 10 to 500"):
        Arena("vegas").reset(bets=5)


@pytest.mark.parametrize("preset", presets())
def test_every_presets_rounds_are_written_as_felt_replay_reads_them(preset, tmp_path):
    arena, path = Arena(preset, seed=1), tmp_path / "rounds.jsonl"
    logs = [(arena.play(caller, caller), arena.log())[1] for _ in range(3)]
    arena.reset()
    path.write_text("".join(logs) + arena.log())
    told = felt("replay", path)
    assert told.returncode == 0 and "Round 3" in told.stdout, told.stderr

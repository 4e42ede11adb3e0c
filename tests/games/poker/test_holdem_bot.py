from random import Random

import pytest
from msgspec.structs import replace

from felt.arena import Arena
from felt.cards import parse_cards
from felt.games.poker.bot import advise, equity
from support.poker import always_call, at_random, big_blinds_won


@pytest.mark.parametrize("opponent", [always_call, at_random])
@pytest.mark.long("always_call")
def test_the_house_bot_wins_by_more_than_chance(opponent):
    margin, interval = big_blinds_won(opponent, seats=2, hands=1200, seed=1)
    assert margin - interval > 0


def test_equity_is_estimated_within_its_sampling_error():
    chance = Random(1)
    aces = sum(equity(parse_cards("As Ah"), [], 1, chance) for _ in range(40)) / 40
    assert aces == pytest.approx(0.852, abs=0.02)
    assert equity(parse_cards("2d 3d"), parse_cards("As Ks Qs Js Ts"), 3, chance) == 0.25


@pytest.mark.parametrize(
    ("rules", "cards", "moves", "expected"),
    [
        ("holdem", "As Kd", [], ("raise", 80)),
        ("holdem", "3s 2d", [], ("fold", None)),
        ("holdem", "As Jd", [("raise", 80)], ("call", None)),
        ("holdem", "8s 3d", [("raise", 80)], ("fold", None)),
        ("holdem", "Qs Qd", [("raise", 20)], ("raise", 80)),
        ("holdem", "3s 2d", [("call", None)], ("check", None)),
        ("omaha", "As Ad Ks Qd", [], ("raise", 30)),
        ("omaha", "2s 2d 2h 7c", [], ("fold", None)),
        ("omaha", "As Ad Ks Qd", [("raise", 30)], ("raise", 80)),
    ],
)
def test_with_eight_big_blinds_it_bets_all_that_it_may_or_nothing(rules, cards, moves, expected):
    arena = Arena(rules, stacks=80)
    arena.reset(button=0)
    for move in moves:
        arena.step(*move)
    advice = advise(replace(arena.view, cards=tuple(parse_cards(cards))), Random(1))
    assert (advice.action, advice.to) == expected


@pytest.mark.parametrize("rules", ["holdem", "omaha"])
def test_short_stacked_house_bots_play_on_until_one_has_every_chip(rules):
    arena, chance = Arena(rules, 4, seed=1, stacks=60), Random(1)
    for _ in range(60):
        arena.play(*[lambda view: advise(view, chance)] * 4, stacks=arena.stacks)
        if 240 in arena.stacks:
            break
    assert 240 in arena.stacks

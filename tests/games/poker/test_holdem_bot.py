from random import Random

import pytest

from felt.cards import parse_cards
from felt.games.poker.bot import equity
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

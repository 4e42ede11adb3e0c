from itertools import islice
from random import Random

import pytest

from felt.cards.odds.ranks import VALUES
from felt.cards.shoe import ShuffledShoe
from felt.engine.menu import build_rules
from felt.games.blackjack.strategy.chart import HARD_TOTALS, SOFT_TOTALS, Column
from felt.games.blackjack.strategy.solo_play import at_a_table, without_a_table
from felt.games.blackjack.strategy.strategies import StrategyBot

# It makes every kind of move often, and its long rounds run a shoe out.
RESTLESS = Column(
    hard={total: "Dh" if total < 11 else "Rh" if total == 15 else "SH"[total < 18] for total in HARD_TOTALS},
    soft=dict.fromkeys(SOFT_TOTALS, "H"),
    pair=dict.fromkeys(VALUES, "P"),
)


def results(way, fields, strategy, rounds):
    bot = StrategyBot(strategy, lambda rules, up: RESTLESS)
    return list(islice(way(build_rules(fields), ShuffledShoe(Random(1)), bot), rounds))


@pytest.mark.parametrize("strategy", ["basic", "counter"])
@pytest.mark.parametrize(
    "fields",
    [
        {"base": "vegas"},
        {"base": "european", "decks": 2},
        {"base": "instant21"},
        {"decks": 1, "penetration": 1.0, "resplit_aces": True},
        {"decks": 1, "shuffle": "perfect", "faro_passes": 3},
    ],
    ids=str,
)
def test_a_strategy_gets_without_a_table_just_what_it_gets_at_one(fields, strategy):
    assert results(without_a_table, fields, strategy, 400) == results(at_a_table, fields, strategy, 400)


def test_so_does_one_that_remembers_every_card_through_a_refill():
    fields = {"decks": 1, "penetration": 1.0}
    assert results(without_a_table, fields, "exact", 40) == results(at_a_table, fields, "exact", 40)

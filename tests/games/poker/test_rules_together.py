"""The card room's rules in every format and with every ante, under random play."""

from itertools import product
from random import Random

import pytest

from felt.engine.commands import EndShowing, Show, StartRound
from felt.engine.views import view
from support.cash import story
from support.tables import Played, replayed, through_json

FORMATS = [
    {},
    {"deals_itself": False},
    {"freezeout": True, "min_buy_in": 60, "max_buy_in": 60, "blind_step": 2},
]
ANTES = [{}, {"ante": 3}, {"big_blind_ante": 10}, {"small_blind": 0}]


@pytest.mark.parametrize("base", ["cash", "omaha"])
def test_chips_are_conserved_and_every_view_replays(base):
    met = set()
    for seed, (table_format, ante) in enumerate(product(FORMATS, ANTES)):
        rules = {"base": base, "seats": 5, "min_buy_in": 1} | table_format | ante
        played, chance = Played(seed=seed, **rules).sit(*"abcde", chips=60), Random(seed)
        while (state := played.state).round < 12 and sum(o.chips > 0 for o in state.seats.values()) > 1:
            if turn := state.turn:
                played.move(chance.choice([*turn.actions, turn.actions[1]]), turn.min_to)
            elif state.may_show:
                played.do(chance.choice([EndShowing(), Show(min(state.may_show), 0)]))
            elif played.table.enough_are_ready():
                played.do(StartRound())
            else:
                played.ready(*(seat for seat, o in state.seats.items() if o.chips), bet=None)
        assert sum(event.net for event in played.log if event.type == "settled") == 0
        hands = sum(event.type == "dealt" for event in played.log)
        for log in (played.log, *([view(event, viewer) for event in played.log] for viewer in (None, "a"))):
            assert replayed(through_json(log, state.rules.game)) == hands, rules
        told = " ".join(story(played))
        met |= {words for words in ("mucks", "side pot", "button is dead", "Nobody posts") if words in told}
    assert len(met) == 4, met

"""The bot that a game gets if it brings none."""

import random

import pytest

from felt.base.errors import FeltError
from felt.client.analysis import can_review, edge_of, review_of
from felt.engine.commands import StartRound
from felt.engine.interface.bot import Bot
from felt.engine.interface.events import Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.view_maker import view_to_bet
from felt.engine.menu import build_rules
from felt.engine.registry import presets
from felt.engine.views import view
from felt.strategy import Strategy
from support.tables import Played


@pytest.mark.parametrize("preset", [name for name in presets() if not name.endswith("tournament")])
def test_the_default_bot_is_never_refused_in_any_game(preset):
    random.seed(1)
    moves = set()
    for seed in range(10):
        played = Played(seed=seed, base=preset).sit("p0", "p1", players=2)
        rules = played.state.rules
        if played.table.format.deals_itself:
            played.do(StartRound())
        else:
            played.ready(0, 1, bet=rules.bet_limits()[0])
        while turn := played.state.turn:
            advice = Bot().advise(rules, turn, [view(event, f"p{turn.seat}") for event in played.log])
            played.move(advice.action, advice.to)
            moves.add(advice.action)
    assert len(moves) > 1


def test_the_default_bet_is_the_smallest():
    assert Bot().bet(view_to_bet(build_rules({"min_bet": 25}), 0, ("ann",), (1000,))) == 25


@pytest.mark.parametrize("name", ["basic", "counter", "exact"])
async def test_a_game_that_is_not_installed_gets_legal_moves_and_no_analysis(name):
    rules = Rules(game="snap")
    advice = Strategy(name).advise(rules, Turn(seat=0, actions=("snap",), seconds=5))
    assert (advice.action, advice.to) == ("snap", None)
    assert await edge_of(rules) is None
    assert not can_review(rules) and can_review(build_rules({}))
    with pytest.raises(FeltError, match="snap cannot be reviewed"):
        await review_of(rules, [], "ann")

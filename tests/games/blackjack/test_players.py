"""The hint, the strategies, what they remember, and the review."""

import subprocess
import sys
from collections import Counter

import pytest

from felt.base import chart_cache
from felt.base.errors import FeltError
from felt.cards import parse_cards
from felt.cards.odds.ranks import VALUES, fresh_shoe
from felt.cards.totals import POINTS
from felt.client.analysis import edge_of, review_of
from felt.engine.commands import EndTurn, Leave
from felt.engine.menu import build_rules
from felt.engine.seat_views import view_at
from felt.engine.strategy import bot_for
from felt.engine.views import view
from felt.games.blackjack.strategy import chart_solver
from felt.games.blackjack.strategy.memory import Memory
from felt.games.blackjack.strategy.values import column
from felt.strategy import Strategy, house_edge, move_values
from support.tables import Played

# One deck, and little to analyse.
SMALL = {"base": "classic", "min_players": 1, "min_bet": 10, "max_bet": 500, "insurance": True}


def dealt(cards, **rules):
    played = Played(cards, **rules).sit("ann")
    played.ready(0)
    return played


def hint(played):
    return bot_for(played.state.rules).act(view_at(played.state.rules, played.state.turn, played.log))


def shown(name, events):
    strategy = Strategy(name)
    for event in events:
        strategy.see(event)
    return strategy


def test_the_hint_gives_its_reason():
    reason = "Hit: −0.535 against −0.541 for standing. These are average gains, in bets."  # noqa: RUF001
    assert hint(dealt("T T 6 7", surrender="none")).reason == reason
    assert hint(dealt("T A T 7")).action == "decline"


def test_a_second_split_is_valued_with_the_hands_that_are_left():
    played = dealt("8 T 8 7 8", max_hands=3)
    played.move("split")
    two_hands = move_values(build_rules({"max_hands": 2}), "8 8", "T")["split"]
    assert f"{-two_hands:.3f} against" in hint(played).reason


@pytest.mark.parametrize(
    ("cards", "moves", "rules"),
    [
        ("T T 6 7", "surrender", {}),
        ("8 T 8 7 8 T T T", "split split stand stand stand", {}),
        ("8 T 8 7 8 T", "split stand stand", {"max_hands": 2}),
        ("A 4 4 T 3 T T", "double", {}),
        ("A 4 2 T 5 T", "hit stand", {}),
        ("A 4 A T A T T T T", "split split", {"resplit_aces": True}),
    ],
)
def test_the_chart_falls_back_where_its_first_choice_is_not_offered(cards, moves, rules):
    played, made = dealt(cards, **rules), []
    while turn := played.state.turn:
        made.append(shown("basic", played.log).advise(played.state.rules, turn).action)
        played.move(made[-1])
    assert made == moves.split()


def evening(rounds, seats, seed=1, **rules):
    """Yields after each command, while the players hit on anything."""
    played = Played(seed=seed, **SMALL | rules).sit(*(f"p{seat}" for seat in range(seats)), chips=10**6)
    while played.state.round <= rounds:
        if turn := played.state.turn:
            played.move(turn.actions[0])
        else:
            played.ready(*range(seats))
        yield played


@pytest.mark.parametrize("peek", [True, False])
def test_the_unseen_cards_are_those_in_the_shoe_and_the_hole(peek):
    memory, taken = Memory(), 0
    for played in evening(30, 3, penetration=1.0, peek=peek):
        for event in played.log[taken:]:
            memory.see(event)
        taken, state = len(played.log), played.state
        hole = [e.dealer[1] for e in memory.round if e.type == "dealt" and peek]
        truth = Counter(POINTS[card] for card in [*played.shoe.order[state.shoe.position :], *hole])
        assert memory.unseen(state.rules) == tuple(truth[card] for card in VALUES)
        if state.turn:
            assert memory.values(state.rules, state.turn).keys() == set(state.turn.actions)
    assert any(event.type == "shuffled" and event.source == "discards" for event in played.log)


def test_a_fresh_deck_is_counted_in():
    played = Played(**SMALL | {"seats": 9, "max_hands": 4}).sit(*"abcdefghi")
    # Pairs all round, and each is split.
    played.shoe.order[:] = parse_cards(
        "2 3 4 5 6 7 8 9 T  A  2 3 4 5 6 7 8 9 T  A " + "2 3 4 5 6 7 8 9 A " * 2 + "T " * 14
    )
    played.ready(*range(9))
    while not any(event.type == "shuffled" and event.source == "fresh_deck" for event in played.log):
        actions = played.state.turn.actions
        played.move("split" if "split" in actions else actions[0])
    unseen = shown("exact", played.log)._bot._bot(played.state.rules)._memory.unseen(played.state.rules)
    assert sum(unseen) == played.state.shoe.size - played.state.shoe.position + 1


def test_one_who_comes_late_or_misses_events_counts_only_what_it_saw_since():
    *_, played = evening(3, 1, decks=6, penetration=0.75)
    rules, last = played.state.rules, [event for event in played.log if event.round >= 3]
    (settled,) = (event for event in last if event.type == "settled")
    seen = Counter(POINTS[card] for card in (*settled.dealer, *settled.hands[0].cards))
    expected = tuple(held - seen[card] for card, held in zip(VALUES, fresh_shoe(6), strict=True))
    assert shown("counter", last)._bot._bot(rules)._memory.unseen(rules) == expected
    with_a_gap = [event for event in played.log if event.round != 2]
    assert shown("counter", with_a_gap)._bot._bot(rules)._memory.unseen(rules) == expected


@pytest.mark.parametrize("name", ["counter", "exact"])
def test_no_bet_or_move_depends_on_a_card_not_yet_shown(name):
    bets = set()
    for played in evening(20, 2, penetration=0.75):
        rules, turn = played.state.rules, played.state.turn
        everything, own = shown(name, played.log), shown(name, [view(e, "p0") for e in played.log])
        assert everything.bet(rules, 1000) == own.bet(rules, 1000)
        assert not turn or everything.advise(rules, turn) == own.advise(rules, turn)
        bets.add(own.bet(rules, 1000))
    assert min(bets) == 10 < max(bets) <= 120


def after_small_cards():
    """Eight small cards have gone, and Ann will next hold 16 against an ace."""
    played = dealt("2 3 4 5 6 2 3 4  9 A 7 8 T", **SMALL | {"penetration": 0.75})
    for move in ("hit", "stand"):
        played.move(move)
    return played


def test_counters_raise_their_bets_and_insure_when_the_small_cards_have_gone():
    played = after_small_cards()
    rules, counter = played.state.rules, shown("counter", played.log)
    assert [counter.bet(rules, 1000), counter.bet(rules, 35), counter.bet(rules, 1000, 100)] == [120, 35, 500]
    assert shown("basic", played.log).bet(rules, 1000) == 10
    played.ready(0)
    answers = [
        shown(name, played.log).advise(rules, played.state.turn) for name in ("basic", "counter", "exact")
    ]
    assert [answer.action for answer in answers] == ["decline", "insure", "insure"]


async def test_a_review_prices_a_mistake_and_parts_it_from_luck():
    played = Played("T 6 T T A 5", **SMALL).sit("Ann")
    played.ready(0, bet=100)
    played.move("hit")
    rules = played.state.rules
    review, values = await review_of(rules, played.log, "ann"), move_values(rules, "T T", "6")
    (decision,) = review.decisions
    cost = 100 * (values["stand"] - values["hit"])
    assert (decision.action, decision.best, decision.mistake, review.accuracy) == ("hit", "stand", True, 0)
    assert (review.name, review.net, review.expected) == ("Ann", 0, pytest.approx(-house_edge(rules)))
    assert (review.cost, review.skill) == pytest.approx((cost, -cost))
    assert review.luck == pytest.approx(cost + house_edge(rules))
    assert f"That cost {cost:.2f} chips." in decision.sentence
    with pytest.raises(FeltError, match="did you mean 'Ann'"):
        await review_of(rules, played.log, "anne")
    with pytest.raises(FeltError, match="finished no round"):
        await review_of(rules, [event for event in played.log if event.seq < decision.seq], "ann")


@pytest.mark.parametrize(("move", "skilful"), [("decline", False), ("insure", True)])
async def test_neither_the_hints_move_nor_a_counters_is_a_mistake(move, skilful):
    played = after_small_cards()
    played.ready(0)
    played.move(move)
    played.move("hit")
    review = await review_of(played.state.rules, played.log, "ann")
    (decision,) = (each for each in review.decisions if each.action == move)
    assert (decision.best, decision.mistake) == ("insure", False)
    assert decision.cost == pytest.approx(0 if skilful else 5 * (3 * 16 / 41 - 1))


@pytest.mark.parametrize("absence", ["out of time", "leaving"])
async def test_a_move_that_the_table_made_is_not_graded(absence):
    played = dealt("2 T 3 T 4", **SMALL)
    played.move("hit")
    played.do(Leave(0, len(played.log)) if absence == "leaving" else EndTurn())
    rules = played.state.rules
    for log in (played.log, [view(event, None) for event in played.log]):
        review = await review_of(rules, log, "ann")
        assert [decision.action for decision in review.decisions] == ["hit"]
        assert (review.accuracy, review.cost, review.skill, review.net) == (1, 0, 0, -10)
        assert "Not graded, and counted as luck: 1 move " in review.summary[1]


async def test_a_table_without_stakes_is_reviewed_in_bets():
    played = dealt("6 6 5 T T T", base="classic", min_players=1, double="any")
    played.move("double")
    review = await review_of(played.state.rules, played.log, "ann")
    assert (review.unit, review.net, review.accuracy) == ("bets", 2, 1)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(chart_cache, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    column.cache_clear()
    return tmp_path / "cache"


async def test_charts_come_from_the_disk_unless_it_is_damaged(cache, monkeypatch):
    rules, computed, compute = build_rules(SMALL), [], chart_solver.best_column
    edge = await edge_of(rules)
    assert edge == house_edge(rules)
    first, second, third, fourth, *_ = (cache / "charts").iterdir()
    first.write_bytes(second.read_bytes())
    second.write_text(second.read_text().replace('"S"', '"H"'))
    third.write_bytes(b"\xff\0")
    fourth.write_bytes(b"")
    monkeypatch.setattr(chart_solver, "best_column", lambda *asked: computed.append(asked) or compute(*asked))
    for _ in range(2):
        column.cache_clear()
        assert await edge_of(build_rules(SMALL | {"max_bet": 50})) == edge
        assert len(computed) == 4
    assert await edge_of(build_rules(SMALL | {"hit_soft_17": True})) > edge
    assert await edge_of(build_rules({"base": "duel"})) is None


async def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file, where the folder should be")
    assert await edge_of(build_rules(SMALL)) == house_edge(build_rules(SMALL))


def test_no_process_loads_the_analyser_or_numpy_until_a_bot_is_asked():
    code = """
import sys, felt_dealer.dealer, felt_bank.bank, felt_edge.edge, felt_house, felt.client.analysis
from felt.engine.registry import installed_games
assert len([game.bot() for game in installed_games().values()]) >= 3
print(*(name for name in sys.modules if name == "numpy" or name.startswith("felt.games.blackjack.strategy")))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []

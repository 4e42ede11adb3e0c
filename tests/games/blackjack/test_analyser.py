"""The analyser, against the reference figures and against every deal of a small shoe at the real table."""

import json
from collections import Counter
from copy import deepcopy
from functools import cache

import numpy as np
import pytest

from felt.base.errors import BadInputError
from felt.cards import Card
from felt.cards.odds.dealer_totals import BUST, NATURAL, finishes
from felt.cards.odds.ranks import RANKS, VALUES, fresh_shoe, without
from felt.cards.shoe import OutOfCardsError
from felt.engine.menu import build_rules
from felt.games.blackjack.strategy.chart import UP_CARDS, Column, edge_pct
from felt.games.blackjack.strategy.chart_solver import ColumnSolver
from felt.games.blackjack.strategy.notation import parse_shoe
from felt.games.blackjack.strategy.values import column
from felt.strategy import house_edge, move_values
from support.needs import shared
from support.tables import Played

RULE_SETS = [
    *("6d-s17-das-ls", "6d-h17-das-ls", "6d-s17-das", "6d-s17-das-ls-rsa", "6d-s17-das-noresplit"),
    *("6d-s17-enhc-d9-noresplit", "8d-h17-ndas-ls", "8d-h17-das-ls-6to5", "1d-s17-das-ls", "1d-h17-das-ls"),
]


@cache
def reference(name):
    return json.loads(shared(f"reference/blackjack/{name}.json").read_text())


def test_the_dealers_totals_equal_the_reference():
    for table in reference("dealer_probabilities")["tables"]:
        for up in VALUES:
            shoe = np.array([without(fresh_shoe(table["decks"]), [up])])
            chances = finishes((up,), shoe, table["hit_soft_17"]).sum(axis=0)[:, 0]
            assert chances == pytest.approx(table["before_peek"][RANKS[up - 1]], abs=1e-9)
            peeked = [*chances[:NATURAL], 0, chances[BUST]] / (1 - chances[NATURAL])
            assert peeked == pytest.approx(table["given_no_blackjack"][RANKS[up - 1]], abs=1e-9)


def test_the_values_of_hands_equal_the_reference():
    for case in reference("hand_evs")["cases"]:
        for hand in case["hands"]:
            for most in (2, 4) if "split_max_2_hands" in hand else (4,):
                rules = build_rules(case["rules"] | {"max_hands": most})
                expected = {move: hand[move] for move in ("stand", "hit", "double")}
                expected["split"] = hand.get(f"split_max_{most}_hands")
                assert move_values(
                    rules, hand["hand"], hand["up"], case["shoe_before_deal"]
                ) == pytest.approx(
                    {move: value for move, value in expected.items() if value is not None}, abs=1e-9
                )


def published(chart, up):
    def cells(part, key):
        return {key(row): line.split()[UP_CARDS.index(up)] for row, line in chart.get(part, {}).items()}

    pairs = dict.fromkeys(VALUES, "-") | cells("pair", lambda rank: RANKS.index(rank) + 1)
    return Column(cells("hard", int), cells("soft", int), pairs)


@pytest.mark.long(*set(RULE_SETS) - {"6d-s17-das-ls", "6d-s17-enhc-d9-noresplit", "1d-h17-das-ls"})
@pytest.mark.parametrize("name", RULE_SETS)
def test_the_edge_equals_the_reference_and_no_cell_of_the_chart_is_worse(name):
    (figures,) = (each for each in reference("house_edge")["rule_sets"] if each["name"] == name)
    rules, theirs = build_rules(figures["rules"]), []
    assert house_edge(rules) == pytest.approx(figures["edge_pct_optimal"], abs=1e-6)
    for up in VALUES:
        own, other = column(rules, up), published(reference("basic_strategy")["charts"][name], up)
        differences = [
            (part, row, cell)
            for part in ("hard", "soft", "pair")
            for row, cell in getattr(other, part).items()
            if getattr(own, part)[row] != cell
        ]
        study = ColumnSolver(rules, up) if differences else None
        theirs.append(study.chart_value(other) if study else own.chart_value)
        for part, row, cell in differences:
            swapped = deepcopy(own)
            getattr(swapped, part)[row] = cell
            assert study.chart_value(swapped) <= own.chart_value
        assert theirs[-1] <= own.chart_value
    assert edge_pct(theirs) == pytest.approx(figures["edge_pct_chart"], abs=1e-6)


def test_classic_equals_the_reference():
    classic, rules = reference("classic"), build_rules({"base": "classic"})
    assert -house_edge("classic") / 100 == pytest.approx(classic["ev_optimal"], abs=1e-9)
    by_chart = edge_pct([column(rules, up).chart_value for up in VALUES])
    assert -by_chart / 100 == pytest.approx(classic["ev_chart"], abs=1e-9)
    for up in VALUES:
        own, other = column(rules, up), published(classic["chart"], up)
        assert own.best_value == pytest.approx(classic["ev_optimal_by_up_card"][RANKS[up - 1]], abs=1e-9)
        assert (own.hard, own.soft) == (other.hard, other.soft)


def by_every_deal(rules, hand, up, left, first_move):
    """The average net of a move over every order of the cards left, with the real table as the judge.

    Later moves are the analyser's for the same cards unsplit. The hole card stays unknown to it.
    """
    first, second = hand.split()
    shoe = Counter(left) + Counter([first, second, up])
    table_rules = build_rules(rules)
    unsplit = cache(lambda cards: move_values(table_rules, cards, up, shoe))

    def net(drawn):
        played = Played(" ".join([first, up, second, *drawn]), insurance=False, **rules).sit("ann")
        played.ready(0, bet=100)
        if not played.state.turn:
            return None
        played.move(first_move)
        while turn := played.state.turn:
            values = {} if "split" in turn.actions else unsplit(" ".join(sorted(c.rank for c in turn.cards)))
            played.move(max(set(turn.actions) & set(values), key=values.get) if values else "split")
        return played.state.seats[0].chips / 100 - 10

    def total(drawn):
        """The summed net and the chance of the deals that get as far as the move."""
        try:
            return np.zeros(2) if (won := net(drawn)) is None else np.array([won, 1])
        except OutOfCardsError:
            rest = {rank: held - drawn.count(rank) for rank, held in left.items()}
            return sum(held / sum(rest.values()) * total([*drawn, r]) for r, held in rest.items() if held)

    won, chance = total([])
    return won / chance, move_values(table_rules, hand, up, shoe)[first_move]


NO_HOLE = {"peek": False, "surrender": "none"}
THREE_RANKS = {"A": 2, "6": 3, "T": 12}


@pytest.mark.parametrize(
    ("rules", "hand", "up", "left", "move"),
    [
        ({"base": "instant21"}, "6 4", "T", THREE_RANKS, "hit"),
        ({"any_21_wins": True, "hit_soft_17": True}, "6 4", "A", THREE_RANKS, "double"),
        ({"any_21_wins": True, **NO_HOLE}, "A A", "T", THREE_RANKS, "split"),
        ({"hit_soft_17": True}, "A 6", "A", THREE_RANKS, "hit"),
        ({"hit_split_aces": True}, "A A", "6", {"A": 1, "6": 2, "T": 12}, "split"),
        ({"resplit_aces": True}, "A A", "T", {"A": 4, "9": 2, "T": 12}, "split"),
        ({"max_hands": 3, **NO_HOLE}, "9 9", "A", {"9": 4, "T": 12}, "split"),
        ({"double_after_split": False}, "5 5", "6", {"5": 1, "6": 1, "T": 16}, "split"),
    ],
)
def test_a_value_is_the_average_of_every_deal_at_the_real_table(rules, hand, up, left, move):
    dealt, computed = by_every_deal(rules, hand, up, left, move)
    assert computed == pytest.approx(dealt, abs=1e-12)


def test_a_natural_is_worth_its_payout_unless_the_dealer_may_yet_tie_it():
    assert move_values("vegas", "A K", "T") == {"stand": 1.5}
    assert move_values("european", "A K", "T") == {"stand": pytest.approx(1.5 * (1 - 23 / 309))}
    assert move_values("instant21", "A K", "T") == move_values("instant21", "7 7 7", "T") == {"stand": 1}


@pytest.mark.parametrize("hand", ["T6", "10 6", "k,6", " 10♠ 6h ", [Card("Qd"), Card("6c")], "106"])
def test_a_hand_is_read_however_it_is_typed(hand):
    assert move_values("vegas", hand, "j") == move_values("vegas", "T 6", "T")


def test_a_shoe_is_read_however_it_is_typed():
    assert parse_shoe(" a = 2; 5:1, 10=3 K=4,") == (2, 0, 0, 0, 1, 0, 0, 0, 0, 7)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (("vegas", "T X", "T"), "'X' is not a card"),
        (("vegas", "T ??", "T"), "face down"),
        (("vegas", "T", "T"), "two cards or more"),
        (("vegas", "T 6", "T 5"), "shows one card"),
        (("vegas", "T 6 9", "T"), "bust with 25"),
        (("vegas", "2 " * 500, "T"), "more cards than a hand"),
        (("classic", "A A A A", "A"), "need 5 of rank A, and it has 4"),
        (("vegas", "T 6", "T", {"T": 9}), "need 1 of rank 6, and it has 0"),
        (("vegas", "T 6", "2", {"T": 1, "6": 1, "2": 3}), "could run out"),
        (("vegas", "T T", "A", {"T": 30, "A": 1}), "gives the dealer a natural"),
        (("vegas", "T 6", "T", {"T": -1}), "not '-1'"),
        (("vegas", "T 6", "T", {"T": 9, "10": 9}), "rank T twice"),
        (("vegas", "T 6", "T", {"1": 9}), "'1' is not a rank"),
        (("vegaz", "T 6", "T"), "did you mean 'vegas'"),
        (("holdem", "T 6", "T"), "plays holdem"),
    ],
)
def test_what_cannot_be_valued_is_named(call, named):
    with pytest.raises(BadInputError, match=named):
        move_values(*call)

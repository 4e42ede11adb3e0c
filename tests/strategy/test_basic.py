import json

import pytest

from felt.cards import parse_cards
from felt.games.blackjack.events import BlackjackTurn
from felt.games.totals import count
from felt.strategy.basic import advise
from felt.table.menu import build_rules
from support.needs import shared
from support.tables import Played

MOVES = {"H": "hit", "S": "stand", "D": "double", "R": "surrender", "P": "split"}


def advice(hand, up, **rules):
    first, second = hand.split()
    played = Played(f"{first} {up} {second} 7", insurance=False, **rules).sit("ann")
    played.ready(0)
    return advise(played.state.rules, played.state.turn).action


@pytest.mark.parametrize(
    ("hand", "up", "rules", "move"),
    [
        ("T 6", "T", {}, "surrender"),
        ("T 6", "T", {"surrender": "none"}, "hit"),
        ("6 5", "A", {}, "hit"),
        ("6 5", "A", {"hit_soft_17": True}, "double"),
        ("6 5", "T", {"base": "european"}, "hit"),
        ("8 8", "T", {}, "split"),
        ("8 8", "T", {"base": "european"}, "hit"),
        ("A 7", "4", {}, "double"),
        ("A 7", "4", {"base": "european"}, "stand"),
        ("2 2", "2", {}, "split"),
        ("2 2", "2", {"double_after_split": False}, "hit"),
        ("T T", "6", {}, "stand"),
    ],
)
def test_the_move_follows_the_tables_rules(hand, up, rules, move):
    assert advice(hand, up, **rules) == move


def test_insurance_is_declined():
    played = Played("T A T 7").sit("ann")
    played.ready(0)
    assert advise(played.state.rules, played.state.turn).action == "decline"


@pytest.mark.parametrize("name", ["6d-s17-das-ls", "6d-s17-enhc-d9-noresplit", "8d-h17-ndas-ls"])
def test_the_computed_moves_equal_the_reference_chart(name):
    reference = json.loads(shared("reference/blackjack/basic_strategy.json").read_text())
    chart = reference["charts"][name]
    rules = build_rules(chart["rules"])
    ranks = "A23456789T"
    for hand in (f"{a} {b}" for i, a in enumerate(ranks) for b in ranks[i:] if a + b != "AT"):
        cards = parse_cards(hand)
        total, soft = count(cards)
        pair = hand[0] == hand[2]
        actions = ["hit", "stand", *["double"] * rules.double.allows(total, soft), *["split"] * pair]
        actions += ["surrender"] * (rules.surrender == "late")
        for column, up in enumerate(reference["up_cards"]):
            cell = chart["soft" if soft else "hard"][str(total)].split()[column]
            if pair and (own := chart["pair"][hand[0]].split()[column]) != "-":
                cell = own
            elif pair and cell[0] == "R":
                cell = cell[1].upper()
            turn = BlackjackTurn(
                seat=0, actions=actions, seconds=1, hand=0, cards=cards, total=total, soft=soft, up=up + "s"
            )
            assert advise(rules, turn).action == MOVES[cell[0]], f"{hand} against {up}"

"""How a match is dealt and scored."""

import random
import statistics
import tomllib
from collections import Counter
from itertools import pairwise
from zlib import crc32

import pytest

from felt.arena import Arena
from felt.engine.registry import presets
from felt.games.poker.phh.playback import play_back
from felt_cli.commands.match import _verdicts
from felt_cli.matches.plan import Plan
from felt_cli.matches.poker import expected_nets
from felt_cli.matches.session import PARTS, Hand
from felt_cli.matches.tally import Tally, students_t
from support.matches import played_here


def erratic(view):
    """Deterministic, and it depends on all that it is shown."""
    number = crc32(repr(view).encode())
    action = view.actions[number % len(view.actions)]
    return (action, (view.min_to, view.min_to, view.max_to)[number // 7 % 3]) if action == "raise" else action


@pytest.mark.parametrize(
    ("rules", "bots"),
    [("holdem", 2), ("omaha", 2), ({"base": "cash", "big_blind_ante": 7}, 3), ("freezeout", 4), ("duel", 2)],
)
def test_a_deterministic_bot_against_itself_scores_exactly_nothing(rules, bots):
    tally, deals = played_here([erratic] * bots, rules, 49)
    assert any(any(hand.score) for deal in deals for hand in deal)
    assert [tally.of(bot) for bot in range(bots)] == [(0, 0)] * bots
    assert tally.illegal == [0] * bots


def test_against_the_house_each_bot_has_its_own_result_in_smallest_bets():
    tally, deals = played_here([erratic, erratic], "vegas", 40)
    chips = sum(hand.won[0] for deal in deals for hand in deal) / PARTS
    assert tally.unit == "smallest bets" and tally.of(0).per_100 == pytest.approx(100 * chips / 10 / 40)
    assert chips < 0 and tally.lead(0, 1) == (0, 0)


def test_a_known_result_is_met_exactly():
    """Who folds every small blind to a raiser loses half a big blind, and then a whole one."""
    tally, _ = played_here([lambda view: "fold", "raiser"], "acpc", 20)
    assert (tally.unit, tally.of(0), tally.of(1)) == ("big blinds", (-75, 0), (75, 0))
    assert tally.lead(1, 0) == (150, 0) and tally.lead(1, 0).is_significant


def test_a_bad_bet_or_move_is_counted_and_the_default_is_made():
    class Wild:
        def bet(view):
            return 1

        def act(view):
            return "fly"

    tally, deals = played_here([Wild, "caller"], "vegas", 10)
    assert tally.illegal[0] > 10 and tally.illegal[1] == 0
    assert [first.won[0] for first, _ in deals] == [second.won[1] for _, second in deals]


@pytest.mark.parametrize(
    ("cards", "moves", "rules", "nets"),
    [
        # On the turn, two of the 44 cards save the kings.
        (
            "As Kd Ah Kc 2c 7d 9h Js Ks",
            "call check check check 990 call",
            {},
            (1000 * 40 / 44, -1000 * 40 / 44),
        ),
        # A king has been folded, so one of 42 does, for a pot of 2,002.
        (
            "As Kd Kh Ah Kc 4d 2c 7d 9h Js Ks",
            "fold call check check check 988 call",
            {"ante": 2},
            (2002 * 41 / 42 - 1000, 2002 / 42 - 1000, -2),
        ),
        ("As Kd Ah Kc 2c 7d 9h Js Ks", "call check check check check check 990 call", {}, None),
        ("As Kd Ah Kc", "1000 fold", {}, None),
    ],
)
def test_an_all_in_counts_at_its_equity_while_cards_are_to_come(cards, moves, rules, nets):
    arena = Arena({"base": "holdem", **rules}, 3 if rules else 2)
    arena.reset(cards=cards, button=len(arena.names) - 1)
    for move in moves.split():
        arena.step(("raise", int(move)) if move.isdigit() else move)
    expected = expected_nets(arena._played, PARTS)
    assert arena.nets and (expected and [expected[seat] / PARTS for seat in sorted(expected)]) == (
        nets and pytest.approx(nets, abs=0.001)
    )


def test_the_hands_are_saved_under_the_bots_names_and_play_back():
    random.seed(1)
    _, deals = played_here(["random", "caller", "raiser"], "holdem", 18, phh=True)
    for number, deal in enumerate(deals, 1):
        hands = [tomllib.loads(hand.phh) for hand in deal]
        assert len({tuple(hand["actions"][:3]) for hand in hands}) == 1
        assert len({tuple(hand["players"]) for hand in hands}) == 6
        for hand, fields in zip(deal, hands, strict=True):
            nets = dict(zip(fields["players"], play_back(fields).nets, strict=True))
            assert (fields["hand"], hand.won) == (number, tuple(nets[f"bot{at}"] * PARTS for at in range(3)))
            assert sum(hand.score) == 0
    assert any(hand.score != hand.won for deal in deals for hand in deal)


@pytest.mark.parametrize("bots", [2, 3, 5])
def test_the_seatings_favour_nobody_and_the_sessions_hold_every_hand_once(bots):
    plan = Plan(("caller",) * bots, presets()["holdem"], 101, 1, session_hands=5)
    seats = Counter(pair for seating in plan.seatings for pair in enumerate(seating))
    assert len(seats) == bots**2 and len(set(seats.values())) == 1
    beside = Counter(pair for seating in plan.seatings for pair in pairwise(seating + seating[:1]))
    assert all(beside[other, one] == times for (one, other), times in beside.items())
    hands = [(deal, session.seating) for session in plan.sessions() for deal in session.deals]
    assert len(hands) == len(set(hands)) == 101


def test_the_interval_is_students_over_the_deals():
    tally, wins = (
        Tally(Plan(("a", "b"), presets()["holdem"], 10, 1)),
        [(30, -10), (0, 0), (-50, 90), (20, 20), (5, 0)],
    )
    for deal in wins:
        tally.add([Hand((), (chips * PARTS, -chips * PARTS)) for chips in deal])
    tally.add([Hand((), (PARTS, -PARTS))])
    per_100 = [100 * statistics.mean(deal) / 10 for deal in wins]
    margin = 2.776 * statistics.stdev(per_100) / 5**0.5
    assert tally.of(0) == pytest.approx((statistics.mean(per_100), margin), rel=0.001)
    assert not tally.lead(0, 1).is_significant
    printed = {1: 12.706, 2: 4.303, 3: 3.182, 10: 2.228, 120: 1.980}
    assert {freedom: students_t(0.975, freedom) for freedom in printed} == pytest.approx(printed, rel=0.002)


def test_the_verdicts_name_all_whom_a_bot_beats_and_who_is_too_close():
    tally = Tally(Plan(("a", "b", "c"), presets()["holdem"], 60, 1))
    for luck in (-9, 9) * 5:
        tally.add([Hand((), (-10, luck, 10 - luck))] * 6)
    assert list(_verdicts(tally, ["a", "b", "c"])) == [
        "c beats a: the difference is significant.",
        "c and b are too close to call: the difference is not significant.",
        "b beats a: the difference is significant.",
    ]

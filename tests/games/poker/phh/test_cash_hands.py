"""Hands of `cash` and `omaha` as PHH, out and in."""

import tomllib
from collections import Counter
from warnings import catch_warnings

import pytest
from pokerkit import HandHistory

from felt.base.errors import BadInputError
from felt.engine.commands import Show
from felt.games.poker.phh.export import write_hand
from felt.games.poker.phh.playback import play_back
from support.cash import check_down, hand
from support.poker_evenings import CASES, cases_in, evening, odd_chips, of_type, stacks_of, with_viewers

OMAHA = {
    "variant": "PO",
    "antes": [0, 0, 0],
    "blinds_or_straddles": [5, 10, 0],
    "min_bet": 10,
    "starting_stacks": [500, 500, 500],
}
DEAL = ["d dh p1 AhKcQc2d", "d dh p2 9s9d3c4c", "d dh p3 ????????"]
DEAD = {"blinds_or_straddles": [10, 0, 0]}


def omaha(moves, **fields):
    return play_back(OMAHA | {"actions": [*DEAL, *moves.split(", ")]} | fields)


def pokerkit_plays_otherwise(events, fields):
    """The differences that docs/hand-histories.md states."""
    limit_counts_dead_blind = fields["variant"] == "PO" and "_dead_small_blind" in fields
    flop = next((event.seq for event in of_type(events, "turned")), events[-1].seq)
    raises = [(turn, move) for turn in of_type(events, "turn") for move in of_type(events, "raised")]
    tops = [turn.max_to - move.to for turn, move in raises if turn.seq + 1 == move.seq < flop]
    return (
        "a short blind" in cases_in(events)
        or (any(post.all_in for post in of_type(events, "posted")) and any(fields["antes"]))
        or (limit_counts_dead_blind and any(gap < fields["_dead_small_blind"] for gap in tops))
    )


@pytest.mark.parametrize("base", ["cash", "omaha"])
def test_felt_and_pokerkit_read_what_is_written_to_the_same_stacks(base):
    met, skipped = Counter(), 0
    variations = [{}, {"ante": 2}, {"big_blind_ante": 10, "all_in_face_up": False}]
    for seed, rules in enumerate(variations):
        rounds = evening(seed, 70, base=base, **rules)
        for events, seen in zip(rounds, with_viewers(rounds), strict=True):
            stacks = stacks_of(events)
            for text in (write_hand(events), write_hand(seen)):
                ours = play_back(fields := tomllib.loads(text))
                assert (ours.ending, ours.disagreement) == ("complete", None), text
                assert dict(zip(ours.names, ours.finishing_stacks, strict=True)) == stacks, text
                shown = [{e.seat for e in of_type(log, "showed")} for log in (events, ours.events)]
                assert len(shown[0]) == len(shown[1]), text
                assert len(of_type(ours.events, "mucked")) == text.count(' sm"'), text
            if pokerkit_plays_otherwise(events, fields):
                skipped += 1
                continue
            with catch_warnings(action="ignore"):
                *_, end = history = HandHistory.loads(text)
            theirs = zip(history.players, end.stacks, strict=True)
            assert all(abs(stacks[name] - chips) <= odd_chips(events) for name, chips in theirs), text
            met += cases_in(events)
    assert met.keys() == CASES and skipped < 10


def test_a_hand_that_is_held_open_is_written_and_a_muck_that_is_then_shown_is_a_show():
    played = check_down(hand(["As Ad", "7c 2d", "Ks Kd"], "3h 8h Jc 9d 4s"))
    assert played.state.may_show
    assert tomllib.loads(write_hand(played.log[_opening(played) :]))["actions"][-3:] == [
        "p1 sm AsAd",
        "p2 sm",
        "p3 sm",
    ]
    played.do(Show(1, 0))
    actions = tomllib.loads(write_hand(played.log[_opening(played) :]))["actions"]
    assert actions[-3:] == ["p1 sm AsAd", "p2 sm 7c2d", "p3 sm"]


def _opening(played):
    return played.state.opened.seq - 1


def test_an_omaha_hand_is_two_hole_cards_and_three_of_the_board():
    checks = "p1 cc, p2 cc"
    played = omaha(f"p3 f, {checks}, d db 9h5h6h, {checks}, d db Jh, {checks}, d db Ts, {checks}")
    assert (played.game, played.finishing_stacks) == ("omaha", [510, 490, 500])
    assert [event.hand for event in of_type(played.events, "showed")] == ["straight", "three of a kind"]


@pytest.mark.parametrize(
    ("before", "most", "fields"),
    [
        ("p3", 35, {}),
        ("p3 cbr 35, p1", 115, {}),
        ("p3 cc, p1 cc, p2 cc, d db 9h5h6h, p1", 30, {}),
        ("p2", 30, DEAD),
        ("p2", 35, DEAD | {"_dead_small_blind": 5}),
    ],
)
def test_a_raise_of_more_than_the_pot_is_refused(before, most, fields):
    assert omaha(f"{before} cbr {most}", **fields).ending == "unfinished"
    with pytest.raises(BadInputError, match=f"at most the pot, so the most is {most}"):
        omaha(f"{before} cbr {most + 1}", **fields)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"actions": ["d dh p1 AhKc", *DEAL[1:], "p3 f"]}, "not everyone has four hole cards"),
        ({"actions": ["d dh p1 AhKcQc2d2s"]}, "a player gets four hole cards"),
        ({"variant": "NT"}, "a player gets two hole cards"),
        ({"_dead_small_blind": 11}, "_dead_small_blind is more than min_bet, 10"),
        ({"_dead_small_blind": -1}, "_dead_small_blind"),
    ],
)
def test_a_hand_that_is_not_omaha_is_refused(fields, words):
    with pytest.raises(BadInputError, match=words):
        omaha("p3 f", **fields)

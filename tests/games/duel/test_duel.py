from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from felt.base.errors import RefusedError
from felt.engine.commands import EndTurn, Leave
from felt.engine.seat_views import view_at
from felt.engine.strategy import bot_for
from felt.engine.views import view
from felt.protocol.replies import wire_event
from support.tables import Played, replayed, scenario, through_json


def duel(cards, actions, base="duel"):
    played = scenario(cards, actions, bets=[None, None], base=base)
    assert (played.error, played.cards_used) == (None, len(cards.split()))
    return played.events


@pytest.mark.parametrize(
    ("cards", "actions", "outcomes"),
    [
        ("T T 9 8", "stand stand", ["win", "lose"]),
        ("T T 9 9", "stand stand", ["push", "push"]),
        ("T 2 6 2 T", "hit stand", ["bust", "win"]),
        ("T T 6 5 T T", "hit hit", ["push", "push"]),
        ("5 T 6 T T", "hit stand", ["win", "lose"]),
        ("A 5 K 6 T", "!double stand hit", ["push", "push"]),
        ("A T K T 2", "hit stand stand", ["lose", "win"]),
    ],
    ids=[
        "higher wins",
        "a tie",
        "a bust",
        "two busts",
        "a hit to 21 ends play",
        "no natural",
        "a dealt 21 is asked",
    ],
)
def test_the_higher_total_of_21_or_less_wins(cards, actions, outcomes):
    assert [event.outcome for event in duel(cards, actions) if event.type == "settled"] == outcomes


@pytest.mark.parametrize(("base", "seats"), [("duel", [0, 0, 0, 1, 1]), ("duel-blind", [0, 1, 0, 1, 1])])
def test_an_open_duel_is_played_hand_by_hand_and_a_blind_one_move_by_move(base, seats):
    events = duel("2 2 3 3 4 4 5", "hit hit stand hit stand", base)
    assert [event.seat for event in events if event.type == "turn"] == seats


def test_the_first_move_alternates_and_the_score_is_kept_until_the_opponent_changes():
    played = Played("T T 9 8 " * 4, base="duel").sit("ann", "bob")
    for number in range(4):
        if number == 3:
            played.do(Leave(1, 999))
            played.sit("cy")
        played.ready(0, 1)
        played.move("stand")
        played.move("stand")
    assert [event.first for event in played.log if event.type == "dealt"] == [0, 1, 0, 0]
    assert [event.hands[0].score for event in played.log if event.type == "decided"] == [1, 2, 3, 1]


@pytest.mark.parametrize(
    ("one", "other", "actions"),
    [
        ("A T K 7", "2 T 3 7", "stand stand"),
        ("T T 6 7 T", "5 T 6 7 T", "hit stand"),
        ("A T 2 7 3", "T T 9 7 A", "hit stand stand"),
    ],
    ids=["a dealt 21 or a 5", "a bust or a 21", "a soft 16 or a hard 20"],
)
@pytest.mark.parametrize("viewer", ["p1", None])
def test_in_a_blind_duel_different_hands_look_the_same_until_the_result(one, other, actions, viewer):
    def seen(cards):
        suited = " ".join(rank + "shdcs"[n] for n, rank in enumerate(cards.split()))
        events = duel(suited, actions, "duel-blind")
        return [
            wire_event(view(event, viewer)) for event in events[: [e.type for e in events].index("decided")]
        ]

    assert seen(one) == seen(other)


@given(st.sampled_from(["duel", "duel-blind"]), st.integers())
def test_duels_replay_in_whole_and_from_any_view(base, seed):
    played, chance = Played(seed=seed, base=base).sit("ann", "bob"), Random(seed)
    for _ in range(chance.randrange(30)):
        with suppress(RefusedError):
            if not (turn := played.state.turn):
                played.ready(0, 1)
            elif chance.random() < 0.1:
                played.do(EndTurn())
            else:
                seen = [
                    view(event, ["ann", "bob"][turn.seat])
                    for event in played.log
                    if event.round == turn.round
                ]
                played.move(bot_for(played.state.rules).act(view_at(played.state.rules, turn, seen)).action)
    finished = [event for event in played.log if event.round < played.state.round]
    assert replayed(through_json(played.log, "duel")) == played.state.round - 1
    for viewer in ("ann", None):
        assert (
            replayed(through_json([view(event, viewer) for event in played.log], "duel"))
            == played.state.round - 1
        )
        assert (
            replayed(through_json([view(event, viewer) for event in finished], "duel"))
            == played.state.round - 1
        )

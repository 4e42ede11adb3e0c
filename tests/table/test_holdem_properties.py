"""Random hold'em, legal and not, with players coming and going."""

import re
import tomllib
from contextlib import suppress
from itertools import groupby, pairwise
from random import Random
from warnings import catch_warnings

from hypothesis import given, settings
from hypothesis import strategies as st
from pokerkit import HandHistory

from felt.errors import RefusedError
from felt.phh.playback import play_back
from felt.phh.writing import write_hand
from felt.protocol.replies import wire_event
from felt.table.commands import Buy, EndTurn, Leave, Move, Ready, Sit, Start, StartRound, Stay
from felt.table.views import view
from support.tables import Played, replayed, through_json

RULES = st.builds(
    lambda game, antes, seats: {"seats": seats, **game, **antes},
    st.sampled_from(
        [{"base": "holdem", "min_buy_in": 1}, {"base": "freezeout", "min_buy_in": 150, "max_buy_in": 150}]
    ),
    st.sampled_from([{}, {"ante": 3}, {"big_blind_ante": 10}]),
    st.integers(2, 9),
)


def any_command(played, chance):
    state, number = played.state, len(played.log)
    seat, roll = chance.choice(list(state.seats) or [0]), chance.random()
    if roll < 0.15 or not state.seats:
        return Sit(f"p{number}", number, chance.choice([150, chance.randint(1, 150)]))
    if roll < 0.3:
        return chance.choice(
            [
                Leave(seat, number),
                Buy(seat, number, 50),
                EndTurn(),
                StartRound(),
                Start(seat, number),
                Stay(seat),
            ]
        )
    if turn := state.turn:
        to = chance.choice([turn.min_to, turn.min_to, turn.min_to - 1, turn.max_to])
        return Move(turn.seat, number, turn.seq, chance.choice([*turn.actions, turn.actions[1], "check"]), to)
    return StartRound() if state.under_way else Ready(seat, number, state.round, None)


def play(rules, seed):
    played, chance = Played(seed=seed, **rules), Random(seed)
    for _ in range(300):
        with suppress(RefusedError):
            played.do(any_command(played, chance))
        assert played.state.seq == len(played.log), "a refusal changed the table"
    return played


def rounds(log):
    return [list(events) for _, events in groupby(log, lambda event: event.round)]


def games(test):
    return settings(max_examples=25)(given(RULES, st.integers())(test))


@games
def test_chips_are_conserved_and_every_hand_ends(rules, seed):
    played = play(rules, seed)
    for _ in range(4 * 9):
        if played.state.turn:
            played.do(EndTurn())
    assert played.state.play is None
    for events in rounds(played.log):
        results = [event for event in events if event.type == "settled"]
        assert sum(result.net for result in results) == 0
        assert all(result.chips >= 0 for result in results)
        paid = sum(event.amount for event in events if event.type in ("posted", "called", "raised"))
        assert paid == sum(event.amount for event in events if event.type in ("returned", "awarded"))


@games
def test_nobody_posts_the_big_blind_twice_running(rules, seed):
    dealt = [event for event in play(rules, seed).log if event.type == "dealt"]
    posters = [event.hands[len(event.hands) > 2].name for event in dealt]
    assert all(one != other for one, other in pairwise(posters))


@games
def test_nobody_sees_a_card_that_they_should_not(rules, seed):
    log = play(rules, seed).log
    names = [event.name for event in log if event.type == "joined"]
    for events in rounds(log):
        holes = next(
            ({hand.seat: hand for hand in event.hands} for event in events if event.type == "dealt"), {}
        )
        live = holes.keys() - {event.seat for event in events if event.type == "folded"}
        for viewer in (None, *names[:3], *names[-3:]):
            allowed = {card for hand in holes.values() if hand.name == viewer for card in hand.cards}
            for event in events:
                if event.type == "turned":
                    allowed |= set(event.cards)
                elif event.type == "showed" and len(live) > 1 and event.seat in live:
                    allowed |= set(holes[event.seat].cards)
                assert (
                    set(re.findall(r'"([2-9TJQKA][shdc])"', wire_event(view(event, viewer)).decode()))
                    <= allowed
                )


@games
def test_replay_equals_live_play_in_whole_in_a_view_and_round_by_round(rules, seed):
    log = play(rules, seed).log
    hands = len({event.round for event in log if event.type == "settled"})
    assert replayed(through_json(log, "holdem")) == hands
    assert replayed(through_json([view(event, "p2") for event in log], "holdem")) == hands
    assert sum(replayed(through_json(events, "holdem")) for events in rounds(log)) == hands


@games
def test_an_exported_hand_plays_back_to_the_same_stacks_and_pokerkit_loads_it(rules, seed):
    for events in rounds(play(rules, seed).log):
        if text := write_hand(events):
            assert play_back(tomllib.loads(text)).disagreement is None
            public = write_hand([view(event, None) for event in events])
            assert play_back(tomllib.loads(public)).disagreement is None
            history = HandHistory.loads(text)
            # Under a short big blind PokerKit plays by other rules.
            if history.starting_stacks[len(history.players) > 2] >= history.min_bet + history.antes[1]:
                with catch_warnings(action="ignore"):
                    *_, end = history
                assert all(
                    abs(a - b) < 9 for a, b in zip(end.stacks, history.finishing_stacks, strict=True)
                ), text

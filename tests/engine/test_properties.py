"""Random play, legal and not, under random rules."""

import json
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from felt.audit.replay import Replay, ReplayError
from felt.base.errors import RefusedError
from felt.base.records import encode
from felt.cards.shoe import ShuffledShoe
from felt.engine.commands import (
    Buy,
    EndTurn,
    Leave,
    MoreTime,
    Move,
    Pause,
    Ready,
    Resume,
    Say,
    Sit,
    SitIn,
    SitOut,
    StartRound,
)
from felt.engine.registry import all_actions
from felt.engine.table import Table
from felt.engine.views import view
from felt.games.blackjack.rules import BlackjackRules
from felt.protocol.replies import wire_event
from support.tables import Played, replayed, through_json

FIELDS = {
    "seats": st.integers(1, 9),
    "min_players": st.integers(1, 3),
    **dict.fromkeys(["turn_seconds", "ready_seconds", "idle_seconds"], st.sampled_from([0.5, 30])),
    "shuffle": st.sampled_from(["random", "random", "random", "none", "perfect"]),
    "faro_passes": st.integers(1, 9),
    "min_bet": st.sampled_from([15, 1, 0]),
    "max_bet": st.sampled_from([101, 15]),
    "decks": st.sampled_from([1, 2, 8]),
    "penetration": st.sampled_from([1, 0.5, 0]),
    "blackjack_pays": st.sampled_from([(3, 2), (6, 5), (1, 1)]),
    "double": st.sampled_from(["any", "9-11", "10-11", "none"]),
    "max_hands": st.sampled_from([4, 3, 2, 1]),
    "surrender": st.sampled_from(["late", "none"]),
    **dict.fromkeys(["hit_soft_17", "peek", "double_after_split", "resplit_aces"], st.booleans()),
    **dict.fromkeys(["hit_split_aces", "insurance", "any_21_wins"], st.booleans()),
    **dict.fromkeys(["timeouts_to_sit_out", "time_bank_seconds", "rathole_seconds"], st.integers(0, 2)),
    **dict.fromkeys(["top_up_in_round", "chat"], st.booleans()),
}


def consistent(rules):
    rules["min_players"] = min(rules["min_players"], rules["seats"])
    rules["surrender"] = rules["surrender"] if rules["peek"] else "none"
    rules["max_bet"] *= bool(rules["min_bet"])
    return rules


def any_command(played, chance):
    state, number = played.state, len(played.log)
    seat, roll = chance.choice(list(state.seats) or [0]), chance.random()
    if roll < 0.08 or len(state.seats) < state.rules.min_players:
        return Sit(f"p{number}", number, chance.choice([20, 45, 1000]))
    if roll < 0.18:
        stray = Move(seat, number, chance.choice([0, state.seq]), chance.choice(all_actions()))
        return chance.choice([Leave(seat, number), Buy(seat, number, 50), EndTurn(), StartRound(), stray])
    if roll < 0.22:
        asked = [SitOut(seat, number), SitIn(seat, number), MoreTime(seat, number), Say(seat, number, "hm")]
        return chance.choice([*asked, Resume() if state.paused else Pause()])
    if state.paused and roll < 0.5:
        return Resume()
    if turn := state.turn:
        return Move(
            turn.seat, number, turn.seq, "split" if "split" in turn.actions else chance.choice(turn.actions)
        )
    return Ready(seat, number, state.round, chance.choice(state.rules.bet_limits()))


def play(rules, seed, steps=300):
    played, chance = Played(seed=seed, **rules), Random(seed)
    for _ in range(steps):
        with suppress(RefusedError):
            played.do(any_command(played, chance))
        assert played.state.seq == len(played.log), "a refusal changed the table"
    return played


def games(test):
    return settings(max_examples=40)(
        given(st.fixed_dictionaries(FIELDS).map(consistent), st.integers())(test)
    )


def test_these_properties_cover_every_rule_field():
    assert set(FIELDS) == set(BlackjackRules.model_fields) - {"game"}


@games
def test_chips_are_conserved(rules, seed):
    played, stacks = play(rules, seed), {}
    pays = {"blackjack": rules["blackjack_pays"], "win": (1, 1), "push": (0, 1), "surrender": (-1, 2)}
    for event in played.log:
        match event.type:
            case "joined":
                stacks[event.name] = event.chips
            case "bought":
                stacks[f"p{event.sitting}"] += event.amount
            case "settled":
                odds = [pays.get(hand.outcome, (-1, 1)) for hand in event.hands]
                due = sum(hand.bet * a // b for hand, (a, b) in zip(event.hands, odds, strict=True))
                assert sum(hand.bet for hand in event.hands) <= stacks[event.name]
                stacks[event.name] += due + (event.insurance or 0)
                assert event.chips == stacks[event.name] >= 0
            case "left":
                assert event.chips == stacks.pop(event.name)
    assert stacks == {occupant.name: occupant.chips for occupant in played.state.seats.values()}


@games
def test_no_card_is_dealt_twice(rules, seed):
    for event in play(rules, seed).log:
        if event.type == "round_opened":
            on_table = Counter()
        elif event.type == "shuffled" and event.source == "new_shoe":
            dealt, copies = Counter(), rules["decks"]
        elif event.type == "shuffled":
            dealt, copies = None, copies + (event.source == "fresh_deck")
        on_table.update(event._drawn())
        if event.type != "round_opened" and dealt is not None:
            dealt.update(event._drawn())
        assert event.type == "round_opened" or max((dealt or on_table).values(), default=0) <= copies


@games
def test_replay_equals_live_play_in_whole_in_public_and_round_by_round(rules, seed):
    log = play(rules, seed).log
    rounds = len({event.round for event in log if event.type == "settled"})
    assert replayed(through_json(log)) == rounds
    assert replayed(through_json(view(event, None) for event in log)) == rounds
    assert sum(replayed([e for e in log if e.round == n]) for n in range(1, log[-1].round + 1)) == rounds


@games
def test_a_table_restored_from_its_last_round_plays_on_the_same(rules, seed):
    played, chance = play(rules, seed, steps=seed % 200), Random(seed)
    shoe_chance = Random()
    shoe_chance.setstate(played.shoe._chance.getstate())
    last_round = through_json(event for event in played.log if event.round == played.state.round)
    twin = Table.restore(last_round, ShuffledShoe(shoe_chance, played.shoe.order))
    for _ in range(60):
        command, at = any_command(played, chance), len(played.log)
        try:
            events = played.do(command)
        except RefusedError:
            with pytest.raises(RefusedError):
                twin.handle(command, at)
        else:
            assert list(map(encode, twin.handle(command, at))) == list(map(encode, events))


@games
def test_no_view_holds_a_hidden_card(rules, seed):
    face_up = set()
    for event in play(rules, seed).log:
        if event.type == "dealt":
            face_up = {event.dealer[0], *(card for hand in event.hands for card in hand.cards)}
        elif hasattr(event, "card"):
            face_up.add(event.card)
        for viewer in (None, "p2"):
            data = wire_event(view(event, viewer)).decode()
            assert set(re.findall(r'"([2-9TJQKA][shdc])"', data)) <= face_up
            assert event.type != "dealt" or json.loads(data)["dealer"][1:] == ["??"] * rules["peek"]


def test_changing_any_number_or_card_that_the_rules_produce_is_caught():
    log = play({"seats": 3}, seed=5, steps=120).log
    log = [event for event in log if event.round < log[-1].round]
    edits = 0
    for index, event in enumerate(log[1:], 1):
        for field in {"total", "net", "chips", "card", "seq", "round", "hand"} & set(event.__struct_fields__):
            if (event.type, field) in {("joined", "chips"), ("dealt", "hand")} and event.round == log[
                -1
            ].round:
                continue  # a player's own choice, which nothing later in this log repeats
            value = getattr(event, field)
            wrong = type(value)("2c" if value != "2c" else "3c") if field == "card" else value + 1
            with pytest.raises(ReplayError):
                replayed([*log[:index], replace(event, **{field: wrong}), *log[index + 1 :]])
            edits += 1
    assert edits > 300


def test_a_log_that_stops_inside_a_round_is_cut_short():
    log = play({"seats": 2}, seed=1, steps=60).log
    for end in range(1, len(log)):
        replay = Replay()
        for event in log[:end]:
            replay.add(event)
        if log[end].type == "round_opened":
            assert replay.finish(is_head=False)
        else:
            with pytest.raises(ReplayError, match="cut short"):
                replay.finish(is_head=False)

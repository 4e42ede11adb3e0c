"""The cause that a replay finds is the command that the table was given."""

from contextlib import suppress
from random import Random

import pytest

from felt.base.errors import RefusedError
from felt.engine import commands as c
from felt.engine.clocks import Clocks
from felt.engine.events import Departure
from felt.engine.menu import build_rules
from felt.engine.registry import event_reader
from felt.engine.views import view
from felt.state import Tracker, steps
from support.needs import ROOT
from support.tables import Played, through_json

RULES = ["vegas", "duel-blind", "holdem", "cash", "freezeout"]


def any_command(played, chance):
    state, number = played.state, len(played.log)
    seat, roll = chance.choice(list(state.seats) or [0]), chance.random()
    absent = sorted({"ann", "bob", "cy"} - {occupant.name for occupant in state.seats.values()})
    if absent and roll < 0.3:
        return c.Sit(absent[0], number, state.rules.buy_in_limits()[1] or 1000, players=2)
    if roll > 0.85:
        leaves = [c.Leave(seat, number), c.Leave(seat, reason=Departure.KICKED)]
        asked = [c.SitOut(seat, number), c.SitIn(seat, number), c.Buy(seat, number, 5), c.Show(seat, number)]
        return chance.choice([*leaves, *asked, c.Say(seat, number, "hm"), c.Pause(), c.Resume(), c.Resume()])
    if (clock := Clocks(played.table, 0).next()) and roll > 0.7:
        return clock[1]
    if turn := state.turn:
        return c.Move(turn.seat, number, turn.seq, chance.choice(turn.actions), getattr(turn, "min_to", None))
    return c.Resume() if state.paused else c.Ready(seat, number, state.round, state.rules.bet_limits()[0])


def evening(rules):
    """Yields the table after each command that it took, with the command and its events."""
    played, chance = Played(base=rules), Random(1)
    for _ in range(700):
        with suppress(RefusedError):
            command = any_command(played, chance)
            events = played.do(command)
            yield played, command, events


def kind_of(command):
    if getattr(command, "id", None) or isinstance(command, c.Sit):
        return "command"
    by_host = isinstance(command, c.Pause | c.Resume | c.Remove)
    return "host" if by_host or getattr(command, "reason", None) is Departure.KICKED else "clock"


@pytest.mark.parametrize("rules", RULES)
def test_each_step_is_one_command_and_exactly_its_events(rules):
    taken = list(evening(rules))
    played = taken[0][0]
    log = through_json(played.log, played.state.rules.game)
    opening, *found = steps(log)
    assert (opening.cause.kind, opening.events[0].seq) == ("settings", 1)
    assert [list(step.events) for step in found] == [events for _, _, events in taken]
    assert [(step.cause.kind, step.cause.id) for step in found] == [
        (kind_of(command), getattr(command, "id", None)) for _, command, _ in taken
    ]
    assert {"command", "clock", "host"} == {step.cause.kind for step in found}
    assert any(step.events[0].round < step.events[-1].round for step in found)
    finished = [view(event, None) for event in log if event.round < log[-1].round]
    in_public = [step.cause for step in steps(finished)][1:]
    assert in_public == [step.cause for step in found[: len(in_public)]]


@pytest.mark.parametrize("rules", RULES)
def test_the_tracked_state_is_the_dealers_wherever_the_tracking_began(rules):
    from_the_start, given = Tracker(), 0
    for played, _, _ in evening(rules):
        live, late = played.state, Tracker()
        for event in played.log[given:]:
            from_the_start.add(event)
        for event in played.log[max(0, live.opened.seq - 3) :]:
            late.add(event)
        given, state = len(played.log), from_the_start.state
        assert state == late.state
        assert (state.seq, state.round, state.turn) == (live.seq, live.round, live.turn and live.turn.seat)
        assert state.paused == bool(live.paused)
        assert [(s.seat, s.name, s.chips, s.sitting_out) for s in state.seats] == [
            (seat, o.name, o.chips, o.out) for seat, o in sorted(live.seats.items())
        ]
        if state.game == "holdem":
            assert state.pot == sum(seat.staked for seat in state.seats)
            assert not live.turn or state.pot == live.turn.pot


def test_after_a_gap_there_is_no_state_until_a_round_opens():
    played = Played("Ts 9d Th 8c", base="vegas").sit("ann")
    played.ready(0)
    played.move("stand")
    tracker, states = Tracker(), []
    for event in [*played.log[:2], *played.log[3:]]:
        tracker.add(event)
        states.append(tracker.state)
    assert [state.seq for state in states if state] == [1, 2, len(played.log)]


def test_a_bot_that_makes_room_names_the_newcomer_if_they_sit_at_once():
    played = Played(base="duel").sit("ann").sit("robot", bot=True)
    for command in (c.Leave(1, reason=Departure.MADE_ROOM), c.Sit("bob", 9, 1000)):
        played.log += played.table.handle(command, at=500)
    cause = list(steps(played.log))[-2].cause
    assert (cause.kind, cause.op, cause.name) == ("join", "make_room", "bob")


def test_a_change_of_rules_is_the_settings_doing_even_where_release_one_did_not_log_it():
    played = Played(base="vegas").sit("ann")
    played.do(c.ChangeRules(build_rules({"base": "vegas", "decks": 1})))
    old = map(
        event_reader("holdem"), (ROOT / "tests/fixtures/format-1-tournament.jsonl").read_text().splitlines()
    )
    for log in (played.log, old):
        assert ("settings", "change_rules") in [(step.cause.kind, step.cause.op) for step in steps(log)]


def test_the_first_events_of_an_excerpt_have_no_known_cause():
    *_, (played, _, _) = evening("vegas")
    found = list(steps(event for event in played.log if event.round in (2, 5)))
    assert [step.events[0].round for step in found if step.cause.kind == "unknown"] == [2, 5]

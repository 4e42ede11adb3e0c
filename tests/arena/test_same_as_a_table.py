"""Given the same cards and moves, the arena and a table agree, and neither gives a hidden card away."""

import pickle
import re
from contextlib import nullcontext
from random import Random

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from felt.arena import Arena
from felt.engine.commands import EndShowing, StartRound
from felt.engine.registry import event_reader, installed
from felt.engine.seat_views import view_at
from felt.engine.views import view as seen_by
from felt.protocol.replies import wire_event
from support.plug_ins import high_card
from support.tables import Played, replayed, through_json

CASES = {
    "vegas": ({"base": "vegas", "decks": 1}, 3),
    "a shoe that runs out": ({"base": "european", "decks": 1, "penetration": 1.0}, 7),
    "classic": ({"base": "classic"}, 2),
    "duel": ({"base": "duel"}, 2),
    "duel-blind": ({"base": "duel-blind"}, 2),
    "heads-up": ({"base": "holdem"}, 2),
    "antes": ({"base": "holdem", "ante": 7, "min_buy_in": 1}, 5),
    "cash": ({"base": "cash", "big_blind_ante": 10, "min_buy_in": 1}, 4),
    "omaha": ({"base": "omaha", "min_buy_in": 1}, 6),
    "outside": ({"base": "high-card"}, 2),
}


@pytest.fixture(params=CASES)
def case(request):
    with installed(high_card()) if request.param == "outside" else nullcontext():
        yield CASES[request.param]


def any_move(view, chance):
    action = "split" if "split" in view.actions else chance.choice(view.actions + view.actions[1:2] * 2)
    return action, chance.choice([view.min_to, view.max_to]) if action == "raise" else None


def as_received(events, name, game):
    return [event_reader(game)(wire_event(seen_by(event, name))) for event in events]


def cards_in(value):
    return set(re.findall(r"'([2-9TJQKA][shdc])'", str(to_builtins(value))))


def test_the_arena_and_a_table_give_the_same_views_and_results(case):
    rules, players = case
    chance, compared = Random(1), 0
    for seed in range(12):
        arena = Arena(rules, players, seed)
        short = arena.rules.buy_in_limits()[0] == 1
        stacks = [chance.choice([3, 8, 40, 300, 1000]) if short else 1000 for _ in range(players)]
        bets = [chance.choice([10, 15]) if arena.rules.game == "blackjack" else 10 for _ in range(players)]
        views, moves = [arena.reset(stacks=stacks, bets=bets, button=players - 1)], []
        while views[-1]:
            moves.append(any_move(views[-1], chance))
            views.append(arena.step(*moves[-1]))

        table = Played(" ".join(card for event in arena._played for card in event._drawn()), **rules)
        for name, chips in zip(arena.names, stacks, strict=True):
            table.sit(name, chips=chips)
        if table.state.opened.auto:
            table.do(StartRound())
        else:
            for seat, bet in enumerate(bets):
                table.ready(seat, bet=bet)
        for view, move in zip(views, moves, strict=False):
            received = as_received(table.log, arena.names[view.seat], arena.rules.game)
            live = view_at(table.state.rules, received[-1], received)
            assert live == view and repr(live) == repr(view)
            known = cards_in([event for event in received if event.type != "round_opened"])
            assert cards_in(replace(view, rules=None)) <= known
            table.move(*move)
            compared += 1
        if table.state.may_show:
            table.do(EndShowing())
        assert table.state.round == 2
        assert arena.stacks == tuple(table.state.seats[seat].chips for seat in range(players))
        assert arena.nets == tuple(after - before for after, before in zip(arena.stacks, stacks, strict=True))
    assert compared > 12


def test_an_evenings_logs_replay_and_hold_what_the_arena_played(case):
    rules, players = case
    arena, chance, last = Arena(rules, players, seed=2), Random(2), 0
    for _ in range(12):
        # Those who are broke sit out, and at a cash table then wait for the big blind.
        stacks = [500, 500, *(chance.choice([0, 500]) for _ in range(players - 2))]
        view = arena.reset(stacks=stacks)
        while view:
            turn = arena.seen(view.seat)[-1]
            assert view_at(arena.rules, turn, arena.seen(view.seat)) == view
            assert sum(pot.amount for pot in view.pots) + sum(view.bets) == sum(view.paid)
            view = arena.step(*any_move(view, chance))
        events = through_json(arena.events, arena.rules.game)
        assert replayed(events) == 1 and events[0].seq == last + 1
        nets = {event.seat: event.net for event in events if event.type == "settled"}
        assert tuple(nets.get(seat, 0) for seat in range(players)) == arena.nets
        last = events[-1].seq


def test_a_view_is_the_same_whatever_the_hidden_cards_are(case):
    rules, players = case
    if rules.get("penetration") == 1:
        rules, players = rules | {"penetration": 0.5}, 2
    arena, chance, changed = Arena(rules, players, seed=3), Random(3), 0
    for number in range(5):
        view = arena.reset()
        while view:
            twin = arena.copy(seed=number)
            assert twin.view == view and twin.seen(view.seat) == arena.seen(view.seat)
            changed += twin.events != arena.events
            view = arena.step(*any_move(view, chance))
    assert bool(changed) == (rules["base"] not in ("duel", "european"))  # in which all cards are face up


def test_a_view_can_be_sent_to_another_process():
    for rules in "vegas", "duel-blind", "omaha":
        view = Arena(rules, seed=1).reset()
        assert (sent := pickle.loads(pickle.dumps(view))) == view and sent.pots == view.pots

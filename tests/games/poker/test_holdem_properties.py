"""Random hold'em, legal and not, with players coming and going."""

import re
import tomllib
from collections import Counter
from contextlib import suppress
from itertools import groupby, pairwise, product
from random import Random
from warnings import catch_warnings

from pokerkit import HandHistory

from felt.base.errors import RefusedError
from felt.engine.commands import Buy, EndTurn, Leave, Move, Ready, Sit, Start, StartRound, Stay
from felt.engine.views import view
from felt.games.poker.phh.export import write_hand
from felt.games.poker.phh.playback import play_back
from felt.protocol.replies import wire_event
from support.tables import Played, replayed, through_json

GAMES = [{"base": "holdem", "min_buy_in": 1}, {"base": "freezeout", "min_buy_in": 150, "max_buy_in": 150}]
ANTES = [{}, {"ante": 3}, {"big_blind_ante": 10}]
RULES = [{"seats": seats, **game, **antes} for game, antes, seats in product(GAMES, ANTES, (2, 3, 4, 6, 9))]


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
    return StartRound() if state.opened.auto else Ready(seat, number, state.round, None)


def play(rules, seed):
    played, chance = Played(seed=seed, **rules), Random(seed)
    for _ in range(300):
        with suppress(RefusedError):
            played.do(any_command(played, chance))
        assert played.state.seq == len(played.log), "a refusal changed the table"
    return played


def rounds(log):
    return [list(events) for _, events in groupby(log, lambda event: event.round)]


def games(*cases):
    """Checks a property on random games. It yields the cases that it meets, and must meet all of `cases`."""

    def decorate(check):
        def test():
            reached = Counter()
            for seed, rules in enumerate(RULES):
                print(f"seed {seed}, {rules}")  # pytest shows the last with a failure
                reached.update(check(rules, seed))
            assert [case for case in cases if not reached[case]] == [], reached

        return test

    return decorate


def kinds_of_hand(events):
    """What is notable about a round."""
    types = {event.type for event in events}
    awards = [event for event in events if event.type == "awarded"]
    posts = [event for event in events if event.type == "posted"]
    kinds = {
        "a showdown": "showed" in types,
        "a hand that all but one fold": awards and "showed" not in types,
        "a side pot": len(awards) > 1,
        "a split pot": any(len(award.winners) > 1 for award in awards),
        "an uncalled bet": "returned" in types,
        "an ante": any(post.kind == "ante" for post in posts),
        "a forced all-in": any(post.all_in for post in posts),
        "a player who leaves in mid-hand": "leaving" in types,
    }
    return [kind for kind, present in kinds.items() if present]


HANDS = ("a showdown", "a hand that all but one fold", "a side pot", "a split pot", "an uncalled bet")
HANDS += ("an ante", "a forced all-in", "a player who leaves in mid-hand")


@games(*HANDS, "a hand that the clock ends")
def test_chips_are_conserved_and_every_hand_ends(rules, seed):
    played = play(rules, seed)
    if played.state.turn:
        yield "a hand that the clock ends"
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
        yield from kinds_of_hand(events)


@games("the same players", "a newcomer", "a player gone", "down to two", "up from two")
def test_nobody_posts_the_big_blind_twice_running(rules, seed):
    dealt = [event for event in play(rules, seed).log if event.type == "dealt"]
    for deals in pairwise(dealt):
        one, other = (deal.hands[len(deal.hands) > 2].name for deal in deals)
        assert one != other
        before, after = ({hand.name for hand in deal.hands} for deal in deals)
        changes = {
            "the same players": before == after,
            "a newcomer": after - before,
            "a player gone": before - after,
            "down to two": len(before) > len(after) == 2,
            "up from two": len(after) > len(before) == 2,
        }
        yield from (change for change, present in changes.items() if present)


@games("their own cards", "a board", "a rival's shown cards", "a folded hand at a showdown", "a spectator")
def test_nobody_sees_a_card_that_they_should_not(rules, seed):
    log = play(rules, seed).log
    names = [event.name for event in log if event.type == "joined"]
    for events in rounds(log):
        holes = next(
            ({hand.seat: hand for hand in event.hands} for event in events if event.type == "dealt"), {}
        )
        live = holes.keys() - {event.seat for event in events if event.type == "folded"}
        for viewer in (None, *names[:3], *names[-3:]):
            own = {card for hand in holes.values() if hand.name == viewer for card in hand.cards}
            allowed = set(own)
            for event in events:
                if event.type == "turned":
                    allowed |= set(event.cards)
                elif event.type == "showed" and len(live) > 1 and event.seat in live:
                    allowed |= set(holes[event.seat].cards)
                seen = set(re.findall(r'"([2-9TJQKA][shdc])"', wire_event(view(event, viewer)).decode()))
                assert seen <= allowed
                sights = {
                    "their own cards": event.type == "dealt" and seen,
                    "a board": event.type == "turned" and seen,
                    "a rival's shown cards": event.type == "showed" and own and seen - own,
                    "a folded hand at a showdown": event.type == "showed" and holes.keys() - live,
                    "a spectator": viewer is None and seen,
                }
                yield from (sight for sight, present in sights.items() if present)


@games(*HANDS, "a view with cards of its own", "a tournament's end")
def test_replay_equals_live_play_in_whole_in_a_view_and_round_by_round(rules, seed):
    log = play(rules, seed).log
    viewer = next(event.name for event in log if event.type == "joined")
    hands = len({event.round for event in log if event.type == "settled"})
    assert replayed(through_json(log, "holdem")) == hands
    assert replayed(through_json([view(event, viewer) for event in log], "holdem")) == hands
    assert sum(replayed(through_json(events, "holdem")) for events in rounds(log)) == hands
    for events in rounds(log):
        yield from kinds_of_hand(events)
    if any(hand.name == viewer for event in log if event.type == "dealt" for hand in event.hands):
        yield "a view with cards of its own"
    if any(event.type == "placed" and event.place == 1 for event in log):
        yield "a tournament's end"


@games(*HANDS, "a short big blind")
def test_an_exported_hand_plays_back_to_the_same_stacks_and_pokerkit_loads_it(rules, seed):
    for events in rounds(play(rules, seed).log):
        if text := write_hand(events):
            stacks = tomllib.loads(text)["finishing_stacks"]
            for exported in (text, write_hand([view(event, None) for event in events])):
                ours = play_back(tomllib.loads(exported))
                assert (ours.ending, ours.rake, ours.finishing_stacks) == ("complete", 0, stacks)
            history = HandHistory.loads(text)
            if history.starting_stacks[len(history.players) > 2] < history.min_bet + history.antes[1]:
                yield "a short big blind"  # under which PokerKit plays by other rules
                continue
            with catch_warnings(action="ignore"):
                *_, end = history
            assert all(abs(a - b) < 9 for a, b in zip(end.stacks, stacks, strict=True)), text
            yield from kinds_of_hand(events)

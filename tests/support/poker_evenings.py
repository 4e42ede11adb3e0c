"""Random poker at one table in memory, with players who come, go, post, bust and show."""

from collections import Counter
from contextlib import suppress
from itertools import groupby
from random import Random

from felt.base.errors import RefusedError
from felt.engine import commands as c
from felt.engine.views import view
from support.tables import Played

NAMES = [f"p{number}" for number in range(7)]
CASES = {
    *("a dead small blind", "a dead button", "a post", "a player who waits", "a player who sits out"),
    *("a muck", "a muck that is shown", "an uncalled winner who shows", "hands turned up early"),
    *("heads-up", "a side pot", "a split pot", "an uncalled bet"),
}


def evening(seed, hands, names=NAMES, **rules):
    """The events of each round in which a hand was settled."""
    chance = Random(seed)
    table = Played(seed=seed, **{"base": "cash", "min_buy_in": 1, "seats": 6} | rules)
    for _ in range(hands):
        for _ in range(chance.randint(0, 4)):
            _come_or_go(table, chance, chance.choice(names))
        while not table.table.enough_are_ready():
            _come_or_go(table, chance, chance.choice(names))
        table.do(c.StartRound())
        _play(table, chance)
    return settled_rounds(table.log)


def freezeouts(seed, count, **rules):
    """The rounds of each of several tournaments at one table."""
    chance, table = Random(seed), Played(seed=seed, base="freezeout", min_buy_in=150, max_buy_in=150, **rules)
    for _ in range(count):
        first = max(at for at, event in enumerate(table.log) if event.type == "round_opened")
        table.sit(*NAMES[:4], chips=150, players=4).ready(*range(4), bet=None)
        while table.state.seats:
            if not table.state.play:
                table.do(c.StartRound())
            _play(table, chance)
        yield settled_rounds(table.log[first:])


def settled_rounds(log):
    rounds = (list(events) for _, events in groupby(log, lambda event: event.round))
    return [events for events in rounds if of_type(events, "settled")]


def _come_or_go(table, chance, name):
    seated = next((o for o in table.state.seats.values() if o.name == name), None)
    if seated is None:
        wishes = [c.Sit(name, len(table.log), chance.choice([40, 90, 200, 500]))]
    else:
        seat = seated.seat
        wishes = [c.Leave(seat, 0), c.SitOut(seat, 0), c.SitIn(seat, 0), c.Buy(seat, 0, 60)]
        wishes += [c.SitIn(seat, 0, True)] * 3
    with suppress(RefusedError):
        table.do(chance.choice(wishes))


def _play(table, chance):
    while turn := table.state.turn:
        action = chance.choice([*turn.actions, *[turn.actions[1]] * 3])
        table.move(action, chance.choice([turn.min_to, turn.min_to, turn.max_to]))
    if table.state.play:
        for seat in table.log[-1].seats:
            if chance.random() < 0.3:
                table.do(c.Show(seat, 0))
    if table.state.play:
        table.do(c.EndShowing())


def of_type(events, kind):
    return [event for event in events if event.type == kind]


def seen_by(name, events):
    return [view(event, name) for event in events]


def stacks_of(events):
    return {event.name: event.chips for event in of_type(events, "settled")}


def with_viewers(rounds):
    """Each round as one of its players saw it; who that is goes round the table."""
    for events in rounds:
        (dealt,) = of_type(events, "dealt")
        yield seen_by(dealt.hands[dealt.round % len(dealt.hands)].name, events)


def odd_chips(events):
    """How far another way of sharing out a split pot could move a stack."""
    return sum(len(award.winners) - 1 for award in of_type(events, "awarded"))


def cases_in(events):
    """What is notable about a round."""
    (dealt,), posts, awards = (of_type(events, kind) for kind in ("dealt", "posted", "awarded"))
    types, seats = [event.type for event in events], [hand.seat for hand in dealt.hands]
    mucked = {event.seat for event in of_type(events, "mucked")}
    late = {event.seat for event in of_type(events, "showing")}
    blinds = dict(zip(("small_blind", "big_blind"), dealt.blinds, strict=True))
    cases = {
        "a dead small blind": dealt.positions and dealt.positions.small not in seats,
        "a dead button": dealt.positions and dealt.positions.button not in seats,
        "a post": any(post.out_of_turn for post in posts),
        "a player who waits": dealt.waiting,
        "a player who sits out": events[0].out,
        "heads-up": len(seats) == 2,
        "a muck": mucked - late,
        "a muck that is shown": mucked & late,
        "an uncalled winner who shows": late - mucked,
        "hands turned up early": "showed" in types and "turned" in types[types.index("showed") :],
        "a side pot": len(awards) > 1,
        "a split pot": any(len(award.winners) > 1 for award in awards),
        "an uncalled bet": "returned" in types,
        "a short blind": any(post.all_in and post.amount != blinds.get(post.kind) for post in posts),
    }
    return Counter(case for case, is_met in cases.items() if is_met)

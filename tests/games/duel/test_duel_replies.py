"""The duellist's chances, against plain recursion over every card."""

from collections import defaultdict
from functools import cache

import pytest

from felt.cards.odds.ranks import VALUES, count, fresh_shoe, without
from felt.engine.seat_views import view_at
from felt.engine.views import view
from felt.games.duel.best_reply import blind_chances, open_chances
from felt.games.duel.bot import DuelBot
from support.tables import Played


@cache
def draws(*gone):
    left = without(fresh_shoe(1), sum(gone, ()))
    return [(card, held / sum(left)) for card, held in zip(VALUES, left, strict=True) if held]


@cache
def share(mine, theirs):
    mine, theirs = (count(hand)[0] * (sum(hand) <= 21) for hand in (mine, theirs))
    return (mine > theirs) + (mine == theirs) / 2


def choices(mine, theirs, last):
    stand = share(mine, theirs) if last else 1 - best(theirs, mine, True)
    if count(mine)[0] >= 21:
        return {"stand": stand}
    hit = sum(p * best(tuple(sorted((*mine, card))), theirs, last) for card, p in draws(mine, theirs))
    return {"stand": stand, "hit": hit}


@cache
def best(mine, theirs, last):
    return max(choices(mine, theirs, last).values())


@pytest.mark.parametrize(
    "duel",
    [((4, 10), (4, 10), False), ((7, 10), (7, 10), False), ((1, 8), (7, 9), False), ((2, 3), (9, 9), True)],
)
def test_an_open_duel_is_solved(duel):
    assert open_chances(*duel) == pytest.approx(choices(*duel))


def after_their_move(mine, worlds):
    """`worlds` weighs each hand that they may hold. The result is parted by what the move shows."""
    parts = defaultdict(lambda: defaultdict(float))
    for theirs, weight in worlds.items():
        if count(theirs)[0] >= 17:
            parts["stood"][theirs] += weight
            continue
        for card, p in draws(mine, theirs):
            more = tuple(sorted((*theirs, card)))
            parts["done" if count(more)[0] >= 21 else "hit"][more] += weight * p
    return parts


def standing(mine, worlds, live):
    if not live:
        return sum(weight * share(mine, theirs) for theirs, weight in worlds.items())
    return sum(standing(mine, part, move == "hit") for move, part in after_their_move(mine, worlds).items())


def hitting(mine, worlds, live):
    worth = 0
    for card, _ in draws(mine):
        more = (*mine, card)
        drawn = {t: w * p for t, w in worlds.items() if (p := dict(draws(mine, t)).get(card))}
        for move, part in (after_their_move(more, drawn) if live else {"": drawn}).items():
            options = [standing] + [hitting] * (count(more)[0] < 21)
            worth += max(option(more, part, move == "hit") for option in options)
    return worth


@pytest.mark.parametrize(
    ("mine", "moves"),
    [
        ((9, 10), ""),
        ((6, 10), "hit hit hit hit"),
        ((3, 10), "stood"),
        ((5, 10), "done"),
        ((2, 4, 10), "hit stood"),
    ],
)
def test_a_blind_duel_gets_the_best_reply_to_one_who_draws_to_17(mine, moves):
    worlds, moves = defaultdict(float), moves.split()
    for first, p in draws(mine):
        for second, q in draws(mine, (first,)):
            worlds[tuple(sorted((first, second)))] += p * q
    for move in moves:
        worlds = after_their_move(mine, worlds)[move]
    stood, done, likely = "stood" in moves, "done" in moves, sum(worlds.values())
    live = not (stood or done)
    assert blind_chances(mine, 2 + len(moves) - stood, stood, done) == pytest.approx(
        {"stand": standing(mine, worlds, live) / likely, "hit": hitting(mine, worlds, live) / likely}
    )


@pytest.mark.parametrize(
    ("base", "cards", "moves", "reason"),
    [
        ("duel", "T T 9 8", "stand", "Hit: "),
        ("duel", "T 2 9 3 T", "hit", "Stand: 5 has won against 29."),
        ("duel", "T T 7 7", "stand", "Stand: 50.0% to win"),
        ("duel-blind", "T T 9 8", "stand", "Stand: "),
        ("duel-blind", "T T 2 6", "stand", "Hit: "),
    ],
)
def test_the_reply_uses_what_can_be_seen_and_no_more(base, cards, moves, reason):
    played = Played(cards, base=base).sit("ann", "bob")
    played.ready(0, 1)
    played.move(moves)
    seen = [view(event, "bob") for event in played.log]
    assert DuelBot().act(view_at(played.state.rules, played.state.turn, seen)).reason.startswith(reason)

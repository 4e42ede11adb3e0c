"""Whole tournaments, in which anything may happen at any moment."""

from contextlib import suppress
from math import ceil

import pytest

from felt.base.errors import RefusedError
from felt.engine import commands as c
from felt.engine.events import Departure
from felt.engine.player_events import Pauser
from felt.engine.tournament.events import Division
from support.tournaments import Contest


def play_on(contest, table):
    state, chance = table.state, contest.chance
    if state.turn:
        if (roll := chance.random()) < 0.02:
            contest.do(table, c.EndTurn())
        elif roll < 0.3:
            contest.push(table)
        else:
            contest.move(table, chance.choice(["fold", "fold", state.turn.actions[1]]))
    elif state.may_show:
        contest.do(table, c.EndShowing())
    elif table.enough_are_ready():
        is_breaking = len(contest.tables) > ceil(sum(contest.counts) / contest.rules.seats)
        assert is_breaking or len(state.seats) >= max(contest.counts) - 1, "a short table is dealt to"
        contest.do(table, c.StartRound())


def disturb(contest, players):
    chance, director = contest.chance, contest.director
    table, who = chance.choice(director.seating.players())
    match chance.randrange(12):
        case 0 | 1 | 2:
            contest.enter(f"p{chance.randrange(players + 4)}")
        case 3:
            contest.ask(who.name, chance.choice([c.SitOut, c.SitIn, c.SitIn, c.Leave, c.Pause, c.Start]))
        case 4 if chance.random() < 0.2:
            contest.do(table, c.Leave(who.seat, reason=Departure.KICKED))
        case 5:
            contest.restart()
        case 6 if chance.random() < 0.02 and players < 100:
            director.call_off(chance.choice(list(Division)))
        case 7:
            director.pause(Pauser.HOST if chance.random() < 0.2 else None)
        case _:
            director.advance(chance.randrange(20_000))


def check_seats_and_chips(contest):
    sheet, seated = contest.sheet, [who for _, who in contest.director.seating.players()]
    assert sorted(who.name for who in seated) == sorted(n for n, e in sheet.entrants.items() if not e.out)
    taken_out = sum(e.chips for e in contest.of_type("left") if not e.moved_to and e.at >= sheet.began > 0)
    assert sum(who.chips for who in seated) + taken_out == sheet.entries * contest.rules.stack
    if not any(table.state.play for table in contest.tables) and seated and sheet.began and not sheet.to_deal:
        assert max(contest.counts) - min(contest.counts) <= 1
        assert len(contest.tables) == ceil(len(seated) / contest.rules.seats)


SIZES = [(2, 9), (3, 2), (5, 3), (7, 2), (11, 4), (14, 9), (23, 6)]
QUICK = [*((players, seats, seed) for seed, (players, seats) in enumerate(SIZES)), (200, 9, 0)]
MORE = [(*size, seed) for size in SIZES for seed in (10, 11)]


@pytest.mark.long(*("-".join(map(str, case)) for case in MORE))
@pytest.mark.parametrize(("players", "seats", "seed"), QUICK + MORE)
def test_it_ends_with_one_place_each_and_the_whole_pool_paid(players, seats, seed):
    length = {"level_hands": 3} if seed % 2 else {"level_minutes": 0.5}
    game = {"base": "omaha-tournament", "big_blind_pays_ante": True} if seed % 3 == 2 else {}
    contest = Contest(
        players, seed=seed, seats=seats, stack=300, break_every=2, break_minutes=0.2, **length, **game
    )
    for step in range(100_000):
        if contest.sheet.finished:
            break
        if contest.chance.random() < 0.1:
            with suppress(RefusedError):
                disturb(contest, players)
        else:
            play_on(contest, contest.chance.choice(contest.tables))
        if step % (1 + players // 2) == 0:
            check_seats_and_chips(contest)
    standings, places = contest.standings, contest.places
    assert standings.state == "finished" and not contest.tables
    assert sorted(places) == sorted({event.name for event in contest.of_type("joined")})
    assert all(
        place == 1 + sum(other < place for other, _ in places.values()) for place, _ in places.values()
    )
    assert {name: prize for name, (_, prize) in places.items() if prize} == contest.paid
    assert contest.paid.total() == standings.pool == sum(event.entry for event in contest.of_type("joined"))
    for name, event in {event.name: event for event in contest.of_type("placed")}.items():
        assert event.provisional or event.place == places[name][0]
    contest.check_logs(most=3 if players > 20 else None)

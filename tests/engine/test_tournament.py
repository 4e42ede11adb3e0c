"""A tournament's rules, one at a time, with a director and no dealer."""

from itertools import pairwise

import pytest
from msgspec.structs import replace

from felt.audit.causes import steps
from felt.audit.replay import ReplayError
from felt.base.errors import BadInputError, RefusedError
from felt.engine import commands as c
from felt.engine.events import Departure
from felt.engine.menu import build_rules
from felt.engine.player_events import Pauser
from felt.engine.tournament.events import Division
from felt.engine.tournament.prizes import divided, prizes_for, tied_prizes
from felt.engine.tournament.schedule import schedule_for
from felt.games.poker.blinds import in_tournament
from support.tables import replayed
from support.tournaments import Contest

MINUTE = 60_000
PLAIN = {"levels": [[1, 2]], "stack": 1000, "late_entry_level": 0}


def rules(**fields):
    return build_rules({"base": "tournament", **fields})


def names_at(table):
    return [who.name for _, who in sorted(table.state.seats.items())]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"levels": [10, 20]}, r"levels: level 1 must be \[small, big\] or \[small, big, ante\]"),
        ({"levels": [[10, 20], [20, 40.5]]}, "level 2 must be .* in whole chips"),
        ({"levels": [[20, 10]]}, "level 1 has a small blind of 20, but a big blind of only 10"),
        ({"levels": [[20, 40], [10, 20]]}, "level 2 lowers the big blind from 40 to 20"),
        ({"levels": [[1, 2, -1]]}, "level 1 needs a big blind, and amounts from 0 to 1,000,000"),
        ({"levels": "10/20"}, "give a list of up to 100 levels"),
        ({"levels": [[1, 2]] * 101}, "give a list of up to 100 levels"),
        ({"levels": [[50, 100]], "stack": 50}, "the first big blind is 100, but stack is only 50"),
        ({"payouts": [50, 30]}, "payouts: they come to 80, and must come to 100"),
        ({"payouts": [0.7, 0.3]}, "they come to 1, and must"),
        ({"payouts": [30, 70]}, "place 2 would get more than place 1"),
        ({"payouts": ["70%", "30%"]}, "with no % sign"),
        ({"payouts": [float("nan")]}, "above 0 and at most 100"),
        ({"level_minutes": 5, "level_hands": 5}, "level_minutes or level_hands, not both"),
        ({"level_minutes": float("nan")}, "level_minutes: input should be"),
        ({"break_minutes": 5}, "break_minutes needs break_every"),
        ({"entry": 0}, "needs an entry and a stack"),
        ({"players": 201}, "players: input should be less than or equal to 200"),
        ({"big_blind": 50}, "big_blind: a tournament's blinds and antes are in its levels"),
        ({"max_buy_in": 5000}, "max_buy_in: a tournament has an entry and a stack instead"),
        ({"base": "cash", "entry": 50}, 'entry is for a tournament; start from base = "tournament"'),
    ],
)
def test_bad_rules_are_refused_by_their_fault(fields, words):
    with pytest.raises(BadInputError, match=words):
        rules(**fields)


@pytest.mark.parametrize(("stack", "field", "minutes"), [(5000, 9, 120), (1500, 14, 180), (20_000, 200, 300)])
def test_a_made_schedule_is_near_its_end_at_the_wanted_length(stack, field, minutes):
    schedule = schedule_for(rules(stack=stack, length_minutes=minutes), field)
    bigs = [level.big_blind for level in schedule.levels]
    assert 100 <= stack / bigs[0] <= 160 and bigs[-1] >= min(stack * field, 1_000_000)
    assert all(low < high <= 3 * low for low, high in pairwise(bigs))
    assert all(len(str(big).rstrip("0")) <= 2 for big in bigs)
    assert 14 < stack * field / schedule.blinds(minutes * MINUTE // schedule.level_ms + 1).big_blind < 28


def test_prizes_come_to_the_pool_in_any_field():
    paid = {}
    for entrants in range(1, 201):
        prizes = prizes_for(entrants * 7, entrants)
        assert sum(prizes) == entrants * 7 and list(prizes) == sorted(prizes, reverse=True)
        paid[entrants] = len(prizes)
    assert [paid[n] for n in (4, 5, 6, 7, 20, 21, 100, 200)] == [1, 2, 2, 3, 3, 4, 15, 30]
    assert prizes_for(100, 9, (33.3, 33.3, 33.3)) == (34, 33, 33)
    assert prizes_for(200, 2, (50, 30, 20)) == (125, 75)
    assert tied_prizes([500, 301, 200], 2, 2) == [251, 250] and tied_prizes([70, 30], 2, 3) == [10, 10, 10]
    assert divided(1000, [600, 300, 100], [500, 300, 200], Division.CHIPS) == [440, 320, 240]
    assert divided(1000, [600, 300, 100], [500, 300, 200], Division.EQUAL) == [334, 333, 333]


@pytest.mark.parametrize(
    ("seats", "last_blinds", "order", "positions"),
    [
        ({0, 2, 4, 6}, (2, 4), [4, 6, 0, 2], (2, 4, 6)),
        ({0, 2, 6}, (2, 4), [6, 0, 2], (2, 4, 6)),  # a dead small blind
        ({0, 4, 6}, (2, 4), [4, 6, 0], (2, 4, 6)),  # a dead button
        ({0, 2, 3, 4, 6}, (2, 4), [4, 6, 0, 2], (2, 4, 6)),  # a newcomer between them waits
        ({0, 2, 4, 5, 6}, (2, 4), [4, 5, 6, 0, 2], (2, 4, 5)),  # and one behind them takes the big blind
        ({2, 4}, (2, 4), [2, 4], (4, 4, 2)),  # heads-up, nobody has the big blind twice
        ({3, 4}, (2, 4), [3, 4], (4, 4, 3)),  # the only opponent does not wait
    ],
)
def test_the_button_and_blinds(seats, last_blinds, order, positions):
    lineup = in_tournament(seats, last_blinds)
    assert lineup.order == order
    assert (lineup.positions.button, lineup.positions.small, lineup.positions.big) == positions


def test_seats_are_drawn_at_random_and_nothing_is_dealt_before_the_field_is_there():
    contest = Contest(14, entered=13)
    assert sorted(contest.counts) == [6, 7] and not any(t.enough_are_ready() for t in contest.tables)
    contest.enter("last")
    assert contest.counts == [7, 7] and all(table.enough_are_ready() for table in contest.tables)
    firsts = {(t.state.name, who.seat) for t, who in (Contest(14, 1, seed).find("p0") for seed in range(120))}
    assert len(firsts) == 18


def test_before_the_start_leaving_refunds_and_the_next_to_enter_may_start_at_one_table():
    contest = Contest(30, entered=5)
    with pytest.raises(RefusedError, match="Only p0, who opened t-1, or the host"):
        contest.ask("p1", c.Start)
    contest.ask("p0", c.Leave)
    assert contest.paid == {"p0": 100} and contest.standings.pool == 400
    contest.ask("p1", c.Start)
    assert contest.standings.tables == ("t-1",) and contest.counts == [4]
    assert contest.tables[0].enough_are_ready()
    contest.check_logs()


def test_the_next_big_blind_moves_to_the_seat_that_the_big_blind_reaches_first():
    contest = Contest(12, seats=6, **PLAIN)
    full, short = contest.tables
    big = contest.hand(full).positions.big
    due = min(full.state.seats.values(), key=lambda who: (who.seat <= big, who.seat)).name
    contest.bust(short)
    assert contest.counts == [6, 5]
    contest.bust(short, *sorted(names_at(short), key=lambda name: contest.find(name)[1].chips)[::4])
    while sum(contest.counts) > 10:
        contest.hand(short)
    (left,) = [event for event in contest.of_type("left") if event.moved_to]
    assert (left.name, left.moved_to, contest.counts) == (due, "t-1.2", [5, 5])
    last_big, free = contest.of_type("dealt")[-1].positions.big, set(range(6)) - set(short.state.seats)
    assert (left.arrival.seat - last_big - 1) % 6 < (free.pop() - last_big - 1) % 6
    joined = contest.logs["t-1.2"][left.arrival.seq - 1]
    assert (joined.sitting, joined.chips, joined.moved_from) == (left.sitting, left.chips, "t-1")
    causes = [step.cause for step in steps(contest.logs["t-1"]) if step.cause.op == "move"]
    assert [(cause.kind, cause.name) for cause in causes] == [("director", due)]


def test_a_short_table_waits_while_the_larger_one_finishes_its_hand():
    contest = Contest(12, seats=6, **PLAIN)
    full, short = contest.tables
    contest.do(full, c.StartRound())
    for name in names_at(short)[:2]:
        contest.do(short, c.Leave(contest.find(name)[1].seat, reason=Departure.KICKED))
    assert contest.counts == [6, 4] and short.state.held == "short" and not short.enough_are_ready()
    while full.state.turn:
        contest.move(full, "fold")
    contest.do(full, c.EndShowing())
    assert contest.counts == [5, 5] and short.enough_are_ready()
    assert sorted(place for place, _ in contest.places.values()) == [11, 12]


@pytest.mark.parametrize("going", [c.SitOut, c.Leave])
def test_the_odd_player_at_tables_of_two_does_not_wait_on_two_who_are_away(going):
    contest = Contest(3, seats=2, **PLAIN)
    (waiting,), (first, second) = sorted(map(names_at, contest.tables), key=len)
    contest.ask(first, going)
    assert names_at(contest.find(waiting)[0]) == [waiting]
    contest.ask(second, going)
    table, _ = contest.find(waiting)
    assert len(contest.hand(table).hands) == 2
    assert len([event for event in contest.of_type("left") if event.moved_to]) == 1
    contest.check_logs()


def test_on_the_bubble_tables_wait_for_each_other_and_those_who_go_out_together_share():
    contest = Contest(4, seats=2, payouts=[50, 30, 20], **PLAIN)
    one, two = contest.tables
    assert contest.standings.hand_for_hand
    contest.hand(one, names_at(one))
    assert one.state.held == "hand_for_hand" and contest.places == {} and not one.enough_are_ready()
    contest.restart()
    contest.hand(two := contest.tables[1], names_at(two))
    assert list(contest.places.values()) == [(3, 40), (3, 40)]
    assert contest.counts == [2] and not contest.standings.hand_for_hand


def test_of_two_who_go_out_in_one_hand_the_larger_stack_is_placed_higher():
    outcomes = set()
    for seed in range(8):
        contest = Contest(3, seed=seed, **PLAIN)
        contest.hand(table := contest.tables[0])
        before = {who.name: who.chips for who in table.state.seats.values()}
        contest.hand(table, before)
        if contest.sheet.finished:
            _, second, third = contest.places
            outcomes.add((before[second] > before[third], tuple(p for p, _ in contest.places.values())))
    assert outcomes == {(True, (1, 2, 3))}


def test_levels_breaks_and_a_pause_keep_the_clock():
    levels = [[5, 10], [10, 20, 2], [20, 40]]
    contest = Contest(3, levels=levels, level_minutes=10, break_every=2, break_minutes=3)
    (table,), advance = contest.tables, contest.director.advance
    advance(10 * MINUTE)
    assert contest.hand(table).blinds == (5, 10), "its deck was shuffled in the level before"
    assert contest.hand(table).blinds == (10, 20) and table.state.rules.ante == 2
    contest.director.pause(Pauser.HOST)
    advance(99 * MINUTE)
    assert (contest.standings.state, contest.standings.seconds_left) == ("paused", 600)
    with pytest.raises(RefusedError, match="only the host can resume"):
        contest.ask("p0", c.Resume)
    contest.director.pause(None)
    advance(11 * MINUTE)
    assert (contest.standings.state, contest.standings.seconds_left) == ("break", 120)
    assert contest.of_type("held")[-1].seconds == 120 and not table.enough_are_ready()
    advance(2 * MINUTE)
    assert contest.hand(table).blinds == (20, 40) and table.state.rules.ante == 0
    advance(10 * MINUTE)
    assert (contest.standings.level, contest.standings.blinds.big_blind) == (4, 40)
    assert table.state.rules.levels == ()
    contest.check_logs()


def test_a_level_in_hands_has_just_so_many():
    contest = Contest(2, levels=[[1, 2], [2, 4, 4], [3, 6]], level_hands=2, big_blind_pays_ante=True)
    assert [contest.hand(contest.tables[0]).blinds[1] for _ in range(5)] == [2, 2, 4, 4, 6]
    assert [event.amount for event in contest.of_type("posted") if event.kind == "ante"] == [4, 4]


def test_late_entry_and_re_entry_hold_back_the_prizes_until_they_close():
    contest = Contest(
        3, **PLAIN | {"late_entry_level": 1}, level_minutes=1, break_every=1, payouts=[40, 30, 30]
    )
    contest.bust(contest.tables[0])
    (placed,) = contest.of_type("placed")
    assert (placed.place, placed.provisional, placed.may_reenter, contest.paid) == (3, True, True, {})
    with pytest.raises(RefusedError, match="still in"):
        contest.enter("p2" if placed.name != "p2" else "p1")
    contest.enter(placed.name)
    assert contest.places == {} and contest.find(placed.name)[1].chips == 1000
    contest.do(contest.tables[0], c.Leave(contest.find(placed.name)[1].seat, reason=Departure.KICKED))
    with pytest.raises(RefusedError, match="no further re-entry"):
        contest.enter(placed.name)
    contest.director.advance(MINUTE)
    contest.enter("late")  # in the break
    assert contest.places == {placed.name: (4, 0)} and contest.standings.prizes == (200, 150, 150)
    contest.director.advance(5 * MINUTE)
    with pytest.raises(RefusedError, match="Entry to t-1 has closed"):
        contest.enter("too late")


def test_one_timeout_is_the_last_that_anybody_waits_for():
    contest = Contest(3, **PLAIN)
    contest.do(table := contest.tables[0], c.StartRound())
    absent = table.state.seats[table.state.turn.seat]
    contest.do(table, c.EndTurn())
    contest.move(table, "fold")
    contest.do(table, c.EndShowing())
    for _ in range(3):
        contest.do(table, c.StartRound())
        while table.state.turn:
            assert table.state.turn.seat != absent.seat
            contest.move(table, table.state.turn.actions[1])
        if table.state.may_show:
            contest.do(table, c.EndShowing())
    moves = {e.type for e in contest.of_type("folded", "checked", "called") if e.seat == absent.seat}
    assert moves == {"folded"} and contest.find(absent.name)[1].chips == 997
    assert [stack.name for stack in contest.standings.stacks if stack.away] == [absent.name]
    contest.ask(absent.name, c.SitIn)
    contest.hand(table, [absent.name]), contest.hand(table, [absent.name])
    assert contest.of_type("raised")[-1].seat == absent.seat
    contest.check_logs()


def test_when_everyone_is_away_it_is_called_off_by_chips():
    contest = Contest(2, **PLAIN)
    contest.hand(contest.tables[0])
    for name in "p0", "p1":
        contest.ask(name, c.SitOut)
    contest.director.advance(299_000)
    assert not contest.sheet.finished
    contest.director.advance(1000)
    assert contest.standings.called_off == "chips" and list(contest.places.values()) == [(1, 101), (2, 99)]


@pytest.mark.parametrize(
    ("division", "prizes"),
    [("refund", [100, 100, 100, 100]), ("equal", [134, 133, 133, 0]), ("chips", [201, 100, 99, 0])],
)
def test_calling_off_waits_for_the_hand_and_divides_the_pool(division, prizes):
    contest = Contest(4, **PLAIN | {"levels": [[0, 2]]})
    contest.bust(table := contest.tables[0], "p1", "p2")
    contest.do(table, c.StartRound())
    contest.ask("p0", c.Divide, division=Division(division))
    assert not contest.paid
    while table.state.turn:
        contest.move(table, "fold")
    contest.do(table, c.EndShowing())
    assert [prize for _, prize in contest.places.values()] == prizes and contest.paid.total() == 400
    assert [place for place, _ in contest.places.values()] == [1, 2, 3, 4]
    contest.check_logs()


def test_entries_cannot_be_refunded_once_a_prize_is_paid():
    contest = Contest(3, payouts=[50, 30, 20], **PLAIN)
    contest.bust(contest.tables[0])
    with pytest.raises(RefusedError, match="A prize has been paid"):
        contest.director.call_off(Division.REFUND)


@pytest.mark.parametrize(
    ("kind", "edit"),
    [
        ("joined", {"chips": 2000}),
        ("joined", {"entry": 1}),
        ("left", {"chips": 5}),
        ("placed", {"name": "eve"}),
        ("paid", {"tournament": "t-2"}),
        ("level_set", {"big_blind": 0}),
        ("level_set", {"big_blind": 8}),
        ("settled", {"tournament": None}),
    ],
)
def test_a_replay_catches_an_edit(kind, edit):
    contest = Contest(2, levels=[[1, 2], [2, 4]], level_hands=1)
    contest.hand(contest.tables[0])
    contest.bust(contest.tables[0])
    log, event = contest.logs["t-1"], contest.of_type(kind)[0]
    assert replayed(log) >= 2
    log[event.seq - 1] = replace(event, **edit)
    with pytest.raises(ReplayError):
        replayed(log)

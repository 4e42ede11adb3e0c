"""Tournaments at the dealer: finding one, what is stored, recovery, and the host's orders."""

from random import Random

import pytest
from msgspec.structs import replace

from felt.base.errors import RefusedError
from felt.base.limits import MAX_BET, MAX_COMMAND_ID, MAX_REPLY_BYTES
from felt.engine.commands import Divide, Leave, Sit
from felt.engine.events import Arrival, Departure, Left, RoundOpened, Seated
from felt.engine.menu import build_menu, build_rules
from felt.engine.tournament.events import Division
from felt.engine.tournament.schedule import first_rules
from felt.engine.tournament.standings import read_standings
from felt.messages import keys, kinds
from felt.messages.batch import Moment, StoreDamagedError
from felt.protocol.replies import Welcome, event_datagrams, welcome_datagram, wire_event
from felt.storage.tournaments import read_tournaments
from felt_dealer import dealer_role
from felt_dealer.dealer import Dealer
from felt_dealer.floor import Floor
from protocol.test_datagrams import LONGEST_NAME
from support.histories import Regulars, Writer, clean_audit, folder_store, in_process

NOW = Moment(0, 1)
QUICK = {"base": "tournament", "seats": 3, "stack": 60, "levels": [[5, 10], [200, 400]], "level_minutes": 0.5}


class Desk:
    def __init__(self, **rules):
        self.floor = Floor(build_menu({"t": QUICK | rules}), Random(0))
        self.floor.publish_menu(NOW)
        self.dealer, self.sittings = Dealer(self.floor, NOW), {}

    def enter(self, name, players=None, table=None, alone=False):
        self.sittings[name] = sitting = max(self.sittings.values(), default=0) + 1
        self.floor.seat(Sit(name, sitting, 100, players=players), "t", table, NOW, alone=alone)
        return self.floor.find(sitting)[0].table.state.tournament

    def do(self, name, kind, **fields):
        live, who = self.floor.find(self.sittings[name])
        self.floor.play(live, kind(seat=who.seat, **fields), NOW)

    def offered(self):
        listings = self.floor.output.listings.values()
        return [each.table for each in listings if each.rules == "t" and each.free and not each.closed]

    def wait(self, start, end, edge_since=0):
        """With `edge_since` None, no edge answers the roll."""
        for clock in range(start, end + 1):
            if edge_since is not None:
                call = kinds.RollCall(dealer=NOW.at, clock=clock)
                self.dealer.handle(kinds.EdgeAtWork(seconds=clock - edge_since, call=call), Moment(clock, 1))
            self.dealer.tick(Moment(clock, 1))
        return self.floor.tournaments.director("t-1").sheet.clock.elapsed_ms / 1000


def test_a_newcomer_finds_one_that_gathers_then_one_that_is_open_and_one_is_always_on_offer():
    desk = Desk()
    assert desk.offered() == ["t-1"] and not desk.floor.output.standings
    assert [desk.enter(*each) for each in [("a", 2), ("b", 5), ("c",), ("d",), ("e", 2)]] == [
        *("t-1", "t-2", "t-1", "t-2", "t-1")
    ]
    assert desk.enter("f", alone=True) == "t-3" and desk.enter("g", table="t-1") == "t-1"
    desk.do("e", Leave, reason=Departure.KICKED)
    desk.do("a", Divide, division=Division.EQUAL)
    assert desk.offered() == ["t-2", "t-3"] and not {"t-1", "t-1.2"} & desk.floor.tables.keys()
    for name in "t-2", "t-3":
        desk.dealer.handle(kinds.TournamentCredit(tournament=name, division=Division.CHIPS), NOW)
    assert desk.offered() == ["t-4"]
    with pytest.raises(RefusedError, match="No tournament is under way at 't-1'; it may be over"):
        desk.enter("h", table="t-1")
    for players in 0, 1, 201:
        with pytest.raises(RefusedError, match="Ask for 2 to 200 players"):
            desk.enter("h", players)


def test_the_clock_stops_while_no_edge_is_at_work_and_while_the_host_pauses_the_room():
    desk = Desk(turn_seconds=500)
    desk.enter("a", 5), desk.enter("b")
    assert desk.wait(0, 0) == 0
    desk.dealer.handle(kinds.TournamentCredit(tournament="t-1"), NOW)
    assert desk.wait(1, 10) == 10
    assert desk.wait(11, 40, edge_since=None) == 10
    assert desk.wait(41, 45, edge_since=41) == 14
    desk.dealer.handle(kinds.PauseCredit(paused=True), Moment(45, 1))
    assert desk.wait(46, 90, edge_since=41) == 14 and desk.floor.output.standings["t-1"].state == "paused"
    desk.dealer.handle(kinds.PauseCredit(paused=False, table="t-1"), Moment(90, 1))
    assert desk.wait(91, 95, edge_since=41) == 19


def test_the_standings_say_when_a_break_is_next():
    desk = Desk(turn_seconds=500, break_every=2, break_minutes=0.5)
    desk.enter("a", 2), desk.enter("b")
    seen = []
    for start, end in (0, 19), (20, 49), (50, 79), (80, 109):
        desk.wait(start, end)
        standings = desk.floor.output.standings["t-1"]
        seen.append((standings.level, standings.state, standings.break_next))
    assert seen == [(1, "running", False), (2, "running", True), (2, "break", False), (3, "running", False)]


def test_one_who_timed_out_is_back_when_they_join_again_but_not_when_their_client_does():
    desk = Desk(turn_seconds=2, level_minutes=60, stack=5000)
    desk.enter("a", 2), desk.enter("b")
    desk.wait(0, 20)
    _, who = desk.floor.find(desk.sittings["a"])
    away = [who.is_away]
    for xid, by_itself in ("rejoin", True), ("join", False):
        fields = {"sitting": who.sitting, "resumed": True, "only_resume": by_itself, "follows": True}
        desk.dealer.handle(kinds.ResumeCredit(client_id="a", xid=xid, **fields), Moment(20, 1))
        away.append(desk.floor.find(who.sitting)[1].is_away)
    assert away == [True, True, False]


def test_a_players_own_is_private_at_every_table_and_ends_when_all_have_left():
    desk = Desk()
    own = kinds.OwnTable(rule_set=desk.floor.menu.rules["t"], private=True)
    desk.floor.seat_opener(Sit("a", 1, 100, players=9), "t", own, NOW)
    desk.sittings["a"], name = 1, desk.floor.find(1)[0].table.state.tournament
    assert [desk.enter(each, table=name) for each in "bc"] == [name] * 2 and desk.enter("d") == "t-1"
    for each in "abc":
        desk.do(each, Leave)
    listings = [each for each in desk.floor.output.listings.values() if each.tournament == name]
    assert [(each.private, each.opener, each.closed) for each in listings] == [(True, "a", True)] * 3
    assert desk.floor.output.standings[name].state == "finished" and name not in desk.floor.tables


def test_the_largest_welcome_and_events_fit_a_datagram():
    name, stamp = f"{'r' * 20}-63p{'x' * 14}", {"seq": 10**7, "round": 10**6, "at": 10**13 - 1}
    clocks = dict.fromkeys(("turn_seconds", "ready_seconds", "idle_seconds", "pause_seconds"), 1 / 3)
    largest = {
        "entry": MAX_BET,
        "stack": MAX_BET,
        "levels": [[MAX_BET] * 3] * 100,
        "big_blind_pays_ante": True,
    }
    rules = first_rules(build_rules({"base": "omaha-tournament", "chat": False, **clocks, **largest}))
    table, who = f"{name}.100", {"seat": 8, "name": LONGEST_NAME, "sitting": 10**9}
    seats = tuple(Seated(seat=seat, name=LONGEST_NAME, chips=2 * 10**9, bot=True) for seat in range(9))
    arrival = Arrival(seat=8, after=10**7, seq=10**7, rule_set=rules)
    waiting = {"auto": True, "out": tuple(range(9)), "paused": "opener", "held": "hand_for_hand"}
    for event in (
        RoundOpened(game="holdem", rules="r" * 20, seats=seats, **waiting, **stamp),
        Left(**who, chips=10**10, reason="moved", tournament=name, moved_to=table, arrival=arrival, **stamp),
    ):
        assert max(map(len, event_datagrams(table, 10**7, [wire_event(event)]))) <= MAX_REPLY_BYTES
    numbers = {"next_id": MAX_COMMAND_ID, "after": 10**7, "head": 10**7, "seconds_left": 90_000}
    place = Welcome(
        table=table, tournament=name, rule_set=rules, opener=LONGEST_NAME, private=True, **who, **numbers
    )
    assert len(welcome_datagram(place, "🂡" * 32, "a" * 24)) <= MAX_REPLY_BYTES


@pytest.fixture
async def store(tmp_path):
    async with folder_store(tmp_path / "room", "embedded") as store:
        yield store


class Field(Regulars):
    """Each enters once."""

    def joins(self):
        joins = list(super().joins())
        self._seats = {}
        return [replace(join, players=len(joins)) for join in joins]


async def test_it_goes_on_from_every_commit_and_from_a_backup_and_is_kept_for_good(store, tmp_path, capsys):
    sections, names = {"t": QUICK}, [f"p{number}" for number in range(8)]
    async with Field(store, dict.fromkeys(names, "t"), sections, seeds=True) as field:
        for _ in range(3):
            await field.step(moves=4)
    before = (await read_tournaments(store))["t-1"]
    assert before.state == "running" and len(before.tables) > 1
    await in_process(capsys, "backup", tmp_path / "saved.zip", "--redis", store.url)
    async with folder_store(tmp_path / "other", "embedded") as other:
        await in_process(capsys, "restore", tmp_path / "saved.zip", "--redis", other.url)
        assert await read_tournaments(other) == {"t-1": before}
        for seed in range(40):
            async with Field(other, {}, sections, seed=seed) as field:
                for _ in range(3):
                    await field.step(moves=5)
                await field.bank.step([], field.now())
            if (last := (await read_tournaments(other))["t-1"]).state == "finished":
                break
        assert sorted(place.name for place in last.places) == names
        assert sum(place.prize for place in last.places) == last.pool == 800
        assert not await other.mapping(keys.DEALER.tournaments)
        await clean_audit(other, None)
        async with Field(other, {}, sections) as field:
            assert [state.name for state in field.tables if state.rules_name == "t"] == ["t-2"]
        flags = "--table", "t-1", "--redis", other.url
        assert "director" in await in_process(capsys, "trace", *flags, "--seq", 6)
        assert "round 2" in await in_process(capsys, "state", *flags, "--round", 2)


async def test_new_rules_refund_one_that_gathers_and_a_lost_sheet_halts_the_dealer(store):
    async with Regulars(store, {"ann": "t"}, {"t": QUICK}) as regulars:
        await regulars.step(moves=0)
    async with Regulars(store, {}, {"t": QUICK | {"entry": 50}}) as regulars:
        await regulars.step(moves=0)
        await regulars.bank.step([], regulars.now())
        assert [(s.name, s.rules.entry) for s in regulars.tables if s.rules_name == "t"] == [("t-2", 50)]
    assert (await read_tournaments(store))["t-1"].called_off == "refund"
    await clean_audit(store, None)
    await store.script("redis.call('DEL', KEYS[1])", [keys.DEALER.directors], [])
    with pytest.raises(StoreDamagedError, match="directors is missing"):
        await Writer(dealer_role(build_menu({}), Random(0)), store).open(NOW)


async def test_a_rule_set_may_become_a_tournament_change_and_cease_to_be_one(store):
    offered = []
    for rules in {"base": "cash"}, QUICK, QUICK | {"stack": 90}, {"base": "cash"}:
        async with Regulars(store, {}, {"t": rules}) as regulars:
            await regulars.step(moves=0)
            tables = regulars.dealers[0].service._floor.tables.values()
            ours = [live for live in tables if live.listing.rules == "t" and not live.listing.closed]
            offered.append([(live.listing.table, live.table.state.rules.stack) for live in ours])
    assert offered == [[("t-1", 0)], [("t-2", 60)], [("t-2", 90)], [("t-1", 0)]]
    assert await read_tournaments(store) == {}


async def test_a_freezeouts_places_are_kept_across_restarts(store):
    sections, seats = {"f": {"base": "freezeout", "blind_step": 200}}, dict.fromkeys("abc", "f")
    for seed in range(100):
        async with Field(store, {} if seed else seats, sections, seed=seed) as field:
            for _ in range(3):
                await field.step(moves=9)
        if finished := await store.mapping(keys.DEALER.finished):
            break
    (last,) = map(read_standings, finished.values())
    assert seed > 0 and (last.name, last.state, last.pool) == ("f-1:1", "finished", 3000)
    assert [(place.place, place.prize) for place in last.places] == [(1, 3000), (2, 0), (3, 0)]

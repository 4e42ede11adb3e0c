"""Tournaments as the edge has them: who may enter, at which shard, the standings, and changing tables."""

import json

import pytest
from jsonschema import Draft202012Validator
from msgspec.structs import replace

from edge.test_own_tables import MENU, edge_with, listing, request_for
from felt.base.limits import MAX_AMPLIFICATION, MAX_REPLY_BYTES
from felt.base.records import encode
from felt.engine.events import Left
from felt.engine.menu import build_menu
from felt.engine.tournament.events import Blinds
from felt.engine.tournament.schedule import first_rules
from felt.engine.tournament.standings import Place, Stack, Stage, Standings
from felt.messages import kinds
from felt.protocol.access import Access
from felt.protocol.replies import Welcome, welcome_datagram
from felt.protocol.standings import from_pages
from felt_cli.commands.schema import build_schema
from felt_edge.sessions import Peer
from felt_edge.text_gateway import TextGateway
from felt_edge.tournaments import FINISHED_KEPT

NAME = "tournament-1"
PEER = Peer(("10.0.0.9", 5000), secure=True)
LONG_XID = "😀" * 32
SCHEMA = Draft202012Validator(build_schema())


def tournament_edge(**access):
    return edge_with(listing(f"{NAME}.2", "tournament"), **access)


def standings(name=NAME, **facts):
    usual = {"rules": "tournament", "game": "holdem", "state": Stage.RUNNING, "entrants": 2}
    return Standings(name=name, **usual | facts)


def ask(edge, now=0, peer=PEER, **request):
    edge.receive(json.dumps(request).encode(), peer, now)
    ((data, _),), edge.outbox.datagrams = edge.outbox.datagrams, []
    assert len(data) <= MAX_REPLY_BYTES
    if request["op"] in ("standings", "tournaments"):
        SCHEMA.validate(request), SCHEMA.validate(json.loads(data))
    return json.loads(data)


def everything(edge, op, **fields):
    pages = ask(edge, op=op, **fields)["pages"]
    return [item for page in range(pages) for item in ask(edge, op=op, page=page, **fields)[op]]


def test_a_client_that_does_not_say_that_it_follows_sees_no_tournament_and_is_refused_one():
    edge = tournament_edge()
    for follows, tables in ((False, []), (True, [NAME])):
        offered = ask(edge, op="discover", rules="tournament", follows=follows)["tables"]
        listed = [
            each for each in everything(edge, "tables", follows=follows) if each["rules"] == "tournament"
        ]
        assert [each["table"] for each in offered] == [each["table"] for each in listed] == tables
        assert (
            "tournament" in [each["name"] for each in everything(edge, "rules", follows=follows)]
        ) == follows
    wishes = [{"rules": "tournament"}, {"table": f"{NAME}.2"}, {"rules": "tournament", "private": True}]
    for number, wish in enumerate(wishes):
        assert request_for(edge, f"old{number}", **wish).refusal.code == "version"
        assert request_for(edge, f"new{number}", follows=True, **wish).terms
    assert "upgrade" in ask(edge, op="watch", table=NAME)["message"]


def test_a_text_player_is_told_where_it_can_sit():
    edge = tournament_edge()
    gateway = TextGateway(edge, None, Access())
    gateway.receive(b"BlackJack>join?>ann>tournament>\n", Peer(PEER.address), 0)
    ((line, _),) = gateway.exchange(0)
    assert line.startswith(b"BlackJack>help!>Text players sit at tables without stakes: ")


def test_all_who_enter_go_to_one_shard_and_stay_with_it_while_its_dealer_restarts():
    edge = tournament_edge()
    edge.lobby.open_shards = [0, 1, 2]

    def shard(xid, **wish):
        return request_for(edge, xid, rules="tournament", follows=True, **wish).shard

    first = shard("a")
    edge.lobby.update([listing(f"tournament-{first}00001", "tournament", free=0)])
    assert shard("b") == first
    gathering = {"state": Stage.GATHERING, "entry_open": True}
    news = [standings(f"tournament-{n}00002", starts_with=n * 7, **gathering) for n in (1, 2)]
    edge.lobby.update_standings(news, 0)
    edge.lobby.open_shards = [0]
    assert (shard("c", players=7), shard("d", players=14)) == (1, 2)


def test_the_largest_standings_come_whole_in_pages_of_one_moment_though_they_change_meanwhile():
    name = f"{'r' * 20}-63p{'x' * 14}"
    names = [f'"{number:03}' + "\\" * 8 + "漢" * 6 for number in range(200)]
    large = standings(
        name,
        rules="r" * 20,
        opener=names[0],
        blinds=Blinds(small_blind=10**6, big_blind=10**6, ante=10**6),
        tables=tuple(f"{name}.{number}" for number in range(100)),
        prizes=(10**8,) * 50,
        stacks=tuple(Stack(name=each, chips=10**8, table=f"{name}.99", away=True) for each in names[:150]),
        places=tuple(Place(name=each, place=200, prize=10**8) for each in names[150:]),
    )
    edge = tournament_edge()
    edge.lobby.update_standings([large], 0)
    first = ask(edge, op="standings", xid=LONG_XID, tournament=f"{name}.7")
    edge.lobby.update_standings([replace(large, stacks=large.stacks[1:])], 0)
    same = {"op": "standings", "xid": LONG_XID, "tournament": name, "version": first["version"]}
    others = [ask(edge, page=page, **same) for page in range(1, first["pages"])]
    assert from_pages([page["standings"] for page in (first, *others)]) == large
    assert ask(edge, op="standings", tournament=name)["version"] != first["version"]


@pytest.mark.parametrize(("state", "left"), [(Stage.RUNNING, [53, 0]), (Stage.PAUSED, [60, 60])])
def test_the_clock_in_the_standings_runs_on_unless_they_are_paused(state, left):
    edge = tournament_edge()
    edge.lobby.update_standings([standings(state=state, seconds_left=60)], 100)
    told = [ask(edge, now, op="standings", tournament=NAME)["standings"] for now in (107.5, 900)]
    assert [each["seconds_left"] for each in told] == left


def test_standings_need_a_cookie_and_the_code_and_the_list_tells_of_no_private_tournament():
    edge = tournament_edge(code="word")
    assert ask(edge, op="standings", tournament=NAME, code="word")["standings"]["state"] == "gathering"
    edge.lobby.update_standings([standings(), standings("tournament-pxyz", private=True)], 0)
    for request in (
        {"op": "standings", "tournament": NAME, "code": "word"},
        {"op": "tournaments", "xid": "x"},
    ):
        reply = ask(edge, peer=Peer(PEER.address), **request)
        assert reply["code"] == "cookie" and len(encode(reply)) <= MAX_AMPLIFICATION * len(encode(request))
    assert ask(edge, op="standings", tournament=NAME)["code"] == "bad_code"
    assert ask(edge, op="standings", tournament="tournament-9", code="word")["code"] == "no_such_table"
    assert [each["name"] for each in everything(edge, "tournaments")] == [NAME]


def test_a_freezeouts_table_names_its_newest_and_only_so_many_finished_ones_are_kept():
    edge = tournament_edge()
    names = [f"freezeout-1:{number}" for number in range(FINISHED_KEPT + 1)]
    edge.lobby.update_standings([standings(name, state=Stage.FINISHED) for name in names], 0)
    told = [ask(edge, op="standings", tournament=name) for name in (names[0], names[1], "freezeout-1")]
    assert [each.get("standings", {}).get("name") for each in told] == [None, names[1], names[-1]]
    assert [each["name"] for each in everything(edge, "tournaments")] == names[:-21:-1]


def test_the_rules_of_a_hundred_levels_are_listed_without_them():
    levels = [[1000 * number, 2000 * number] for number in range(1, 101)]
    edge = tournament_edge()
    edge.lobby.set_menu(build_menu({"long": {"base": "tournament", "stack": 9000, "levels": levels}}))
    (long,) = [each for each in everything(edge, "rules", follows=True) if each["name"] == "long"]
    assert (long["stack"], "levels" in long) == (9000, False)


def test_the_largest_welcome_to_a_tournament_fits_a_datagram():
    most = {"entry": 10**6, "stack": 10**6, "levels": [[10**6] * 3], "big_blind_pays_ante": True}
    rules = build_menu({"big": {"base": "tournament", "time_bank_seconds": 3600, **most}}).rules["big"]
    tournament, name = f"{'r' * 20}-63p{'x' * 14}", '"' * 16 + "😀" * 4
    numbers = dict.fromkeys(("sitting", "next_id", "after", "head"), 10**9) | {"seat": 8, "seconds_left": 300}
    names = {"table": f"{tournament}.100", "tournament": tournament, "name": name, "opener": name}
    place = Welcome(rule_set=first_rules(rules), private=True, **numbers, **names)
    assert len(welcome_datagram(place, LONG_XID, "t" * 24)) <= MAX_REPLY_BYTES


def test_a_token_outlasts_a_move_and_gets_the_events_of_whichever_of_its_tables_it_syncs():
    edge = tournament_edge()
    place = Welcome(
        table=NAME, tournament=NAME, sitting=1, after=0, head=0, rule_set=MENU.rules["tournament"]
    )
    token = edge.sessions.open("client", PEER, False, place, 0).token

    def commit(table, seq):
        left = Left(seq=seq, seat=0, name="ann", sitting=1, chips=5, reason="moved", moved_to="x")
        log = kinds.TableEvents(table=table, game="holdem", events=[encode(left)])
        edge.follow(kinds.FeedEntry(logs=[log]), 0)
        pushed, edge.outbox.datagrams = edge.outbox.datagrams, []
        return [json.loads(data)["table"] for data, _ in pushed]

    assert commit(NAME, 1) + commit(f"{NAME}.2", 1) == [NAME]
    edge.lobby.note_head("holdem-1", 5)
    for table in ("holdem-1", f"{NAME}.3"):
        assert ask(edge, op="sync", token=token, after=0, table=table)["code"] == "no_such_table"
    edge.expire(45)
    assert ask(edge, 45, op="sync", token=token, after=1, table=f"{NAME}.2")["table"] == f"{NAME}.2"
    assert commit(NAME, 2) + commit(f"{NAME}.2", 2) == [f"{NAME}.2"]

"""Prize pools in the bank, and what the audit, the results and the host's commands make of a tournament."""

import csv
import json
from collections import Counter
from runpy import run_path

import pytest
import pytest_asyncio
from msgspec import Raw
from msgspec.structs import replace

from felt.base.errors import FeltError
from felt.base.records import encode
from felt.engine.events import Departure, Joined, Left
from felt.engine.interface.events import Settled
from felt.engine.tournament.events import Paid, Payment
from felt.messages import keys
from felt.messages.kinds import BuyRequest, FeedEntry, TableEvents
from felt.storage.archive.history import History
from felt.storage.table_logs import read_logs
from felt.storage.tournaments import read_tournaments
from felt_bank.audit import audit
from felt_bank.results import read_results, settle_up
from felt_bank.snapshot import ledger_head, read_books, rebuild_snapshot
from felt_bank.tournament_audit import TournamentAudit
from support.histories import Regulars, clean_audit, folder_store, in_process
from support.needs import ROOT
from support.writers import Writers

NAMES = ["ann", "bob", "cy", "di", "eve"]
RULES = {"t": {"base": "tournament", "seats": 3, "stack": 60, "levels": [[10, 20]], "payouts": [70, 30]}}
ANN = {"seat": 0, "name": "ann", "sitting": 1, "tournament": "t-1"}


def commit(**logs):
    tables = [
        TableEvents(table=table, game="holdem", events=[Raw(encode(event)) for event in events])
        for table, events in logs.items()
    ]
    return FeedEntry(logs=tables)


def test_one_who_has_entered_with_their_last_chips_is_not_refilled_for_asking_to_buy():
    writers = Writers()
    writers.to_bank(writers.join_request("ann"), commit(first=[Joined(**ANN, chips=5000, entry=1000)]))
    writers.restart_bank()
    writers.to_bank(BuyRequest(client_id="ann", sitting=1, id=1, terms=writers.terms))
    assert writers.credits[-1].refusal.message == "A tournament has no top-up."
    assert (writers.chips("ann"), writers.books.pools()) == ((0, 0), {"t-1": 1000})


def test_a_commit_may_tell_of_a_players_last_table_before_their_first():
    writers = Writers()
    first = [
        Joined(**ANN, chips=5000, entry=100),
        Settled(**ANN, net=-20, chips=4980),
        Left(**ANN, chips=4980, reason=Departure.MOVED, moved_to="last"),
    ]
    last = [
        Joined(**ANN, chips=4980, moved_from="first"),
        Paid(tournament="t-1", name="ann", amount=100, why=Payment.REFUND),
        Left(**ANN, chips=4980, reason=Departure.FINISHED, called_off=True),
    ]
    writers.to_bank(writers.join_request("ann", buy_in=100), commit(last=last, first=first))
    assert writers.movements()[2:] == ["paid", "left", "entered"]
    assert (writers.books.balances, writers.books.sittings) == ({"mint": -1000, "player:ann": 1000}, {})


class Field(Regulars):
    def joins(self):
        joins, self._seats = list(super().joins()), {}
        return [replace(join, players=len(joins)) for join in joins]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def store(tmp_path_factory):
    """Five have played `t-1` to its end, at two tables. `midway` is how things stood after a few moves."""
    async with folder_store(tmp_path_factory.mktemp("room"), "embedded") as store:
        async with Field(store, dict.fromkeys(NAMES, "t"), RULES) as field:
            await field.step(moves=1)
            await field.bank.step([], field.now())
            store.midway = await read_results(History(store), await ledger_head(store), None, 0)
            await clean_audit(store, None)
            while (await read_tournaments(store))["t-1"].state != "finished":
                await field.step(moves=50)
            await field.bank.step([], field.now())
        store.standings = (await read_tournaments(store))["t-1"]
        logs = (await read_logs(History(store))).values()
        store.events = [(log.table, e) for log in logs if log.tournament == "t-1" async for e in log.events()]
        yield store


@pytest.mark.asyncio(loop_scope="module")
async def test_every_reader_counts_entries_and_prizes_and_none_counts_tournament_chips(
    store, tmp_path, capsys
):
    async def felt(*words):
        return await in_process(capsys, *words, "--redis", store.url)

    assert [(pool.name, pool.net) for pool in store.midway.pools] == [("<the pool of t-1>", 500)]
    assert sorted(settle_up(store.midway)) == [(name, "<the pool of t-1>", 100) for name in NAMES]

    (listed,) = json.loads(await felt("tournaments", "--json"))
    places = listed.pop("places")
    assert listed == {"name": "t-1", "state": "finished", "pool": 500}
    assert {tuple(place) for place in places} == {("name", "place", "prize")}
    assert (places[0]["place"], places[0]["prize"]) == (1, 350)
    winner, nets = places[0]["name"], {place["name"]: place["prize"] - 100 for place in places}
    assert sorted(nets) == NAMES and sum(nets.values()) == 0
    assert winner in (await felt("tournaments")).splitlines()[1]
    assert "1st 350, 2nd 150" in await felt("tournaments", "t-1.2")
    with pytest.raises(FeltError, match="did you mean 't-1'"):
        await felt("tournaments", "t-11")

    for where in ([], ["--table", "t-1.2"]):
        assert {
            each["name"]: each["net"] for each in json.loads(await felt("results", "--json", *where))
        } == nets
    assert {a["name"]: a["balance"] - 1000 for a in json.loads(await felt("accounts", "--json"))} == nets
    statement = await felt("accounts", winner)
    assert "entered t-1 for 100" in statement and "won a prize of 350 in t-1" in statement
    assert "won a prize of" in await felt("trace")
    for number in range(1, await ledger_head(store) + 1, 2):
        traced = json.loads(await felt("trace", "--entry", number, "--json"))
        assert (
            number in [entry["entry"] for entry in traced["ledger"]] and traced["cause"]["kind"] != "unknown"
        )

    await felt("export", "--format", "csv", "--out", tmp_path)
    results, ledger = (
        list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        for name in ("results.csv", "ledger.csv")
    )
    assert {(row["net"], row["tournament"]) for row in results} == {("0", "t-1")}
    assert sum(int(row["tournament_net"]) for row in results if row["name"] == winner) == 4 * 60
    assert {n: sum(int(r["net"]) - int(r["pool"]) for r in ledger if r["name"] == n) for n in NAMES} == nets

    board = run_path(str(ROOT / "examples/leaderboard.py"))["Leaderboard"](tmp_path / "board.json")
    await board.read(store.url, None, live=False)
    assert dict(board.won) == nets

    _, books = await read_books(History(store))
    assert (books.pools(), books.sittings) == ({}, {})
    assert (await rebuild_snapshot(History(store), "test")).books.balances == books.balances
    await clean_audit(store, None)


def is_arrival(event):
    return event.type == "joined" and event.moved_from


# Each is the first event that fits, what it is replaced by, and what the audit must then say.
FAULTS = [
    (is_arrival, lambda e: [replace(e, chips=e.chips + 1)], "which never left t-1"),
    (is_arrival, lambda e: [], "which never reach t-1"),
    (is_arrival, lambda e: [e, e], "which never left t-1"),
    (lambda e: e.type == "joined" and e.entry, lambda e: [replace(e, chips=61)], "with 61 chips, not 60"),
    (lambda e: e.type == "settled", lambda e: [replace(e, tournament=None)], "in the bank's chips"),
    (lambda e: e.type == "left" and not e.chips, lambda e: [replace(e, chips=5)], "2 players finish with"),
    (lambda e: e.type == "left" and not e.chips, lambda e: [replace(e, chips=5)], "opens with"),
    (
        lambda e: e.type == "paid",
        lambda e: [replace(e, amount=e.amount - 1)],
        "took 500 chips, and has paid 499",
    ),
    (lambda e: e.type == "paid", lambda e: [e, e], "took 500 chips, and has paid"),
    (lambda e: e.type == "paid", lambda e: [replace(e, name="zed")], "but the standings say 0"),
]


@pytest.mark.asyncio(loop_scope="module")
async def test_the_audit_finds_each_planted_fault_in_a_tournament(store):
    def problems(events):
        check = TournamentAudit("t-1")
        for table, event in events:
            check.add(table, event)
        return " ".join(check.problems(store.standings))

    assert problems(store.events) == ""
    assert Counter(event.type for _, event in store.events)["paid"] >= 2
    for fits, spoil, words in FAULTS:
        at, (table, event) = next(found for found in enumerate(store.events) if fits(found[1][1]))
        spoiled = [*store.events[:at], *((table, e) for e in spoil(event)), *store.events[at + 1 :]]
        assert words in problems(spoiled)

    async def found_with(standings):
        await store.script("redis.call('HSET', KEYS[1], 't-1', ARGV[1])", [keys.DEALER.finished], [standings])
        return (await audit(History(store))).problems

    winner, *others = store.standings.places
    flattering = replace(store.standings, places=(replace(winner, prize=351), *others))
    found = [await found_with(each) for each in (encode(flattering), b"{", encode(store.standings))]
    assert found[0] == [f"The tournament t-1: {winner.name} was paid 350, but the standings say 351."]
    assert "cannot be read" in found[1][0] and found[2] == []

"""`felt trace` and `felt state`, on rooms that the real dealer and bank have run."""

import json
import shutil
from itertools import count

import pytest

from felt.base.errors import BadInputError, FeltError
from felt.engine.terms import Terms
from felt.messages import keys
from felt.messages.batch import Moment
from felt.messages.kinds import BuyRequest, HostOrder, Order, PlayCommand, Power
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.history import History
from felt_bank.snapshot import ledger_head, rebuild_snapshot
from felt_cli.ledger_search import Ledger
from support.fixtures import FIXTURES
from support.histories import Regulars, folder_store
from support.restless import Reader, Restless

HOUR = 3_600_000


@pytest.fixture
async def store(tmp_path):
    async with folder_store(tmp_path / "room", "embedded") as store:
        yield store


@pytest.fixture
def room(store, tmp_path, capsys):
    return Reader(store, tmp_path / "archive", capsys)


class Timed(Regulars):
    """Each step is 10 ms after the last, by every clock, unless the test moves `ms` on."""

    ms, xids = 1_700_000_000_000, count(1)

    def now(self):
        self.ms += 10
        return Moment(self.ms / 1000, self.ms)

    @property
    def floor(self):
        return self.dealers[0].service._floor

    def seat_of(self, name):
        return next(o for state in self.tables for o in state.seats.values() if o.name == name)

    async def wait(self, seconds=0, messages=()):
        self.ms += seconds * 1000
        await self.dealers[0].step(messages, self.now())

    async def send(self, name, op, **fields):
        occupant = self.seat_of(name)
        visit = self.floor.visits[occupant.sitting]
        order = Order(op=op, id=max(occupant.last_id, visit.refused_id) + 1, **fields)
        await self.wait(0, [PlayCommand(client_id=name, sitting=occupant.sitting, order=order)])

    async def ask_bank(self, *messages):
        await self.bank.step(messages, self.now())
        await self.wait()
        await self.bank.step([], self.now())

    async def order(self, power, **fields):
        await self.ask_bank(HostOrder(xid=f"{next(self.xids):x}", power=power, **fields))


def types(items):
    return [item["type"] for item in items]


async def test_every_ledger_entry_leads_to_its_cause_and_back(store, room, tmp_path):
    seats = {"ann": "holdem", "bob": "holdem", "cy": "vegas"}
    async with Restless(store, seats) as players:
        await players.play(10, moves=4)
    await rebuild_snapshot(History(store, tmp_path / "archive"), "test")
    await Archiver(store, tmp_path / "archive", keep=10).move()
    ledger = await room.lines("tail", "ledger", "--json")
    assert {"opened", "reserved", "posted", "settled", "left"} <= set(types(ledger))
    assert await store.length(keys.LEDGER) < len(ledger)
    for number, entry in enumerate(ledger, 1):
        trace = await room.json("trace", "--entry", number)
        cause, seqs = trace["cause"], [event["seq"] for event in trace["events"]]
        assert number in [listed["entry"] for listed in trace["ledger"]]
        assert "key_hash" not in json.dumps(trace)
        assert [listed["entry"] for listed in trace["ledger"] if "seq" in listed] == [
            n for n, e in enumerate(ledger, 1) if e.get("table") == trace["table"] and e.get("seq") in seqs
        ]
        if entry["type"] in ("opened", "reserved", "posted"):
            assert (cause["op"], cause["name"]) == ("join", entry["name"])
            assert types(trace["ledger"])[-2:] == ["reserved", "posted"]
        elif cause["kind"] == "command":
            name, order = players.sent[cause["sitting"], cause["id"]]
            assert (cause["name"], cause["op"], cause.get("turn")) == (name, order.op, order.turn)
        if entry["type"] == "left":
            assert await room.json("trace", "--table", trace["table"], "--seq", seqs[-1]) == trace


async def test_postings_are_found_though_the_bank_was_down_for_hours(store, room, monkeypatch):
    async with Timed(store, {"ann": "vegas", "bob": "classic"}) as players:
        await players.play(60, moves=40)
        for _ in range(4):
            players.ms += HOUR
            await players.wait(0, players.commands(players.dealers[0], 60))
        results = [e for e in await room.lines("export", "--table", "vegas-1") if e.get("net")]
        waiting = await room.json("trace", "--table", "vegas-1", "--seq", results[-1]["seq"])
        assert waiting["ledger"] == [] and "The bank has yet to post" in waiting["notes"][0]

        # It serves its inbox before its backlog, so the ledger's times now go back by hours.
        for _ in range(150):
            gift = HostOrder(xid=f"{next(players.xids):x}", power=Power.GIVE, name="bob", chips=1)
            players.bank.service.handle(gift, players.now())
        await players.bank.step([], players.now())
    times = [entry["at"] for entry in await room.lines("tail", "ledger", "--json")]
    assert times != sorted(times)
    for result in results[::7]:
        (posted,) = (await room.json("trace", "--table", "vegas-1", "--seq", result["seq"]))["ledger"]
        assert (posted["table"], posted["seq"]) == ("vegas-1", result["seq"])

    history, read = History(store), []
    history.on_read = read.append
    ledger = Ledger(history, await ledger_head(store))
    early = (await ledger.next(1, lambda entry: entry.type == "settled")).entry
    read.clear()
    assert (await ledger.posting(early, await ledger.place_of(early.at))).entry == early
    assert sum(read) < ledger.head / 2


async def test_a_turn_that_ran_out_shows_what_was_tried_and_a_view_only_its_own(store, room):
    async with Timed(store, {"ann": "holdem", "bob": "holdem"}) as players:
        await players.step(moves=2)
        (table,) = [state for state in players.tables if state.seats]
        turn = table.turn
        mover, other = (table.seats[seat].name for seat in (turn.seat, 1 - turn.seat))
        for _ in range(8):
            await players.send(mover, "raise", turn=turn.seq, to=1)
        await players.send(other, "fold", turn=turn.seq)
        await players.wait(turn.seconds + 1)
        await players.bank.step([], players.now())
    trace = await room.json("trace")
    assert trace["cause"].items() >= {"kind": "clock", "clock": "turn", "name": mover}.items()
    assert [(r["name"], r["op"], r["to"], r["code"]) for r in trace["refused"]] == [
        (mover, "raise", 1, "bad_amount")
    ] * 8
    assert (types(trace["events"])[0], types(trace["ledger"])) == ("folded", ["settled"] * 2)
    for told in (await room.text("trace"), await room.text("replay")):
        assert told.partition("folds, out of time")[0].count(f"{mover} tries raise 1") == 8
    for flags, tries in ((["--name", other], 1), (["--seat", turn.seat], 8), (["--public"], 0), ([], 9)):
        assert (await room.text("replay", "--table", "holdem-1", *flags)).count(" tries ") == tries


async def test_the_hosts_orders_are_traced_from_both_ends(store, room):
    async with Timed(store, {"ann": "vegas"}) as players:
        for _ in range(2):  # so that there is an earlier order of each kind to mistake it for
            await players.step(moves=0)
            await players.order(Power.PAUSE, table="vegas-1")
            await players.order(Power.RESUME, table="vegas-1")
            await players.order(Power.KICK, name="ann")
        await players.order(Power.BAN, name="ann")
        await players.order(Power.GIVE, name="newcomer", chips=5)
    ledger, traced = await room.lines("tail", "ledger", "--json"), []
    for number, entry in enumerate(ledger, 1):
        if "xid" in entry and entry["type"] != "reserved":
            trace = await room.json("trace", "--entry", number)
            assert (trace["cause"]["kind"], trace["cause"]["entry"]) == ("host", number)
            traced.append((trace["cause"]["op"], types(trace["events"])[-1:], types(trace["ledger"])))
            for event in trace["events"]:
                assert await room.json("trace", "--table", "vegas-1", "--seq", event["seq"]) == trace
    at_table = [("pause", ["paused"], ["paused"]), ("resume", ["resumed"], ["unpaused"])]
    at_table.append(("kick", ["left"], ["kicked", "left"]))
    assert traced == [*at_table * 2, ("ban", [], ["banned"]), ("give", [], ["opened", "given"])]
    assert "The host ordered: give newcomer 5." in await room.text("trace", "--entry", len(ledger) - 1)


async def test_a_top_up_is_traced_through_its_hold_to_the_rounds_end(store, room):
    async with Timed(store, {"ann": "cash", "bob": "cash"}) as players:
        await players.step(moves=0)
        (table,) = [state for state in players.tables if state.seats]
        for _ in range(2):
            while not table.turn:
                await players.wait(1)
            if table.round == 1:
                await players.send(loser := table.seats[table.turn.seat].name, "fold", turn=table.turn.seq)
        await players.bank.step([], players.now())
        buy = {"sitting": players.seat_of(loser).sitting, "id": 50, "terms": Terms.of(table.rules)}
        await players.order(Power.GIVE, name=loser, chips=100)
        await players.ask_bank(BuyRequest(client_id=loser, **buy))
        hold = await ledger_head(store)
        for held in (
            await room.json("trace", "--entry", hold),
            await room.json("trace", "--table", "cash-1"),
        ):
            assert (types(held["ledger"]), "held" in held["notes"][0]) == (["reserved"], True)
        await players.send(table.seats[table.turn.seat].name, "fold", turn=table.turn.seq)
        while table.round == 2:
            await players.wait(1)
        await players.bank.step([], players.now())
    trace = await room.json("trace", "--entry", hold)
    assert (trace["cause"]["op"], trace["cause"]["id"], types(trace["events"])) == ("buy", 50, ["topping_up"])
    assert types(trace["ledger"]) == ["reserved", "returned", "posted"]  # they won back what they had lost
    for listed in trace["ledger"]:
        assert await room.json("trace", "--entry", listed["entry"]) == trace


async def test_the_state_is_shown_at_any_event_or_when_a_rounds_results_are_in(store, room):
    async with Timed(store, {"ann": "holdem", "bob": "holdem"}) as players:
        await players.play(3, moves=1)
    table = "--table", "holdem-1"
    log = await room.lines("export", *table)
    turn = next(event for event in log if event["type"] == "turn")
    dealt = next(event for event in log if event["type"] == "dealt")
    state = await room.json("state", *table, "--seq", turn["seq"])
    assert (state["seq"], state["round"], state["turn"], state["pot"]) == (
        turn["seq"],
        1,
        turn["seat"],
        turn["pot"],
    )
    assert {s["name"]: s["hands"][0]["cards"] for s in state["seats"]} == {
        hand["name"]: hand["cards"] for hand in dealt["hands"]
    }
    assert "to move" in await room.text("state", *table, "--seq", turn["seq"])
    assert "??" in await room.text("state", *table, "--seq", turn["seq"], "--name", "ann")
    state = await room.json("state", *table, "--round", 2)
    assert {(s["seat"], s["name"], s["chips"], s["net"]) for s in state["seats"]} == {
        (e["seat"], e["name"], e["chips"], e["net"]) for e in log if (e["type"], e["round"]) == ("settled", 2)
    }
    assert (await room.json("state", *table))["seq"] == len(log)
    for arguments, kind, message in [
        (["state", *table, "--seq", 9999], FeltError, f"no event 9999; its newest is {len(log)}"),
        (["trace", *table, "--seq", 9999], FeltError, "no event 9999"),
        (["state", *table, "--round", 99], FeltError, "no round 99"),
        (["state", *table, "--seq", 1, "--round", 1], BadInputError, "not both"),
        (["trace", "--entry", 9999], FeltError, "no entry 9999"),
        (["trace", "--seq", 1], BadInputError, "needs --table"),
        (["export"], BadInputError, "Give --table"),
    ]:
        with pytest.raises(kind, match=message):
            await room.text(*arguments)


async def test_release_ones_room_is_traced(tmp_path, capsys):
    shutil.unpack_archive(FIXTURES / "format-1/folder.zip", tmp_path)
    async with folder_store(tmp_path, "embedded") as store:
        room = Reader(store, tmp_path / "archive", capsys)
        ledger = await room.lines("tail", "ledger", "--json")
        lasts = {(entry["type"], entry.get("table")): number for number, entry in enumerate(ledger, 1)}
        for (_, table), number in lasts.items():
            trace = await room.json("trace", "--entry", number)
            assert trace["cause"]["kind"] != "unknown"
            assert number in [listed["entry"] for listed in trace["ledger"]]
            if table:
                seq = ledger[number - 1]["seq"]
                assert (await room.json("state", "--table", table, "--seq", seq))["seq"] == seq

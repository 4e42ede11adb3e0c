"""The bank's snapshot, and the audit's finding of faults without holding the ledger."""

import json
from dataclasses import fields

import pytest

from felt.base.errors import Code, FeltError
from felt.messages import keys
from felt.messages.batch import Batch, Kind, StoreDamagedError
from felt.messages.kinds import Refusal
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.history import History
from felt_bank.audit import audit
from felt_bank.books import Books, Sitting
from felt_bank.ledger import LedgerEntry, Movement
from felt_bank.snapshot import SnapshotBank, as_fields, read_books, read_snapshot, rebuild_snapshot
from felt_cli.commands.backup import back_up
from felt_cli.room_record import RoomRecord
from felt_cli.settings import load
from support.histories import Regulars, whole_record


def plain(thing, link):
    return {field.name: getattr(thing, field.name) for field in fields(thing) if field.name != link}


async def store_snapshot(store, books, entry):
    batch = Batch({keys.LEDGER: entry - 1}, keys.BANK)
    batch.append(keys.LEDGER, Kind.LOG, "", b"")
    SnapshotBank(books, refill=True).flush(batch)
    for name, value in batch.hashes[keys.SNAPSHOT].items():
        await store.call("HSET", keys.SNAPSHOT, name, value)


async def test_a_snapshot_keeps_every_field_and_the_order_of_joins(store):
    books = Books()
    books.apply(LedgerEntry(type=Movement.OPENED, at=0, name="Zoë", postings={"mint": -5, "player:Zoë": 5}))
    account = books.account("Zoë")
    account.banned, account.joins = True, {"z": 1, "a": Refusal(code=Code.TABLE_FULL, message="Full.")}
    books.sittings[1] = Sitting(1, "z", account=account, holds={4, 9}, last_buy=3, over=True)
    books.sittings[2] = account.sitting = Sitting(2, "b", account=account, shard=3, holds={0})
    books.last_sitting, books.host_orders = 2, ["x", "y"]
    await store_snapshot(store, books, 7)
    entry, read = await read_snapshot(store)
    twin = read.account("zoë")
    assert (entry, plain(twin, "sitting"), list(twin.joins)) == (7, plain(account, "sitting"), ["z", "a"])
    assert [plain(s, "account") for s in read.sittings.values()] == [
        plain(s, "account") for s in books.sittings.values()
    ]
    assert twin.sitting is read.sittings[2]
    assert read.sittings[1].account is twin
    linked = {"accounts": None, "sittings": None}
    assert vars(read) | linked == vars(books) | linked


@pytest.fixture
async def ledger(store):
    async with Regulars(store, {"ann": "vegas", "cy": "duel", "di": "duel"}) as players:
        await players.play(40, moves=5)
    return [json.loads(data) for data in (await whole_record(store, None))[keys.LEDGER]]


@pytest.mark.parametrize(
    ("name", "value"), [("entry", "3"), ("books", "{}"), ("checksum", ""), ("format", "2")]
)
async def test_a_damaged_snapshot_stops_the_bank_and_is_named_by_the_audit(store, ledger, name, value):
    await store.call("HSET", keys.SNAPSHOT, name, value)
    with pytest.raises(StoreDamagedError, match="The bank's snapshot") as caught:
        await read_books(History(store))
    assert (await audit(History(store))).problems == [str(caught.value)]


@pytest.mark.parametrize("harm", [("HSET", keys.SNAPSHOT, "books", "{}"), ("DEL", keys.SNAPSHOT)])
async def test_a_lost_snapshot_is_rebuilt_from_the_archive_and_the_broker(store, ledger, tmp_path, harm):
    head, books = await read_books(History(store))
    await Archiver(store, tmp_path, keep=0).move()
    await store.call(*harm)
    with pytest.raises(StoreDamagedError, match="felt rebuild-books"):
        await read_books(History(store))
    await store.acquire(keys.BANK, "a bank")
    with pytest.raises(FeltError, match="A bank is at work"):
        await rebuild_snapshot(History(store, tmp_path), "the host")
    await store.release(keys.BANK, "a bank")
    await rebuild_snapshot(History(store, tmp_path), "the host")
    again = await read_books(History(store))
    assert (again.entry, as_fields(again.books)) == (head, as_fields(books))
    assert (await audit(History(store, tmp_path))).problems == []


async def test_a_backup_says_so_if_the_snapshot_in_it_is_damaged(store, ledger, tmp_path, capsys):
    room = RoomRecord(store, True, load(None, redis=store.url), History(store, tmp_path))
    await back_up(room, tmp_path / "room.zip")
    assert capsys.readouterr().err == ""
    await store.call("HSET", keys.SNAPSHOT, "books", "{}")
    await back_up(room, tmp_path / "room.zip")
    assert "felt rebuild-books" in capsys.readouterr().err


async def test_the_audit_holds_the_snapshot_against_the_ledger(store, ledger):
    head, books = await read_books(History(store))
    books.account("ann").key_hash = "another"
    await store_snapshot(store, books, head)
    assert (await audit(History(store))).problems == [
        f"The bank's snapshot is not what the ledger's first {head} entries give."
    ]


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (lambda entry: [], "vegas-1: event {seq} (settled) is not in the ledger."),
        (lambda entry: [entry, entry], "posts event {seq} of vegas-1 again"),
        (
            lambda entry: [entry | {"postings": {"house": -1, "seat:1": 1}}],
            "posts event {seq} (settled) wrongly.",
        ),
        (lambda entry: [entry | {"seq": entry["seq"] - 1}, entry], "which moved no chips."),
    ],
)
async def test_the_audit_names_the_one_wrong_entry(store, ledger, edit, problem):
    at = [n for n, entry in enumerate(ledger) if (entry["type"], entry["name"]) == ("settled", "ann")][5]
    forged = [*ledger[:at], *edit(ledger[at]), *ledger[at + 1 :]]
    await store.call("DEL", keys.LEDGER, keys.SNAPSHOT)
    for number, entry in enumerate(forged, 1):
        await store.call("XADD", keys.LEDGER, f"{number}-0", "data", json.dumps(entry))
    await store.call("HSET", keys.BANK.heads, keys.LEDGER, len(forged))
    (found,) = (await audit(History(store))).problems
    assert problem.format(**ledger[at]) in found

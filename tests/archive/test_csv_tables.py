import csv
import json
import re
from collections import Counter
from pathlib import Path

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from felt.base.errors import FeltError
from felt.engine.registry import installed
from felt.messages import keys
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.history import History
from felt_cli.csv_files import as_text
from felt_cli.csv_tables import COLUMNS
from support.histories import Regulars, in_process, whole_record
from support.needs import ROOT
from support.plug_ins import high_card
from support.restless import Restless

SEATS = {
    "=1+1": "vegas",
    "007": "vegas",
    "Zoë 李": "blind",
    'a,"b";@c': "blind",
    "TRUE": "holdem",
    "Ann": "holdem",
    "bob": "omaha",
    "cy": "omaha",
}
MANUAL = (ROOT / "docs/analysis.md").read_text()


def regulars(store):
    return Regulars(
        store, SEATS, {"vegas": {"decks": 1}, "blind": {"base": "duel", "blind": True}}, {"007": 1}
    )


def as_typed(cell):
    return re.sub(r"(^|;)'", r"\1", cell)


def net_by_name(rows):
    totals = Counter()
    for row in rows:
        totals[as_typed(row["name"])] += row["net"]
    return totals


@pytest.fixture
async def played(store, prepared, tmp_path):
    async def play():
        async with regulars(store) as players:
            await players.play(80, moves=20)

    await prepared(play)
    record = await whole_record(store, None)
    await Archiver(store, tmp_path / "archive", keep=0).move()
    assert await History(store).mark(keys.LEDGER)
    return {key: list(map(json.loads, entries)) for key, entries in record.items()}


@pytest.fixture
def export(store, tmp_path, capsys):
    async def export(*flags):
        places = ["--out", tmp_path / "tables", "--redis", store.url, "--archive", tmp_path / "archive"]
        await in_process(capsys, "export", "--format", "csv", *places, *flags)
        tables = {}
        for name in COLUMNS:
            with (tmp_path / f"tables/{name}.csv").open(encoding="utf-8-sig", newline="") as file:
                columns = file.readline().strip().split(",")
                tables[name] = list(csv.DictReader(file, columns, quoting=csv.QUOTE_NONNUMERIC))
        return tables

    return export


async def test_the_tables_of_an_archived_room_equal_its_ledger(played, export, store, tmp_path, capsys):
    tables, ledger = await export(), played.pop(keys.LEDGER)
    posted = {
        (entry["table"], entry["seq"]): (entry["name"], -entry["postings"]["house"])
        for entry in ledger
        if entry["type"] == "settled"
    }
    for name in ("results", "ledger"):
        rows = [row for row in tables[name] if row["net"]]
        assert {(row["table"], row["seq"]): (as_typed(row["name"]), row["net"]) for row in rows} == posted
    events = [event for log in played.values() for event in log]
    assert len(tables["results"]) == sum(event["type"] == "settled" for event in events) > len(posted)
    assert len(tables["ledger"]) == len(ledger)
    assert sum(row["moves"] for row in tables["rounds"]) == len(tables["moves"])
    assert sum(row["house"] for row in tables["rounds"]) == sum(row["house"] for row in tables["ledger"])
    sat = {(row["table"], row["round"], row["seat"]): row["name"] for row in tables["results"]}
    assert all(sat[row["table"], row["round"], row["seat"]] == row["name"] for row in tables["moves"])
    streets = {(row["game"], row["street"]) for row in tables["moves"]}
    assert streets >= {("blackjack", ""), ("holdem", "preflop"), ("holdem", "flop"), ("omaha", "preflop")}
    where = ["--redis", store.url, "--archive", tmp_path / "archive"]
    for account in json.loads(await in_process(capsys, "accounts", "--json", *where)):
        own = [row for row in tables["ledger"] if as_typed(row["name"]) == account["name"]]
        assert sum(row["balance"] for row in own) == account["balance"]


async def test_the_manuals_question_is_answered_and_its_columns_are_right(
    played, export, tmp_path, monkeypatch
):
    tables = await export()
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], page := {})
    assert {row[1]: row[3] for row in page["answer"].fetchall()} == dict(net_by_name(tables["ledger"]))
    assert {row[1] for row in page["answer"].fetchall()} == SEATS.keys()
    for name, columns in COLUMNS.items():
        assert ", ".join(f"`{column}`" for column in columns) in MANUAL
        assert duckdb.read_csv(f"tables/{name}.csv").types[0] == "TIMESTAMP"
        assert Path(f"tables/{name}.csv").read_bytes().startswith(b"\xef\xbb\xbf")


async def test_play_that_the_bank_has_yet_to_post_is_left_out(played, export, store):
    before = await export()
    async with regulars(store) as players:
        for dealer in players.dealers:
            await dealer.step(players.commands(dealer, 30), players.now())
        behind = await export()
        await players.bank.step([], players.now())
    after = await export()
    assert behind["ledger"] == before["ledger"] != after["ledger"]
    for tables in (behind, after):
        assert net_by_name(tables["results"]) == net_by_name(tables["ledger"])


async def test_a_table_or_a_name_has_just_its_rows_and_no_card_is_shown_that_was_hidden(played, export):
    whole = await export()
    table = await export("--table", "holdem-1")
    assert table == {
        name: [row for row in rows if row["table"] == "holdem-1"] for name, rows in whole.items()
    }
    own = await export("--name", "ZOË 李")
    assert own["ledger"] == [row for row in whole["ledger"] if row["name"] == "Zoë 李"]
    assert {row["name"] for row in own["moves"] + own["results"]} == {"Zoë 李"}

    def hits(tables):
        rows = [row for row in tables["moves"] if (row["game"], row["action"]) == ("duel", "hit")]
        return {json.loads(as_typed(row["details"]))["card"] for row in rows}

    assert hits(whole) == {"??"}
    assert hits(own) - {"??"} == hits(own) != set()
    with pytest.raises(FeltError, match="nobody"):
        await export("--name", "nobody")


async def test_an_outside_game_has_its_moves_and_results(store, export):
    with installed(high_card()):
        async with Restless(store, {"ann": "high-card", "bob": "high-card"}) as players:
            await players.play(8, moves=20)
        tables = await export()
    assert {row["action"] for row in tables["moves"]} == {"keep", "swap"}
    assert json.loads(tables["rounds"][0]["names"]) in (["ann", "bob"], ["bob", "ann"])
    assert net_by_name(tables["results"]) == net_by_name(tables["ledger"])


async def test_a_failed_export_changes_nothing_and_no_strangers_file_is_replaced(played, export, tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in (tmp_path / "tables").iterdir()}

    await export("--table", "holdem-1")
    before = contents()
    next((tmp_path / "archive").glob("*/vegas-1/*.gz")).write_bytes(b"damaged")
    with pytest.raises(FeltError, match="damaged"):
        await export()
    assert contents() == before
    (tmp_path / "tables/ledger.csv").write_text("my,own\n")
    with pytest.raises(FeltError, match=r"ledger\.csv exists"):
        await export("--table", "holdem-1")
    assert contents() == before | {"ledger.csv": b"my,own\n"}


def test_only_what_a_spreadsheet_would_change_gets_an_apostrophe():
    risky = "=1+1 +1 -x @a 007 1e5 1/2 TRUE false NA null May-5 SEPT2 $5 €5 (5) .5 #N/A 'x \uff1d1 \u0663"
    assert [as_text(name) for name in risky.split()] == [f"'{name}" for name in risky.split()]
    for name in ("ann", "bot-1", "May", "Mark2", "Nancy", "李", "🎲", "_x", "a=b", "O'Neil"):
        assert as_text(name) == name
    assert as_text("a;=1;b") == "a;'=1;b"


@given(st.text("';=a1 "))
def test_the_manuals_rule_gives_back_any_name(name):
    assert as_typed(as_text(name)) == name

"""Store a small room with every game and format, its backup and its logs, for every later version to open."""

import argparse
import asyncio
import json
import shutil
import tempfile
from pathlib import Path

from felt.base.limits import FORMAT
from felt.engine.menu import build_menu
from felt.engine.terms import Terms
from felt.messages.kinds import HostOrder, OwnTable, Power
from felt.protocol.own_tables import own_rules
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.history import PLACE
from felt.storage.embedded.journal import Journal
from felt.storage.tournaments import read_tournaments
from support.histories import Regulars, folder_store
from support.needs import ROOT
from support.rooms import felt

FIXTURES = ROOT / "tests" / "fixtures"
SECTIONS = {
    "vegas": {"decks": 1},
    "tournament": {"seats": 3, "stack": 60, "levels": [[5, 10], [20, 40, 5], [50, 100]], "level_hands": 2},
}
ENTRANTS = ("tam", "ted", "tia", "tom", "ty")  # two tables of them, and two prizes
SEATS = {
    "ann": "vegas",
    "Zoë": "vegas",
    "gus": "vegas",
    "eve": "european",
    **dict.fromkeys(("cal", "cat"), "classic"),
    "ivy": "instant21",
    **dict.fromkeys(("cy", "di"), "duel"),
    **dict.fromkeys(("bea", "bo"), "duel-blind"),
    **dict.fromkeys(("ed", "flo", "hal"), "holdem"),
    **dict.fromkeys(("fay", "fen"), "freezeout"),
    **dict.fromkeys(("kim", "kit", "kay"), "cash"),
    **dict.fromkeys(("oli", "ora", "oz"), "omaha"),
}


def regulars(store):
    return Regulars(store, SEATS, SECTIONS, shards={"gus": 1}, seeds=True)


async def finish_a_tournament(store):
    async with Regulars(store, {}, SECTIONS, seeds=True) as players:
        entries = [players.join(name, "tournament", players=len(ENTRANTS), follows=True) for name in ENTRANTS]
        await players.bank.step(entries, players.now())
        for _ in range(200):
            await players.step(moves=7)
            if (await read_tournaments(store))["tournament-1"].state == "finished":
                return
    raise AssertionError("The tournament has not ended.")


async def open_an_own_table(players):
    """Pat opens it, and Pip joins by its name, which is returned."""
    rule_set = own_rules(build_menu(SECTIONS).rules["cash"], {"small_blind": 1, "big_blind": 2, "seats": 4})
    terms = Terms.of(rule_set, own=True)
    opening = players.join("pat", "cash", terms=terms, own=OwnTable(rule_set=rule_set, private=True))
    await players.bank.step([opening], players.now())
    await players.step(moves=0)
    (table,) = (state.name for state in players.tables if state.opener == "pat")
    await players.bank.step([players.join("pip", "cash", terms=terms, table=table)], players.now())
    return table


async def play(store, data):
    """It stops with rounds in play, and with the bank one commit behind. Returns the player's own table."""
    async with regulars(store) as players:
        own_table = await open_an_own_table(players)
        for _ in range(5):
            await players.step(moves=7)
        orders = [(Power.GIVE, "ann", 250), (Power.BAN, "cal", 0), (Power.RESET_KEY, "ivy", 0)]
        messages = [HostOrder(xid=name, power=power, name=name, chips=n) for power, name, n in orders]
        await players.bank.step(messages, players.now())
        await players.bank.close()
        await players.bank.open(players.now())  # its first commit holds a snapshot
        for _ in range(2):
            await players.step(moves=4)
        await Archiver(store, data / "archive", keep=20).move()
    return own_table


async def fill(data):
    async with folder_store(data, "embedded") as store:
        await finish_a_tournament(store)
        return await play(store, data)


def forget_place(path):
    """The note of where the archive was would name a folder of the machine that made it."""
    old = Journal(path)
    writes = [write for write in old.recover() if write[1] != PLACE.encode()]
    old.close()
    path.unlink()
    new = Journal(path)
    assert not list(new.recover())
    for at in range(0, len(writes), 20):
        new.append(writes[at : at + 20])
    new.close()


def make(target, data):
    def look(*arguments):
        return felt(*arguments, "--data", data).stdout

    own_table = asyncio.run(fill(data))
    (target / "logs").mkdir(parents=True)
    firsts = (f"{rules}-1" for rules in dict.fromkeys(SEATS.values()))
    for table in (*firsts, "vegas-100001", "tournament-1", "tournament-1.2", own_table):
        (target / "logs" / f"{table}.jsonl").write_text(look("export", "--table", table), "utf-8")
    for name, *flags in (("seat.jsonl", "--seat", 0, "--round", 2), ("phhs", "--format", "phh")):
        text = look("export", "--table", "holdem-1", *flags)
        (target / "logs" / f"holdem-1.{name}").write_text(text, "utf-8")
    commands = ("audit", "accounts", "tournaments")
    expected = {command: json.loads(look(command, "--json")) for command in commands}
    logs = sorted((target / "logs").iterdir())
    told = map(json.loads, felt("replay", *logs, "--json").stdout.splitlines())
    expected["rounds"] = {Path(line["file"]).name: line["rounds"] for line in told}
    (target / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n", "utf-8")
    look("backup", target / "backup.zip")
    forget_place(data / "journal")
    shutil.make_archive(target / "folder", "zip", data)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default=f"format-{FORMAT}", help="a folder in tests/fixtures")
    parser.add_argument("--replace", action="store_true", help="only for a format that was never released")
    options = parser.parse_args()
    target = FIXTURES / Path(options.name).name
    if target.exists() and not options.replace:
        parser.error(f"{target} exists, and later versions must go on opening it; give another name")
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder, "made"), Path(folder, "data"))
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(Path(folder, "made"), target)


if __name__ == "__main__":
    main()

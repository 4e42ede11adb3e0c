"""Store a small room with every game, its backup and its exported logs, for every later version to open."""

import argparse
import asyncio
import json
import shutil
import tempfile
from pathlib import Path

from felt.base.limits import FORMAT
from felt.messages.kinds import HostOrder, Power
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.history import PLACE
from felt.storage.embedded.journal import Journal
from support.histories import Regulars, folder_store
from support.needs import ROOT
from support.rooms import felt

FIXTURES = ROOT / "tests" / "fixtures"
SECTIONS = {"vegas": {"decks": 1}}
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


async def play(data):
    """It stops with rounds in play, and with the bank one commit behind."""
    async with folder_store(data, "embedded") as store, regulars(store) as players:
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

    asyncio.run(play(data))
    (target / "logs").mkdir(parents=True)
    for table in (*(f"{rules}-1" for rules in dict.fromkeys(SEATS.values())), "vegas-100001"):
        (target / "logs" / f"{table}.jsonl").write_text(look("export", "--table", table), "utf-8")
    for name, *flags in (("seat.jsonl", "--seat", 0, "--round", 2), ("phhs", "--format", "phh")):
        text = look("export", "--table", "holdem-1", *flags)
        (target / "logs" / f"holdem-1.{name}").write_text(text, "utf-8")
    expected = {command: json.loads(look(command, "--json")) for command in ("audit", "accounts")}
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

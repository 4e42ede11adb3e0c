"""Kill and freeze a room's processes at random under load, and hold what players saw against the log."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from support.rooms import Up, running

PARTS = ("dealer", "bank", "edge", "broker")
TESTS, CROWD = Path(__file__).parents[1], ("-m", "support.crowd")
RUN_SECONDS = 15
SETTINGS = "[rules.vegas]\nseats = 3\n"


def strike(room, chance, blows):
    victim = chance.choice(PARTS)
    if chance.random() < 0.1:
        pid = room.pids[victim]
        os.kill(pid, signal.SIGSTOP)
        time.sleep(chance.uniform(0.5, 6))  # the length of the fault itself, to either side of the lease
        os.kill(pid, signal.SIGCONT)
        blows["freezes"] += 1
    else:
        room.kill(victim)
        blows["kills"] += 1
        blows[victim] += 1
    time.sleep(chance.choice([0, 0.5, 1.5, 2.5]))


def rampage(folder, kills, seed, broker="redis", players=CROWD):
    """`players` is the program that plays, as Python's arguments."""
    chance, blows, nets, runs = Random(seed), Counter(), {}, 0
    with Up(folder, broker, settings=SETTINGS) as room:
        while blows["kills"] < kills:
            runs += 1
            flags = ["--port", room.port, "--players", 6, "--seconds", RUN_SECONDS, "--loss", 0.05]
            flags += ["--timeout", 600, "--seed", runs, "--prefix", f"run{runs}-"]
            flags += ["--record", Path(folder, f"seen{runs}.jsonl")]
            with running([sys.executable, *players, *flags], stdout=subprocess.PIPE, cwd=TESTS) as load:
                while load.poll() is None and blows["kills"] < kills:
                    strike(room, chance, blows)
                assert load.wait() == 0, "a player met a fault"
                nets |= json.loads(load.stdout.read())["net"]
        accounts, refills = room.accounts(), Counter()
        for line in room.look("tail", "ledger", "--type", "refilled", "--json").splitlines():
            refills[json.loads(line)["name"]] -= json.loads(line)["postings"]["mint"]
        assert accounts == {name: (1000 + net + refills[name], 0) for name, net in nets.items()}
        return {**blows, "rounds": room.audit()["rounds"], "events seen": check_seen(room, Path(folder))}


def check_seen(room, folder):
    logs, count = {}, 0
    for path in folder.glob("seen*.jsonl"):
        for seen in map(json.loads, path.read_text().splitlines()):
            if (table := seen.pop("table")) not in logs:
                logs[table] = room.look("export", "--table", table, "--public").splitlines()
            stored = json.loads(logs[table][seen["seq"] - 1])
            assert seen == {field: value for field, value in stored.items() if field not in ("start", "end")}
            count += 1
    assert count
    return count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--broker", choices=["redis", "embedded"], default="redis")
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(rampage(scratch, **vars(parser.parse_args()))))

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
from contextlib import suppress
from itertools import chain
from pathlib import Path
from random import Random

from redis import RedisError

from felt.engine.menu import rules_of_table
from felt.messages import keys
from simulation.games import as_shown
from support.rooms import Up, running

PARTS = ("dealer", "bank", "edge", "broker")
TESTS, CROWD = Path(__file__).parents[1], ("-m", "support.crowd")
RUN_SECONDS = 15
PATIENCE_SECONDS = 2.5
SETTINGS = """
[rules]
vegas = { seats = 3 }
cash = { pause_seconds = 0.1 }
omaha = { pause_seconds = 0.1 }
freezeout = { pause_seconds = 0.1, min_buy_in = 200, max_buy_in = 200, blind_step = 20 }

[rules.tournament]
seats = 3
players = 4
stack = 300
levels = [[10, 20], [25, 50], [50, 100], [150, 300]]
level_hands = 2
late_entry_level = 0
pause_seconds = 0.1
"""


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


def let_play_go_on(room, chance, load):
    """Most blows fall on a room that is at play again, as the bank's commits show. The rest fall sooner."""
    if chance.random() < 0.25:
        time.sleep(chance.uniform(0, 0.5))
        return
    deadline, counts = time.monotonic() + PATIENCE_SECONDS, set()
    with room.redis() as broker:
        while len(counts) < 4 and load.poll() is None and time.monotonic() < deadline:
            with suppress(RedisError):
                counts.add(broker.hget(keys.BANK.state, "commit"))
            time.sleep(0.02)


def rampage(folder, kills, seed, broker="redis", players=CROWD):
    """`players` is the program that plays, as Python's arguments."""
    chance, blows, nets, runs = Random(seed), Counter(), {}, 0
    began = time.monotonic()
    with Up(folder, broker, settings=SETTINGS) as room:
        while blows["kills"] < kills:
            runs += 1
            flags = ["--port", room.port, "--players", 6, "--seconds", RUN_SECONDS, "--loss", 0.05]
            flags += ["--timeout", 600, "--seed", runs, "--prefix", f"run{runs}-"]
            flags += ["--record", Path(folder, f"seen{runs}.jsonl")]
            with running([sys.executable, *players, *flags], stdout=subprocess.PIPE, cwd=TESTS) as load:
                while load.poll() is None and blows["kills"] < kills:
                    let_play_go_on(room, chance, load)
                    strike(room, chance, blows)
                assert load.wait() == 0, "a player met a fault"
                nets |= json.loads(load.stdout.read())["net"]
            print(f"{blows['kills']} kills, in {time.monotonic() - began:.0f} s", file=sys.stderr)
        logs = {}
        seen = check_seen(room, Path(folder), logs)
        check_balances(room, logs, nets)
        return {**blows, "rounds": room.audit()["rounds"], "events seen": seen, "dealt": count_deals(logs)}


def check_seen(room, folder, logs):
    """Each event is in the log, and its viewer saw just what they may of it. It fills `logs`."""
    count = 0
    for path in folder.glob("seen*.jsonl"):
        for seen in map(json.loads, path.read_text().splitlines()):
            table, viewer = seen.pop("table"), seen.pop("viewer", None)
            if table not in logs:
                logs[table] = room.log_of(table)
                del logs[table][-1]["end"]
            assert seen == as_shown(seen, viewer, logs[table]), (table, viewer, seen)
            count += 1
    assert count
    return count


def check_balances(room, logs, nets):
    """Against the logs, and against the count of each player who saw their whole stay."""
    accounts, won, refills = room.accounts(), Counter(), Counter()
    for event in chain(*logs.values()):
        if event["type"] == "settled" and "tournament" not in event:
            won[event["name"]] += event["net"]
        elif event["type"] in ("paid", "joined"):
            won[event["name"]] += event.get("amount", 0) - event.get("entry", 0)
    for line in room.look("tail", "ledger", "--type", "refilled", "--json").splitlines():
        refills[json.loads(line)["name"]] -= json.loads(line)["postings"]["mint"]
    due = {name: (1000 + won[name] + refills[name], 0) for name in nets}
    assert accounts == due, sorted(accounts.items() ^ due.items())
    wrong = {name: (net, won[name]) for name, net in nets.items() if net not in (None, won[name])}
    assert not wrong, wrong


def count_deals(logs):
    dealt = Counter()
    for table, log in logs.items():
        kind = "own tables" if keys.is_own_table(table) else rules_of_table(table)
        dealt[kind] += sum(event["type"] == "dealt" for event in log)
    return dealt


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--broker", choices=["redis", "embedded"], default="redis")
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(rampage(scratch, **vars(parser.parse_args()))))

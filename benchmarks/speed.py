"""Felt against release one and its two baselines, in turn, several times: medians, spread and ratios.

    PYTHONPATH=tests python benchmarks/speed.py [--runs N] [--only CASE ...]

Linux only. It needs redis-server, and Node with npm, which installs the peer into your cache folder once.
"""

import argparse
import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import redis
from platformdirs import user_cache_path
from release_one import release_one_environment
from room import FELT, cpu_seconds, pids_of, room

from felt.base.records import encode
from felt.cards.provable import ProvableShoe
from felt.engine.commands import Move, Ready, Sit
from felt.engine.registry import presets
from felt.engine.table import Table, first_round
from felt.messages import keys
from felt.storage.store import cursor_field
from support.ports import reserved_port

HERE = Path(__file__).parent
PEER_PACKAGES = ["boardgame.io@0.50.2", "socket.io-client@4"]
SECONDS = 5

Figures = dict[str, float]


def felt(
    rules: str = "solo",
    players: int = 200,
    *flags: str,
    broker: str = "redis",
    seconds: float = SECONDS,
    release_one: bool = False,
) -> Figures:
    env = release_one_environment() if release_one else None
    with room(broker, "--bots", "0", "--web-port", "0", env=env) as (data, port, _):
        command = [sys.executable, HERE / "load.py", "--port", port, "--rules", rules, *flags]
        command += ["--players", str(players), "--seconds", str(seconds)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
            assert load.stdout and load.stdout.readline() == "timing\n"
            pids = pids_of(data) | {"load": load.pid}
            before = {name: cpu_seconds(pid) for name, pid in pids.items()}
            figures: Figures = json.loads(load.stdout.readline())
            used = {name: cpu_seconds(pid) - before[name] for name, pid in pids.items()}
            figures["bank_lag_ms"] = _bank_lag_ms(data)
        del pids["load"]
        for name in ("edge", "dealer", "bank", "broker", "load"):
            figures[f"{name}_us"] = 1e6 * used[name] / (figures["moves_per_s"] * seconds)
        figures["room_us"] = 1e6 * sum(used[name] for name in pids) / (figures["moves_per_s"] * seconds)
        figures["room_mb"] = sum(map(_megabytes, pids.values()))
        audit = json.loads(subprocess.check_output([*FELT, "audit", "--json", "--data", data], env=env))
        assert audit["ok"], audit
        figures["bytes_a_round"] = _stored_bytes(data) / max(1, audit["rounds"])
    return figures


def _reader(data: Path) -> redis.Redis:
    note = json.loads((data / "room.json").read_text())
    return redis.Redis("127.0.0.1", note["port"], password=note["password"], protocol=2)


def _bank_lag_ms(data: Path) -> float:
    """How much older than the feed's newest entry the last one is that the bank has read."""
    with _reader(data) as broker:
        read_to = broker.hget(keys.BANK.state, cursor_field(keys.FEED))
        ((newest, _),) = broker.xrevrange(keys.FEED, count=1)
    return int(newest.partition(b"-")[0]) - int(read_to.partition(b"-")[0])


def _stored_bytes(data: Path) -> float:
    """The JSON of the streams that are kept for ever, going by the newest entries of each."""
    with _reader(data) as broker:
        heads = broker.hgetall(keys.DEALER.heads) | broker.hgetall(keys.BANK.heads)
        kept = [key for key in heads if b":table:" in key or key == keys.LEDGER.encode()]
        pages = {key: broker.xrevrange(key, count=500) for key in kept}
    return sum(int(heads[k]) * statistics.mean(len(f[b"data"]) for _, f in page) for k, page in pages.items())


def _megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def relay(players: int) -> Figures:
    command = [sys.executable, HERE / "baselines/relay.py", str(players), str(SECONDS)]
    return json.loads(subprocess.check_output(command))


def peer(players: int) -> Figures:
    folder = user_cache_path("felt-benchmarks", ensure_exists=True)
    if not (folder / "node_modules/boardgame.io").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, *PEER_PACKAGES], check=True)
    node = ["node", shutil.copy(HERE / "baselines/boardgame-peer.js", folder)]
    port = reserved_port()
    environment = os.environ | {"NODE_ENV": "production"}
    with subprocess.Popen([*node, "serve", str(port)], env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _listens(port):
                time.sleep(0.1)
            command = [*node, "load", str(port), str(players), str(SECONDS)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
                assert load.stdout and load.stdout.readline() == "timing\n"
                before = cpu_seconds(server.pid)
                figures: Figures = json.loads(load.stdout.readline())
                used = cpu_seconds(server.pid) - before
            return figures | {"room_us": 1e6 * used / (figures["moves_per_s"] * SECONDS)}
        finally:
            server.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def replay() -> Figures:
    """The whole command, its start included, on the log of one table of three."""
    opened = first_round("vegas-1", "vegas", presets()["vegas"], at=1)
    table = Table(opened, ProvableShoe(Random(1)))
    state, events = table.state, [opened, *table.begin()]
    for seat in range(3):
        events += table.handle(Sit(f"p{seat}", seat + 1, 10**6), 1)
    while len(events) < 500_000 or state.play:
        if turn := state.turn:
            action = "decline" if "decline" in turn.actions else "hit" if turn.total < 17 else "stand"
            events += table.handle(Move(turn.seat, state.seq, turn.seq, action), 1)
        else:
            events += table.handle(Ready(len(state.ready()), state.seq, state.round, 10), 1)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "log.jsonl")).write_bytes(
            b"\n".join(map(encode, events))[:-1] + b',"end":true}'
        )
        began = time.perf_counter()
        subprocess.run([*FELT, "replay", "--json", path], check=True, stdout=subprocess.DEVNULL)
        return {"events_per_s": len(events) / (time.perf_counter() - began)}


CASES: dict[str, Callable[[], Figures]] = {
    "felt": felt,
    "release-one": partial(felt, release_one=True),
    "peer": partial(peer, 200),
    "relay": partial(relay, 200),
    "felt-one": partial(felt, "solo", 1),
    "relay-one": partial(relay, 1),
    "seven-seats": partial(felt, "vegas", 203),
    "holdem": partial(felt, "six", 198),
    "holdem-release-one": partial(felt, "six", 198, release_one=True),
    "dtls": partial(felt, "solo", 200, "--dtls"),
    "embedded": partial(felt, broker="embedded"),
    "embedded-release-one": partial(felt, broker="embedded", release_one=True),
    "1000-seated": partial(felt, "solo", 1000, "--every", "5", seconds=20),
    "10000-seated": partial(felt, "solo", 10_000, "--every", "5", seconds=20),
    "replay": replay,
}
RATIOS = [
    ("felt", "release-one", "moves_per_s"),
    ("holdem", "holdem-release-one", "moves_per_s"),
    ("embedded", "embedded-release-one", "moves_per_s"),
    ("felt", "peer", "moves_per_s"),
    ("felt", "peer", "p99_ms"),
    ("felt", "peer", "room_us"),
    ("felt", "relay", "moves_per_s"),
    ("felt-one", "relay-one", "p50_ms"),
    ("10000-seated", "1000-seated", "room_us"),
]


def _summary(values: list[float]) -> str:
    return f"{statistics.median(values):10,.2f}  ({min(values):,.2f} to {max(values):,.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES), metavar="CASE")
    options = parser.parse_args()
    runs = [{case: CASES[case]() for case in options.only} for _ in range(options.runs)]
    for case in options.only:
        for figure in runs[0][case]:
            print(f"{case:20} {figure:14} {_summary([run[case][figure] for run in runs])}")
    for ours, theirs, figure in RATIOS:
        if {ours, theirs} <= set(options.only):
            ratios = [run[ours][figure] / run[theirs][figure] for run in runs]
            print(f"{f'{ours} / {theirs}, {figure}':46} {_summary(ratios)}")


if __name__ == "__main__":
    main()

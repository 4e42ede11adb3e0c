"""Measure a room: how soon it is ready, what it costs while idle, and how many moves a second it takes.

    python benchmarks/room.py [--probe PATH] [--runs N]

Linux only, since it reads CPU time from /proc. The probe is a load generator that speaks the protocol;
without one, throughput is left out.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FELT = [sys.executable, "-m", "felt_cli"]
IDLE_SECONDS = 20


@contextmanager
def room(broker: str, *flags: str) -> Iterator[tuple[Path, str, float]]:
    """A room on an empty folder: the folder, the port, and the seconds until it was ready."""
    with tempfile.TemporaryDirectory() as folder:
        data, config = Path(folder, "data"), Path(folder, "felt.toml")
        config.write_text("[rules.solo]\nseats = 1\n")
        settings = [
            "--data",
            data,
            "--config",
            config,
            "--broker",
            broker,
            "--bind",
            "127.0.0.1",
            "--port",
            "0",
        ]
        began = time.monotonic()
        with subprocess.Popen([*FELT, "up", *settings, *flags], stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                port = process.stdout.readline().split()[-1].rstrip(".")
                yield data, port, time.monotonic() - began
            finally:
                process.terminate()


def cpu_seconds(data: Path) -> float:
    pids = json.loads((data / "running.json").read_text()).values()
    fields = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(stat[11]) + int(stat[12]) for stat in fields) / os.sysconf("SC_CLK_TCK")


def start_and_idle(broker: str) -> dict[str, float]:
    """With the web page, and the default two house bots, who play on."""
    with room(broker) as (data, _, ready):
        time.sleep(3)
        before = cpu_seconds(data)
        time.sleep(IDLE_SECONDS)
        return {"ready_s": ready, "idle_cpu_pct": 100 * (cpu_seconds(data) - before) / IDLE_SECONDS}


def load(broker: str, probe: str) -> dict[str, float]:
    with room(broker, "--bots", "0") as (data, port, _):
        flags = ["--port", port, "--players", "200", "--seconds", "8", "--rules", "solo"]
        summary = json.loads(subprocess.check_output([sys.executable, probe, *flags]))
        subprocess.run([*FELT, "audit", "--data", data], check=True, stdout=subprocess.DEVNULL)
        return {name: summary[name] for name in ("moves_per_s", "p99_ms")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probe")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for broker in ("redis", "embedded"):
        runs = [
            start_and_idle(broker) | (load(broker, options.probe) if options.probe else {})
            for _ in range(options.runs)
        ]
        for name in runs[0]:
            values = [run[name] for run in runs]
            spread = f"{min(values):.2f} to {max(values):.2f}"
            print(f"{broker:9} {name:13} {statistics.median(values):8.2f}  ({spread})")


if __name__ == "__main__":
    main()

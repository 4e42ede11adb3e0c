"""Measure a room: how soon it is ready, and what it costs while idle.

    python benchmarks/room.py [--runs N]

Linux only, since it reads CPU time from /proc.
"""

import argparse
import json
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
# Players come from other addresses of loopback, so the limits count them.
SETTINGS = """
trusted = "127.0.0.1"

[rules.solo]
seats = 1

[rules.six]
base = "holdem"
seats = 6
"""


@contextmanager
def room(broker: str, *flags: str, env: dict[str, str] | None = None) -> Iterator[tuple[Path, str, float]]:
    """A room on an empty folder: the folder, the port, and the seconds until it was ready."""
    with tempfile.TemporaryDirectory() as folder:
        data, config = Path(folder, "data"), Path(folder, "felt.toml")
        config.write_text(SETTINGS)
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
        command = [*FELT, "up", *settings, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
            try:
                assert process.stdout
                port = process.stdout.readline().split()[-1].rstrip(".")
                yield data, port, time.monotonic() - began
            finally:
                process.terminate()


def pids_of(data: Path) -> dict[str, int]:
    return json.loads((data / "running.json").read_text())


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def start_and_idle(broker: str) -> dict[str, float]:
    """With the web page, and the default two house bots, who play on."""
    with room(broker) as (data, _, ready):
        time.sleep(10)
        pids = pids_of(data).values()
        before = sum(map(cpu_seconds, pids))
        time.sleep(IDLE_SECONDS)
        return {"ready_s": ready, "idle_cpu_pct": 100 * (sum(map(cpu_seconds, pids)) - before) / IDLE_SECONDS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for broker in ("redis", "embedded"):
        runs = [start_and_idle(broker) for _ in range(options.runs)]
        for name in runs[0]:
            values = [run[name] for run in runs]
            spread = f"{min(values):.2f} to {max(values):.2f}"
            print(f"{broker:9} {name:13} {statistics.median(values):8.2f}  ({spread})")


if __name__ == "__main__":
    main()

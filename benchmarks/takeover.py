"""Measure how long after a service is killed, frozen or stopped its standby is at work. Needs redis-server.

PYTHONPATH=tests python benchmarks/takeover.py
"""

import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack

from support.ports import reserved_port

RUNS = 5


def takeover_seconds(url: str, service: str, number: signal.Signals) -> float:
    with ExitStack() as stack:

        def start() -> subprocess.Popen[str]:
            command = [sys.executable, "-m", "felt_cli", "serve", service, "--redis", url]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            return process

        def wait_for(process: subprocess.Popen[str], words: str) -> None:
            assert any(words in line for line in process.stderr or ())

        wait_for(first := start(), "serving")
        wait_for(standby := start(), "standing by")
        began = time.monotonic()
        first.send_signal(number)
        wait_for(standby, "serving")
        seconds = time.monotonic() - began
        standby.terminate()
        standby.wait()
        return seconds


def main() -> None:
    port = str(reserved_port())
    with tempfile.TemporaryDirectory() as folder:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--appendonly", "yes"]
        with subprocess.Popen(
            [*command, "--appendfsync", "always"], cwd=folder, stdout=subprocess.DEVNULL
        ) as redis:
            try:
                for service in ("dealer", "bank"):
                    for number in (signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM):
                        runs = [
                            takeover_seconds(f"redis://127.0.0.1:{port}", service, number)
                            for _ in range(RUNS)
                        ]
                        figures = f"median {statistics.median(runs):.2f} s, worst {max(runs):.2f} s"
                        print(f"{service:7} {number.name:8} {figures}")
            finally:
                redis.terminate()


if __name__ == "__main__":
    main()

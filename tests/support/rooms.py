"""Real rooms, as real processes on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import redis

from support import forking
from support.needs import program
from support.ports import reserved_port

FELT = [sys.executable, "-m", "felt_cli"]

# `stacked` deals a new deck's order, so a lone player always holds As 3s against 2s, with 4s in the hole.
SETTINGS = """
[rules.solo]
seats = 1

[rules.stacked]
seats = 1
shuffle = "none"
penetration = 0
"""


def until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.02)
    return result


def finished(command, input="", **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with running(command, **pipes, **options) as process:
        printed = process.communicate(input, timeout=120)
    return subprocess.CompletedProcess(command, process.returncode, *printed)


def felt(*arguments, status=0, env=None, **options):
    done = finished([*FELT, *arguments], env=os.environ | (env or {}), **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout[-2000:] + done.stderr
    return done


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


@contextmanager
def running(command, **options):
    options.setdefault("stdin", subprocess.DEVNULL)
    with forking.start([str(part) for part in command], encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.send_signal(signal.SIGCONT)
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                raise


class Up:
    """`felt up`, on a folder and a port that outlive it."""

    def __init__(self, folder, broker, *flags, settings=SETTINGS, env=None):
        if broker == "redis":
            program("redis-server")
        self.data, self.config, self.log = (Path(folder, name) for name in ("data", "room.toml", "room.log"))
        self.config.write_text(settings)
        self.flags = ["--broker", broker, "--bind", "127.0.0.1", "--bots", "0", "--web-port", "0", *flags]
        self.port, self.env = reserved_port(), env

    def __enter__(self):
        command = [
            *FELT,
            "up",
            "--data",
            self.data,
            "--config",
            self.config,
            "--port",
            self.port,
            *self.flags,
        ]
        with self.log.open("a") as log:
            self._running = running(command, stdout=subprocess.PIPE, stderr=log, env=self.env)
            self.process = self._running.__enter__()
        assert f"ready on UDP port {self.port}" in self.process.stdout.readline(), self.log.read_text()
        return self

    def __exit__(self, *exception):
        self._running.__exit__(None, None, None)
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    @property
    def address(self):
        return ["--host", "127.0.0.1", "--port", self.port]

    @property
    def pids(self):
        return json.loads((self.data / "running.json").read_text())

    def kill(self, name):
        pid = self.pids[name]
        os.kill(pid, signal.SIGKILL)
        until(lambda: self.pids[name] != pid)

    def redis(self):
        note = json.loads((self.data / "room.json").read_text())
        return redis.Redis(port=note["port"], host="127.0.0.1", password=note["password"], protocol=2)

    def look(self, *arguments, **options):
        return felt(*arguments, "--data", self.data, **options).stdout

    def log_of(self, table):
        return [json.loads(line) for line in self.look("export", "--table", table).splitlines()]

    def audit(self):
        """The audit, once the bank has caught up. It must be clean."""
        return until(lambda: (audit := json.loads(self.look("audit", "--json")))["behind"] == 0 and audit)

    def accounts(self):
        self.audit()
        return {a["name"]: (a["balance"], a["at_table"]) for a in json.loads(self.look("accounts", "--json"))}


@contextmanager
def redis_server(folder, *flags, port=None):
    port = port or reserved_port()
    durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
    command = [
        program("redis-server"),
        "--bind",
        "127.0.0.1",
        "--port",
        port,
        "--dir",
        folder,
        *durable,
        *flags,
    ]
    with running(command, stdout=subprocess.DEVNULL) as process:
        process.url = f"redis://127.0.0.1:{port}"
        until(lambda: answers(process.url))
        yield process


def answers(url):
    try:
        with redis.Redis.from_url(url) as client:
            return client.ping()
    except redis.RedisError:
        return False

"""The services of Compose files, run as plain processes, since no test can count on a Docker engine."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from support import forking
from support.needs import ROOT, program
from support.ports import reserved_port
from support.rooms import FELT, finished, running, until


def config(*files):
    flags = [part for file in files for part in ("-f", file)]
    command = [program("docker-compose"), *flags, "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT))["services"]


def _forkable(command):
    return [*FELT, *command[1:]] if forking.server and command[0] == "felt" else command


class Composed(ExitStack):
    """Host names become loopback, ports reserved ones, and a volume a folder for those that mount it."""

    def __init__(self, folder, *files):
        super().__init__()
        program("redis-server")
        self.folder, self.services, self.processes = folder, config(*files), {}
        self.tcp = {name: reserved_port() for name in self.services}
        self.udp = {name: reserved_port() for name in self.services if name.startswith("edge")}
        for name in self.services:
            for volume in self.services[name]["volumes"]:
                source, target = folder / "volumes" / volume["source"], folder / name / volume["target"][1:]
                for path in (source, target.parent):
                    path.mkdir(parents=True, exist_ok=True)
                target.symlink_to(source)

    def local(self, name, text):
        text = re.sub(r"(redis[-\d]*):6379", lambda found: f"127.0.0.1:{self.tcp[found[1]]}", text)
        text = re.sub(
            r"/(secrets|archive|keys|certificate)\b(?!\.)",
            lambda found: f"{self.folder / name}{found[0]}",
            text,
        )
        return text.replace("$$", "$")

    def environment(self, name):
        given = {
            key: self.local(name, text) for key, text in self.services[name].get("environment", {}).items()
        }
        swaps = {"edge": "127.0.0.1", "9212": str(self.tcp[name]), "127.0.0.0/8 web": "127.0.0.0/8 localhost"}
        here = {
            "FELT_PORT": str(self.udp.get(name, self.udp["edge"])),
            "FELT_BIND": "127.0.0.1",
            "FELT_WEB_PORT": str(self.tcp["web"]),
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        }
        return os.environ | here | {key: swaps.get(text, text) for key, text in given.items()}

    def start(self, *names):
        for name in names:
            home, command = (
                self.folder / name,
                [self.local(name, word) for word in self.services[name]["command"]],
            )
            if command[0] == "redis-server":
                command += [
                    "--bind",
                    "127.0.0.1",
                    "--port",
                    self.tcp[name],
                    "--cluster-port",
                    reserved_port(),
                ]
            with (home / "log").open("a") as log:
                process = running(
                    _forkable(command), env=self.environment(name), cwd=home, stdout=log, stderr=log
                )
                self.processes[name] = self.enter_context(process)
            if self.services[name]["restart"] == "no":
                assert self.processes[name].wait(60) == 0, self.log(name)

    def run(self, name, *words):
        """As `docker compose run` would."""
        command = [self.local(name, word) for word in words]
        return finished(_forkable(command), env=self.environment(name))

    def is_healthy(self, name):
        kind, *words = self.services[name]["healthcheck"]["test"]
        return self.run(name, *(["sh", "-c"] if kind == "CMD-SHELL" else []), *words).returncode == 0

    def wait_for(self, *names):
        for name in names:
            until(lambda name=name: self.is_healthy(name))

    def log(self, name):
        return (self.folder / name / "log").read_text()

    def audit(self):
        """Once the bank has caught up. It must be clean."""

        def caught_up():
            done = self.run("admin", "felt", "audit", "--json")
            assert done.returncode == 0, done.stdout + done.stderr
            return (audit := json.loads(done.stdout))["behind"] == 0 and audit

        return until(caught_up)

"""No Docker engine is needed: Compose checks the files, and their commands run as plain processes."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import yaml

from support.needs import ROOT, program
from support.rooms import felt, free_port, running, until
from support.wire import Wire


def config(*files):
    flags = [part for file in files for part in ("-f", file)]
    command = [program("docker-compose"), *flags, "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT))["services"]


def test_compose_accepts_the_files_and_every_service_is_looked_after():
    services = config("compose.yaml")
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert service["restart"] == "unless-stopped"
        assert service["user"] not in ("root", "0")
    assert [port["host_ip"] for port in services["redis"]["ports"]] == ["127.0.0.1"]
    assert [(port["published"], port["protocol"]) for port in services["edge"]["ports"]] == [("2121", "udp")]
    edge = config("compose.yaml", "compose.lan.yaml")["edge"]
    assert (edge["network_mode"], edge.get("ports")) == ("host", None)


def test_the_commands_and_environment_of_compose_serve_a_round(tmp_path):
    program("redis-server")
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    tcp, udp = free_port(), free_port(socket.SOCK_DGRAM)
    here = {
        "FELT_PORT": str(udp),
        "FELT_BIND": "127.0.0.1",
        "FELT_WEB_PORT": str(free_port()),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }

    def local(text):
        """Host names become loopback, ports become free ones, and the volume a folder."""
        text = re.sub(r"^(redis|edge)$|(?<=//)redis", "127.0.0.1", text)
        return text.replace("6379", str(tcp)).replace("/keys", str(tmp_path / "keys"))

    def is_healthy(service, env):
        _, *check = service["healthcheck"]["test"]
        check = check if check[0] == "felt" else map(local, check)
        return subprocess.run([*check], env=env, capture_output=True).returncode == 0

    with ExitStack() as stack:
        for name, service in services.items():
            env = (
                os.environ
                | here
                | {key: local(value) for key, value in service.get("environment", {}).items()}
            )
            assert name.startswith("bot") or not is_healthy(service, env)
            flags = ["--port", tcp, "--bind", "127.0.0.1"] if name == "redis" else []
            stack.enter_context(running([*service["command"], *flags], env=env, cwd=tmp_path))
            until(lambda service=service, env=env: is_healthy(service, env))
        until(lambda: Wire(udp).discover()["tables"][0].get("bots") == 2)
        said = felt(
            "play",
            "--demo",
            "--pace",
            0,
            "--rounds",
            1,
            "--name",
            "ann",
            "--host",
            "127.0.0.1",
            "--port",
            udp,
        )
        assert "(bot)" in said.stdout
        assert (
            json.loads(felt("audit", "--json", "--redis", local("redis://redis:6379")).stdout)["rounds"] >= 1
        )

"""Broadcast between network namespaces of the test's own."""

import json
import subprocess
from contextlib import ExitStack

import pytest

from support import networks
from support.rooms import FELT, running


@pytest.fixture
def lan():
    with networks.lan(3) as hosts:
        yield [[*host, *FELT] for host in hosts]


def test_a_player_finds_the_rooms_by_broadcast_and_takes_the_one_with_a_free_seat(lan, tmp_path):
    *servers, player = lan
    lonely = subprocess.run([*player, "tables"], capture_output=True, text=True)
    assert lonely.returncode == 1 and lonely.stderr.startswith("No room answered")
    assert "--host" in lonely.stderr and "firewall" in lonely.stderr

    (tmp_path / "felt.toml").write_text("[rules.vegas]\nseats = 1\n")
    with ExitStack() as stack:
        for n, server in enumerate(servers):
            command = [*server, "up", "--data", f"room{n}", "--bots", "0"]
            assert (
                "ready"
                in stack.enter_context(
                    running(command, cwd=tmp_path, stdout=subprocess.PIPE)
                ).stdout.readline()
            )
        for name in ("ann", "bob"):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            assert (
                "at vegas-1"
                in stack.enter_context(running([*player, "play", "--name", name], **pipes)).stdout.readline()
            )
        tables = json.loads(subprocess.check_output([*player, "tables", "--json"]))
    full = {(table["host"], table["table"]) for table in tables if not table["free"]}
    assert full == {("10.77.0.1", "vegas-1"), ("10.77.0.2", "vegas-1")}

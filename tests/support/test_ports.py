import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support import ports
from support.needs import ROOT, need
from support.ports import reserved_port


def test_a_reserved_port_is_given_to_nobody_else_though_nothing_listens_there():
    ours = {reserved_port() for _ in range(3)}
    script = "from support.ports import reserved_port; print(*(reserved_port() for _ in range(3)))"
    theirs = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT / "tests").split()
    assert len(ours | set(map(int, theirs))) == 6


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=["tcp", "udp"])
def test_a_port_that_another_program_uses_is_passed_over(kind, monkeypatch):
    port = reserved_port()
    with socket.socket(type=kind) as stranger:
        stranger.bind(("127.0.0.1", port))
        ports._locks.pop().close()
        monkeypatch.setattr(ports, "PORTS", range(port, ports.PORTS.stop, 2))
        assert reserved_port() != port


def test_the_kernel_never_chooses_a_port_that_can_be_reserved():
    setting = Path("/proc/sys/net/ipv4/ip_local_port_range")
    need(setting.exists(), "Linux")
    assert int(setting.read_text().split()[0]) >= ports.PORTS.stop

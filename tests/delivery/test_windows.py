"""Felt's wheel on a Windows Python, under Wine. `scripts/windows` makes that Python."""

import json
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from websockets.sync.client import connect

from support.needs import ROOT, need, program
from support.ports import reserved_port
from support.rooms import until

PATIENCE_SECONDS = 120
pytestmark = pytest.mark.timeout(600)

WAITS_FOR_A_LINE = """
import asyncio, importlib
from felt.base import runtime
from felt_terminal.keyboard import Keyboard

async def main():
    line = asyncio.create_task(Keyboard().line())
    await asyncio.to_thread(importlib.import_module, "numpy")
    print("loaded", flush=True)
    print(await line)

runtime.run(main())
"""


class Windows:
    def __init__(self, python, folder):
        self.python, self.folder = python, folder
        self.environment = os.environ | {
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            # Microsoft's C runtime, as on Windows; and no offer to fetch .NET or a browser.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
            "PYTHONPATH": str(folder / "installed"),
            "PYTHONDONTWRITEBYTECODE": "",
            "FELT_KEYS": str(folder / "keys"),
        }

    def run(self, *command):
        return subprocess.run(command, env=self.environment, stdin=subprocess.DEVNULL, check=False)

    @contextmanager
    def started(self, *arguments):
        """With pipes, since Python under Wine cannot start with files in their place."""
        command = [program("wine"), self.python, *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, env=self.environment, cwd=self.folder, text=True, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def felt(self, *arguments):
        with self.started("-m", "felt_cli", *arguments) as process:
            said, errors = process.communicate(timeout=PATIENCE_SECONDS)
        assert process.returncode == 0, said + errors
        return said


@pytest.fixture(scope="module")
def windows():
    program("wine")
    python = os.environ.get("WINDOWS_PYTHON")
    need(python, "WINDOWS_PYTHON to name the python.exe that scripts/windows makes")
    with tempfile.TemporaryDirectory() as name:  # pytest would keep it, and Wine fills it with 700 MB
        windows = Windows(python, Path(name))
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", name]
        subprocess.run(build, cwd=ROOT, check=True)
        shutil.unpack_archive(next(windows.folder.glob("*.whl")), windows.folder / "installed", "zip")
        try:
            windows.run(program("wineboot"), "--init").check_returncode()
            yield windows
        finally:
            windows.run(program("wineserver"), "--kill")  # only the processes of this WINEPREFIX
            windows.run(program("wineserver"), "--wait")


def first_line(process):
    assert select.select([process.stdout], [], [], PATIENCE_SECONDS)[0], "it is frozen"
    return process.stdout.readline() or process.stderr.read()


def house_edge_in_the_lobby(port):
    """Working it out is what loads numpy in the web process."""
    with connect(f"ws://127.0.0.1:{port}/ws", origin=f"http://127.0.0.1:{port}", proxy=None) as page:
        page.send(json.dumps({"do": "lobby"}))
        shown = until(lambda: re.search(r"(\d\.\d+)%", page.recv(PATIENCE_SECONDS)), PATIENCE_SECONDS)
    return float(shown[1])


def test_a_room_seats_a_bot_shows_its_lobby_and_outlives_being_killed(windows):
    port, web_port = reserved_port(), reserved_port()
    up = ["up", "--data", "room", "--bind", "127.0.0.1", "--port", port, "--web-port", web_port, "--bots", 0]
    bot = ["bot", "--name", "robot", "--rounds", 3, "--pace", 0, "--host", "127.0.0.1", "--port", port]
    with windows.started("-m", "felt_cli", *up) as room:
        assert "Felt is ready" in first_line(room)
        windows.felt(*bot)
        assert 0 < house_edge_in_the_lobby(web_port) < 10
        windows.felt("backup", "room.zip", "--data", "room")
    windows.felt("restore", "room.zip", "--data", "copy")
    for folder in ("room", "copy"):
        audit = json.loads(windows.felt("audit", "--json", "--data", folder))
        assert (audit["ok"], audit["rounds"]) == (True, 3)


def test_numpy_loads_while_the_terminal_waits_for_a_line(windows):
    with windows.started("-c", WAITS_FOR_A_LINE) as process:
        assert first_line(process) == "loaded\n"
        assert process.communicate("stand\n", PATIENCE_SECONDS)[0] == "stand\n"


def test_a_match_seats_a_file_that_dies_and_a_program_and_saves_their_hands(windows):
    shutil.copy(ROOT / "tests/support/acpc_player.py", windows.folder)
    (windows.folder / "frail.py").write_text("import os\ndef act(view): os._exit(1)")
    flags = "--rules", "acpc", "--hands", 2, "--timeout", 60, "--phh", "all.phhs", "--json"
    result = json.loads(windows.felt("match", "frail.py", "acpc:python acpc_player.py sound log", *flags))
    assert [each["illegal"] > 0 for each in result["players"]] == [True, False]
    assert (windows.folder / "all.phhs").read_text().count("variant") == 2

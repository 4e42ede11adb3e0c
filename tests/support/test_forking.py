import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.forking import Fork
from support.needs import need
from support.rooms import FELT, Up, is_running, running, until


@pytest.fixture(autouse=True)
def _linux():
    need(sys.platform == "linux", "Linux, where the tests fork")


def is_a_fork(pid):
    return b"forking.py" in Path(f"/proc/{pid}/cmdline").read_bytes()


def outcome(words, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with running([*FELT, *words], env=os.environ | variables, **pipes) as process:
        return type(process), process.communicate(timeout=60), process.returncode


@pytest.mark.parametrize("words", [["--version"], ["plya"]])
def test_a_fork_says_and_returns_what_a_new_process_does(words):
    forked, fresh = outcome(words), outcome(words, UNHEARD_OF="1")
    assert (forked[0], fresh[0]) == (Fork, subprocess.Popen)
    assert forked[1:] == fresh[1:]


def test_a_forked_room_has_forks_for_children_which_end_when_it_is_killed(tmp_path):
    with Up(tmp_path, "embedded") as room:
        pids = room.pids.values()
        assert len(pids) == 5 and all(map(is_a_fork, pids))
        assert room.process.poll() is None
        room.process.kill()
        assert room.process.wait(30) == -signal.SIGKILL
        until(lambda: not any(map(is_running, pids)))


@pytest.mark.unforked
def test_a_marked_test_gets_a_new_process():
    assert outcome(["--version"])[0] is subprocess.Popen

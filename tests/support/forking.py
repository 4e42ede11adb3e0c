"""Running `felt` in a process that is forked from one which has its imports done.

Those take most of a short command's time, and the tests run hundreds. Rooms, and the README's lines, still
start from nothing.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_COMMANDS = "accounts audit tail replay export streams accept_loss redis_url"
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["felt_cli.main", *(f"felt_cli.commands.{name}" for name in _COMMANDS.split())])


def _be_felt(arguments, environment, cwd, folder):
    from felt_cli.main import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(os.open(folder / name, os.O_WRONLY | os.O_CREAT if number else os.O_RDONLY), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8", closefd=False))
    sys.argv = ["felt", *arguments]
    main()


def run_felt(arguments, environment, seconds):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("stdin").touch()
        process = _forks.Process(target=_be_felt, args=(arguments, environment, Path.cwd(), folder))
        process.start()
        process.join(seconds)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, seconds)
        printed = ((folder / stream).read_text(encoding="utf-8") for stream in ("stdout", "stderr"))
        return subprocess.CompletedProcess(arguments, process.exitcode, *printed)

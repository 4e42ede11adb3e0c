"""Runs a `felt` command again and again, and kills it outright at a chosen step.

A step is the moment before or after a sync, a rename or a write to the broker.
"""

import functools
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from support.rooms import running


@contextmanager
def killer():
    """Yields `run(step, *arguments)`, which returns whether the command got to its end before that step."""
    tests = str(Path(__file__).parents[1])
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"PYTHONPATH": tests}}
    with running([sys.executable, "-m", "support.dying"], **options) as process:

        def run(step, *arguments):
            print(json.dumps([step, *map(str, arguments)]), file=process.stdin, flush=True)
            status = int(process.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            return status == 0

        yield run


def _die_at(step):
    from felt.storage.redis.store import RedisStore

    steps = iter(range(step, -1, -1))

    def take():
        if not next(steps):
            os.kill(os.getpid(), signal.SIGKILL)

    def stepping(function):
        return lambda *arguments: (take(), function(*arguments), take())[1]

    def awaiting(method):
        @functools.wraps(method)
        async def call(store, *arguments):
            if arguments[0] == "EXISTS":
                return await method(store, *arguments)
            return (take(), await method(store, *arguments), take())[1]

        return call

    os.fsync, os.replace = stepping(os.fsync), stepping(os.replace)
    for name in ("script", "call", "commit", "release"):
        setattr(RedisStore, name, awaiting(getattr(RedisStore, name)))


def _serve():
    from typer.main import get_command

    import felt_cli.commands.restore  # noqa: F401 (so that no fork need import it, nor backup and archive)
    from felt.storage.archive import archiver
    from felt_cli.main import app

    archiver.SEGMENT_ENTRIES, command = 100, get_command(app)
    for line in sys.stdin:
        step, *arguments = json.loads(line)
        if not (pid := os.fork()):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            _die_at(step)
            os._exit(command(arguments, standalone_mode=False) or 0)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)


if __name__ == "__main__":
    _serve()

"""Felt's processes, forked from a server that has done their imports.

Imports take most of the time that a room or a command needs to start, and the tests start over a thousand.
Each fork is a process with its own streams, signals and exit status, but its parent is not the one who asked
for it, and all have one seed for `hash`. A test that is marked `unforked` starts its processes from nothing.
"""

import atexit
import gc
import json
import os
import pkgutil
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

_STARTS = (["-m", "felt_cli"], ["-P", "-m", "felt_house.child"])
_OPTIONS = {"bufsize", "stdin", "stdout", "stderr", "encoding", "cwd", "env", "pass_fds", "start_new_session"}
# Any other variable may bear on an import, so a process that is given one starts from nothing.
_READ_LATE = ("FELT_", "XDG_", "PYTEST_", "PYDANTIC_DISABLE_PLUGINS", "MALLOC_", "BROWSER", "LOGNAME", "PATH")
_PACKAGES = ("felt", "felt_bank", "felt_cli", "felt_dealer", "felt_edge", "felt_house", "felt_web")
_SELDOM_USED = ("__main__", "gymnasium_table", "pettingzoo_table", "testing")
_MOST_BYTES, _MOST_FDS = 200_000, 16

server = None  # while there is one, its `address`, and the variables that it `started_with`


def start(command, **options):
    """As `subprocess.Popen`, which starts whatever a fork cannot stand for."""
    can_fork = (
        server
        and command[0] == sys.executable
        and any(command[1 : 1 + len(words)] == words for words in _STARTS)
        and {name for name, value in options.items() if value} <= _OPTIONS
        and _read_early(options.get("env") or os.environ) == server.started_with
    )
    return (Fork if can_fork else subprocess.Popen)(command, **options)


def _read_early(environment):
    return {name: value for name, value in environment.items() if not name.startswith(_READ_LATE)}


class Fork(subprocess.Popen):
    """The server answers with the process's id, and later with its exit status."""

    def __init__(self, command, **options):
        self._options, self._ended = options, threading.Event()
        super().__init__(command, **options)

    def _execute_child(self, command, *details):
        pipes = details[9:15]  # both ends for each standard stream, or -1
        given = pipes[0], pipes[3], pipes[5]
        fds = {number: number if fd == -1 else fd for number, fd in enumerate(given)}
        fds |= {fd: fd for fd in self._options.get("pass_fds", ())}
        order = {
            "words": command[command.index("-m") + 1 :],
            "safe_path": "-P" in command[:2],
            "cwd": str(self._options.get("cwd") or Path.cwd()),
            "env": dict(self._options.get("env") or os.environ),
            "new_session": self._options.get("start_new_session"),
            "fds": list(fds),
        }
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as line:
            line.connect(server.address)
            socket.send_fds(line, [json.dumps(order, default=str).encode()], list(fds.values()))
            self.pid = int(line.recv(_MOST_BYTES))
            threading.Thread(target=self._await_end, args=(line.dup(),), daemon=True).start()
        self._close_pipe_fds(*pipes)

    def _await_end(self, line):
        with line:
            self.returncode = int(line.recv(_MOST_BYTES) or -signal.SIGKILL)
        self._ended.set()

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        if not self._ended.wait(timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode


def _use(address):
    from felt_house import processes

    global server
    server = SimpleNamespace(address=address, started_with=_read_early(os.environ))
    processes.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": start})


@contextmanager
def serving():
    """Only on Linux, since elsewhere a fork is not safe."""
    if sys.platform != "linux":
        yield
        return
    with (
        tempfile.TemporaryDirectory(prefix="felt-forks-") as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener,
    ):
        listener.bind(f"{folder}/socket")
        listener.listen()
        command = [sys.executable, "-P", __file__, str(listener.fileno())]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()], env=os.environ
        ) as process:
            _use(listener.getsockname())
            listener.close()
            try:
                yield
            finally:
                process.communicate(b"stop")


def _import_all():
    import_module("felt.base.startup").start_lightly()
    for package in map(import_module, _PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(_SELDOM_USED):
                import_module(module.name)
    import_module("uvloop")
    import_module("felt.engine.registry").event_types()  # which looks for the installed games
    gc.freeze()


def _serve(listener):
    """Returns only in a fork, with its order. Input, or the end of it, stops it."""
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        if not server:  # many a test starts no process
            _use(listener.getsockname())
            _import_all()
        with listener.accept()[0] as line:
            if os.fork() == 0:
                listener.close()
                return _fork_and_report(line)
        _reap()
    _reap()
    sys.exit()


def _reap():
    """Ignoring SIGCHLD would do too, but then `time` would leave out all that the forks used."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _fork_and_report(line):
    order, fds, *_ = socket.recv_fds(line, _MOST_BYTES, _MOST_FDS)
    if (pid := os.fork()) == 0:
        return json.loads(order), fds
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for fd in fds:
            os.close(fd)
        line.send(b"%d" % pid)
        line.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def _take_descriptors(received, numbers):
    import fcntl

    out_of_the_way = [fcntl.fcntl(fd, fcntl.F_DUPFD, max(*received, *numbers) + 1) for fd in received]
    for fd in received:
        os.close(fd)
    for fd, number in zip(out_of_the_way, numbers, strict=True):
        os.dup2(fd, number)
        os.close(fd)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        old = getattr(sys, name)
        manner = {"encoding": old.encoding, "errors": old.errors, "newline": "\n"}
        stream = os.fdopen(number, "w" if number else "r", closefd=False, **manner)
        stream.reconfigure(line_buffering=name == "stderr" or stream.isatty() or old.write_through)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def _become(order, fds):
    if order["new_session"]:
        os.setsid()
    _take_descriptors(fds, order["fds"])
    os.chdir(order["cwd"])
    os.environ.clear()
    os.environ.update(order["env"])
    if not order["safe_path"]:
        sys.path.insert(0, order["cwd"])
    sys.argv = order["words"]
    del sys.modules["felt_house.child"]  # or runpy would warn of it
    try:
        runpy.run_module(order["words"][0], run_name="__main__", alter_sys=True)
    except SystemExit as ending:
        if isinstance(ending.code, int):
            _end_quickly(ending.code)
        raise


def _end_quickly(status):
    """As Python ends, but for taking every module apart, which would copy all of the server's memory."""
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    _become(*_serve(socket.socket(fileno=int(sys.argv[1]))))

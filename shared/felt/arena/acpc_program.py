"""A running program that has connected to us, on loopback, to speak the competition's protocol."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import time
import weakref
from collections.abc import Iterable
from contextlib import suppress

from felt.arena.faults import START_SECONDS, how_it_ended
from felt.base.errors import BadInputError, shown

_HOST = "127.0.0.1"
_MAX_LINE_BYTES = 1 << 16
_POLL_SECONDS = 0.05
_PARTING_SECONDS = 1  # to save what it has learnt, once the connection is closed


class AcpcProgram:
    """It never outlives this object. If it cannot be started, the BadInputError does not name it."""

    def __init__(self, command: str, seconds: float = START_SECONDS) -> None:
        deadline, self._received = time.monotonic() + seconds, b""
        with socket.create_server((_HOST, 0)) as listener:
            self._process = _started(command, listener.getsockname()[1])
            try:
                self._socket = self._accepted(listener, deadline)
            except BaseException:
                _kill(self._process)
                raise
        self.close = weakref.finalize(self, _close, self._process, self._socket)
        self._check_version(deadline)

    def _accepted(self, listener: socket.socket, deadline: float) -> socket.socket:
        listener.settimeout(_POLL_SECONDS)
        while time.monotonic() < deadline:
            exit_code = self._process.poll()
            with suppress(TimeoutError):
                connection = listener.accept()[0]
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return connection
            if exit_code is not None:
                raise BadInputError(f"it ended, with {how_it_ended(exit_code)}, before it had connected.")
        raise BadInputError("it did not connect in time to the host and port that end its command.")

    def _check_version(self, deadline: float) -> None:
        try:
            first = self.line(deadline)
        except OSError:
            first = ""
        if not first.startswith("VERSION:2.0."):
            self.stop()
            raise BadInputError(f"it must begin with the line VERSION:2.0.0, and sent {shown(first)}.")

    def send(self, lines: Iterable[str], seconds: float) -> None:
        self._socket.settimeout(seconds)
        self._socket.sendall("".join(f"{line}\r\n" for line in lines).encode())

    def line(self, deadline: float) -> str:
        """The next that is no comment. It raises TimeoutError, or another OSError if the program has gone."""
        while (seconds := deadline - time.monotonic()) > 0:
            line, ended, rest = self._received.partition(b"\n")
            if ended or len(line) > _MAX_LINE_BYTES:
                self._received = rest
                if line.strip() and not line.startswith((b"#", b";")):
                    return line.decode(errors="replace").strip()
                continue
            self._socket.settimeout(seconds)
            if not (more := self._socket.recv(_MAX_LINE_BYTES)):
                raise ConnectionError
            self._received += more
        raise TimeoutError

    def stop(self) -> None:
        """At once, where `close` leaves it a moment."""
        _kill(self._process)
        self.close.detach()
        self._socket.close()


def _started(command: str, port: int) -> "subprocess.Popen[bytes]":
    """What it prints goes to standard error."""
    if not command.strip():
        raise BadInputError('a command must follow, as in "acpc:./player holdem.game".')
    line = f"{command} {_HOST} {port}"
    try:
        words = line if sys.platform == "win32" else [*map(os.path.expanduser, shlex.split(line))]
        return subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=2, start_new_session=True)
    except (OSError, ValueError) as error:
        raise BadInputError(f"it cannot be run: {getattr(error, 'strerror', None) or error}.") from None


def _close(process: "subprocess.Popen[bytes]", connection: socket.socket) -> None:
    connection.close()
    try:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_PARTING_SECONDS)
    finally:
        _kill(process)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    kill_group(process.pid)
    process.kill()
    process.wait()


def kill_group(leader: int) -> None:
    """A bot is often a script that starts the real program. Windows has no such groups."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)

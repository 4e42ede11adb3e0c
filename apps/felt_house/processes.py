"""Child processes that are restarted when they die or freeze, and that end when their parent does.

A child's standard input is a pipe that only its parent holds. However the parent ends, the pipe closes, and
the child takes that as the word to stop.
"""

import asyncio
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import structlog

from felt.base.errors import FeltError
from felt_house.child import BEAT, BEAT_SECONDS, GAVE_UP

FROZEN_SECONDS = 15
_STOP_SECONDS = 8
_STEADY_SECONDS = 2

log = structlog.get_logger()


@dataclass(eq=False, repr=False)  # its orders hold passwords
class Child:
    name: str
    command: Sequence[str]
    orders: bytes = b""
    cwd: Path | None = None
    fds: Sequence[int] = ()
    env: Mapping[str, str] = field(default_factory=dict)  # which the user's own environment overrides

    def __post_init__(self) -> None:
        self.at_stop = ExitStack()  # what is kept for it until then
        self._start()

    @classmethod
    def of_felt(cls, name: str, env: Mapping[str, str] | None = None, /, **orders: Any) -> "Child":
        """The orders travel by the pipe, since anyone can read a command line. It inherits their `fd`."""
        command = [sys.executable, "-P", "-m", "felt_house.child", name]
        fds = [] if orders.get("fd") is None else [orders["fd"]]
        return cls(name, command, json.dumps(orders).encode() + b"\n", fds=fds, env=env or {})

    def _start(self) -> None:
        # In a group of its own, so that Ctrl-C reaches only the parent, which stops its children in order.
        process = self._process = subprocess.Popen(
            self.command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.cwd,
            env={**self.env, **os.environ},
            pass_fds=self.fds,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        loop, self._ended = asyncio.get_running_loop(), asyncio.Event()
        self.pid, self._started_at, self._last_words = process.pid, loop.time(), ""
        self._missed_beats: int | None = None  # None until the first, since a long history is slow to load
        threading.Thread(target=self._attend, args=(process, self._ended, loop), daemon=True).start()

    def _attend(
        self, process: subprocess.Popen[bytes], ended: asyncio.Event, loop: asyncio.AbstractEventLoop
    ) -> None:
        assert process.stdin and process.stdout
        with process:
            with suppress(OSError, ValueError):
                process.stdin.write(self.orders)
            words = b""
            while output := process.stdout.read(4096):
                words += output.replace(BEAT, b"")
                if BEAT in output:
                    self.note_beat()
            self._last_words = words.decode(errors="replace").strip()
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(ended.set)

    def note_beat(self) -> None:
        self._missed_beats = 0

    def check_started(self) -> None:
        """For use until the room is ready, when a child that ends is an error."""
        if self._ended.is_set():
            where = f"; see the log in {self.cwd}" if self.cwd else ""
            raise FeltError(self._last_words or f"The {self.name} did not start{where}.")

    async def keep_alive(self, restarted: Callable[[], None]) -> None:
        pause = 0.0
        while True:
            await self._wait_for_end()
            if self._process.returncode == GAVE_UP:
                raise FeltError(self._last_words)
            log.warning("restarting", child=self.name, status=self._process.returncode)
            steady = asyncio.get_running_loop().time() > self._started_at + _STEADY_SECONDS
            await asyncio.sleep(pause := 0 if steady else min(2 * pause or 0.05, _STEADY_SECONDS))
            self._start()
            restarted()

    async def _wait_for_end(self) -> None:
        """Beats are counted and not timed, so that a machine which has slept finds no child frozen."""
        while not self._ended.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_SECONDS):
                    await self._ended.wait()
            if self._missed_beats is not None:
                self._missed_beats += 1
                if self._missed_beats * BEAT_SECONDS > FROZEN_SECONDS:
                    log.warning("a child is frozen, and is replaced", child=self.name, seconds=FROZEN_SECONDS)
                    self._missed_beats = None
                    self._process.kill()

    async def stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        if sys.platform != "win32":
            self._process.terminate()  # a fork of the parent may hold the pipe open
        try:
            await asyncio.wait_for(self._ended.wait(), _STOP_SECONDS)
        except TimeoutError:
            self._process.kill()
            await self._ended.wait()
        self.at_stop.close()

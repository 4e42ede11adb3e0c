"""Lines from standard input, without holding up the event loop."""

import asyncio
import os
import sys
import threading
from contextlib import suppress

from felt.base import runtime

_MAX_LINE_BYTES = 4096


class Keyboard:
    """A thread reads, since Windows cannot poll a console. It reads only when a line is wanted.

    It takes standard input for itself, so a process has one keyboard.
    """

    def __init__(self) -> None:
        self.interactive = bool(sys.stdin and sys.stdin.isatty())
        self._encoding = os.device_encoding(0) or "utf-8"  # Windows tells it only for descriptor 0
        self._descriptor = runtime.take_standard_input()
        self._reading: asyncio.Future[str | None] | None = None

    async def line(self) -> str | None:
        """None at the end of the input. A cancelled call loses nothing."""
        if self._reading is None:
            self._reading = asyncio.get_running_loop().create_future()
            threading.Thread(target=self._read_into, args=(self._reading,), daemon=True).start()
        line = await asyncio.shield(self._reading)
        self._reading = None
        return line

    def _read_into(self, future: asyncio.Future[str | None]) -> None:
        # Unbuffered, because a thread that is stuck in a buffered file makes the interpreter abort at exit.
        data = b""
        with suppress(OSError):
            while byte := os.read(self._descriptor, 1):
                if len(data) < _MAX_LINE_BYTES:  # the rest is dropped, lest it be taken for the next answer
                    data += byte
                if byte == b"\n":
                    break
        line = data.decode(self._encoding, errors="replace").strip("\ufeff \t\r\n") if data else None
        with suppress(RuntimeError):  # the loop has closed
            future.get_loop().call_soon_threadsafe(future.set_result, line)

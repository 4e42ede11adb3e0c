"""One connection to a broker, on which hiredis packs and parses.

redis-py's asyncio connections took no fewer lines to make safe, and even without its pool a small call cost
50 µs against 27. A lone player then made 0.77 times the moves, and a room took 40 MB more.
"""

import asyncio
import ssl
from collections.abc import Callable, Sequence
from typing import Any, cast

import hiredis

from felt.storage.redis.location import Address

TIMEOUT_SECONDS = 5

Argument = bytes | str | int
Command = tuple[Argument, ...]
ReplyError = hiredis.ReplyError
_pack = cast(Callable[[Command], bytes], hiredis.pack_command)


class Connection(asyncio.Protocol):
    """It carries one exchange at a time, never repeats one, and closes if one goes wrong or is cancelled."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        self._loop, self._reader = asyncio.get_running_loop(), hiredis.Reader()
        self._replies: list[Any] = []
        self._wanted = 0
        self._answered: asyncio.Future[None] = self._loop.create_future()
        self._answered.set_result(None)
        self.is_open = True
        self.lost_by: Exception | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(0)  # or uvloop sends only once the loop's turn is over

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        try:
            while (reply := self._reader.gets()) is not False:
                self._replies.append(reply)
        except hiredis.ProtocolError:
            self.close()
        if self._answered.done():
            self.close()  # nothing was asked
        elif len(self._replies) >= self._wanted:
            self._answered.set_result(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.lost_by = exc
        self.close()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._transport.abort()
        if not self._answered.done():
            self._answered.set_exception(ConnectionError())

    async def ask(self, commands: Sequence[Command]) -> list[Any]:
        """A reply for each command, where an error is a ReplyError. Raises OSError if they do not come."""
        if not self.is_open or self._transport.is_closing():
            raise ConnectionError
        self._transport.write(b"".join(map(_pack, commands)))
        self._wanted, self._answered = len(commands), self._loop.create_future()
        timer = self._loop.call_later(TIMEOUT_SECONDS, self.close)
        try:
            await self._answered
        except asyncio.CancelledError:
            self.close()
            raise
        finally:
            timer.cancel()
        replies, self._replies = self._replies, []
        return replies


async def connect(address: Address, tls: ssl.SSLContext | None, seconds: float) -> Connection:
    loop, (host, port) = asyncio.get_running_loop(), address
    async with asyncio.timeout(seconds):
        if port:
            return (await loop.create_connection(Connection, host, port, ssl=tls))[1]
        return (await loop.create_unix_connection(Connection, host))[1]

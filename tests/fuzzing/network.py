"""Felt's own client with no socket: its datagrams go to a function, and its threads' work is done at once."""

import asyncio
from contextlib import ExitStack, asynccontextmanager, contextmanager
from itertools import count
from unittest.mock import patch

from felt.client import discovery, enquirer, session

ROOM = ("127.0.0.1", 2121)


class Network:
    def __init__(self, carry):
        """`carry` is given each datagram for the room, and its sender's address."""
        self._carry, self._listeners, self.ports = carry, {}, count(1024)

    def deliver(self, data, address):
        if receive := self._listeners.get(address):
            asyncio.get_running_loop().call_soon(receive, data, ROOM)

    @asynccontextmanager
    async def _open_socket(self, receive):
        self._listeners[address := ("127.0.0.1", next(self.ports))] = receive
        try:
            yield lambda data, to: to == ROOM and self._carry(data, address)
        finally:
            del self._listeners[address]

    @contextmanager
    def in_place(self):
        with ExitStack() as stack:
            for module in (discovery, enquirer, session):
                stack.enter_context(patch.object(module, "open_udp_socket", self._open_socket))
            stack.enter_context(patch.object(discovery, "_resolve", lambda host: _at_once(str, host)))
            stack.enter_context(patch.object(asyncio, "to_thread", _at_once))
            yield self


async def _at_once(work, *arguments):
    await asyncio.sleep(0)
    return work(*arguments)

"""Putting questions to a room, with no place at a table."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from pydantic_core import to_json

from felt.base.errors import UNREADABLE, Code, FeltError
from felt.client.discovery import UNREADABLE_ANSWER, FoundRoom, NoRoomError
from felt.client.transport import Transport
from felt.client.udp_socket import Send, open_udp_socket
from felt.protocol.connection import PAD, read_reply, refusal_in
from felt.protocol.cookies import Address
from felt.protocol.requests import Discover, Opening

_RESEND_SECONDS = 0.25


class Enquirer:
    """It has a socket of its own, and encrypts as a visit does, since it sends the room's code."""

    def __init__(self, room: FoundRoom, host: str | None, code: str | None, encrypt: bool) -> None:
        self._address, self._code = (room.host, room.port), code
        self._transport = Transport(room, host, self._transmit, encrypt=encrypt)
        self._now = asyncio.get_running_loop().time
        self._arrivals: asyncio.Queue[bytes] = asyncio.Queue()
        self._one_at_a_time = asyncio.Lock()
        self._send: Send | None = None
        self._cookie = ""

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Self]:
        async with open_udp_socket(self._receive) as self._send:
            try:
                yield self
            finally:
                self._transport.close()

    @asynccontextmanager
    async def _enquiry(self, timeout: float) -> AsyncIterator[None]:
        """Around the asking of a question, and the reading of its answer."""
        try:
            async with asyncio.timeout(timeout), self._one_at_a_time:
                yield
        except TimeoutError:
            if self._transport.room_id is None:
                raise self._transport.why_silent() from None
            raise NoRoomError(f"The room at {self._address[0]} stopped answering.") from None
        except (*UNREADABLE, KeyError, TypeError, AttributeError):
            raise FeltError(UNREADABLE_ANSWER) from None

    async def _answer_to(self, request: Opening) -> dict[str, Any]:
        while True:
            reply = await self._ask(request.model_copy(update={"cookie": self._cookie, "code": self._code}))
            if reply.get("code") == Code.COOKIE:
                self._cookie = str((await self._ask(Discover(pad=PAD))).get("cookie"))
            elif reply.get("code") == Code.BUSY:
                await asyncio.sleep(_RESEND_SECONDS)
            elif reply.get("op") != request.op:
                raise refusal_in(reply)
            else:
                return reply

    async def _ask(self, request: Opening) -> dict[str, Any]:
        xid = secrets.token_hex(8)
        data = to_json(request.model_copy(update={"xid": xid}), exclude_none=True)
        while True:
            self._transport.send([data], self._now())
            with suppress(TimeoutError):
                async with asyncio.timeout(_RESEND_SECONDS):
                    while True:
                        for message in self._transport.receive(await self._arrivals.get(), self._now()):
                            if (reply := read_reply(message)).get("xid") == xid:
                                return reply

    def _receive(self, data: bytes, sender: Address) -> None:
        if sender == self._address and self._one_at_a_time.locked():
            self._arrivals.put_nowait(data)

    def _transmit(self, data: bytes) -> None:
        if self._send:
            self._send(data, self._address)

"""Letting browsers in, and giving each the page that it asks for."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Self
from urllib.parse import urlsplit

from starlette.websockets import WebSocket

from felt.client import FeltError, RefusedError
from felt.client.keyring import Keyring
from felt_web import pages
from felt_web.house import House
from felt_web.observer import Observer
from felt_web.seat import attend_table
from felt_web.visitor import GoneError, Message, Visitor

MAX_SOCKETS_EACH = 24
_FIRST_MESSAGE_SECONDS = 10


class Gateway:
    def __init__(self, host: str, port: int, keyring: Keyring) -> None:
        self._house = House(host, port, keyring)
        self._observer = Observer(self._house)
        self._sockets: Counter[str] = Counter()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._house.close()

    async def attend(self, socket: WebSocket) -> None:
        address = socket.client.host if socket.client else ""
        if not _is_own_page(socket) or self._sockets[address] >= MAX_SOCKETS_EACH:
            await socket.close()
            return
        self._sockets[address] += 1
        try:
            await socket.accept()
            visitor = Visitor(socket)
            async with asyncio.timeout(_FIRST_MESSAGE_SECONDS):
                first = await visitor.receive()
            async with asyncio.TaskGroup() as group:
                group.create_task(visitor.keep_up_to_date())
                group.create_task(self._serve(visitor, first))
        except* (GoneError, TimeoutError):
            pass
        finally:
            self._sockets -= Counter([address])

    async def _serve(self, visitor: Visitor, first: Message) -> None:
        """Ends only by GoneError."""
        try:
            match first.do:
                case "sit" | "watch":
                    await attend_table(visitor, first, self._house)
                case "bank":
                    await pages.bank(visitor, self._observer)
                case "replay":
                    await pages.replay(visitor, first, self._house)
                case _:
                    await pages.lobby(visitor, self._house)
        except* FeltError as errors:
            error = errors.exceptions[0]
            code = error.code if isinstance(error, RefusedError) else None
            visitor.show(lambda: {"show": "error", "code": code, "message": str(error)})
        while True:
            await visitor.receive()


def _is_own_page(socket: WebSocket) -> bool:
    """Browsers let any site open a WebSocket to any other, but they do say which site it is."""
    with suppress(ValueError):
        return (
            urlsplit(socket.headers.get("origin", "")).netloc.lower()
            == socket.headers.get("host", "-").lower()
        )
    return False

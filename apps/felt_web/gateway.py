"""Letting browsers in, and giving each the page that it asks for."""

import asyncio
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.websockets import WebSocket

from felt.client import FeltError, RefusedError, UntrustedRoomError
from felt.presentation.table_form import FormError
from felt_web import pages
from felt_web.device_link import show_link
from felt_web.observer import Observer
from felt_web.replay import replay
from felt_web.room_client import RoomClient
from felt_web.seating import attend_table
from felt_web.visitor import GoneError, Message, Visitor

MAX_SOCKETS_EACH = 24
_FIRST_MESSAGE_SECONDS = 10


class Gateway:
    def __init__(self, room: RoomClient) -> None:
        self._room = room
        self._observer = Observer(self._room)
        self._sockets: Counter[str] = Counter()

    async def attend(self, socket: WebSocket) -> None:
        address = socket.client.host if socket.client else ""
        if not _is_own_page(socket) or self._sockets[address] >= MAX_SOCKETS_EACH:
            await socket.close()
            return
        self._sockets[address] += 1
        try:
            await socket.accept()
            visitor = Visitor(socket, address)
            async with asyncio.timeout(_FIRST_MESSAGE_SECONDS):
                first = await visitor.receive()
            async with asyncio.TaskGroup() as group:
                group.create_task(visitor.keep_up_to_date())
                group.create_task(self._serve(visitor, first, socket.headers["origin"]))
        except* (GoneError, TimeoutError):
            pass
        finally:
            self._sockets -= Counter([address])

    async def _serve(self, visitor: Visitor, first: Message, origin: str) -> None:
        """Ends only by GoneError."""
        try:
            await self._admit(visitor, first)
            match first.do:
                case "sit" | "watch":
                    await attend_table(visitor, first, self._room)
                case "bank":
                    await pages.bank(visitor, first, self._observer)
                case "replay":
                    await replay(visitor, first, self._room)
                case "link":
                    await show_link(visitor, first, origin, self._room)
                case _:
                    await pages.lobby(visitor, first, self._room)
        except* FeltError as errors:
            error = errors.exceptions[0]
            code = error.code if isinstance(error, RefusedError) else None
            code = "untrusted" if isinstance(error, UntrustedRoomError) else code  # which no page may retry
            field = {"field": error.field} if isinstance(error, FormError) else {}
            visitor.show(lambda: {"show": "error", "code": code, "message": str(error), **field})
        while True:
            await visitor.receive()

    async def _admit(self, visitor: Visitor, first: Message) -> None:
        """Nothing of a locked room is shown without its code. Coming with none is no guess."""
        await self._room.refresh()
        if first.code and self._room.found and self._room.found.locked:
            with self._room.limits.guess(visitor.address):
                await self._room.check_code(first.code)
        else:
            await self._room.check_code(None)


def _is_own_page(socket: WebSocket) -> bool:
    """Browsers let any site open a WebSocket to any other, but they do say which site it is."""
    with suppress(ValueError):
        return (
            urlsplit(socket.headers.get("origin", "")).netloc.lower()
            == socket.headers.get("host", "-").lower()
        )
    return False

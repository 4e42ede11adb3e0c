"""Letting browsers in, and giving each the page that it asks for."""

import asyncio
import re
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.websockets import WebSocket

from felt.base.errors import Code
from felt.client import FeltError, RefusedError, UntrustedRoomError
from felt.presentation.table_form import FormError
from felt_web.accounts import show_account
from felt_web.bank_window import bank_window
from felt_web.device_link import show_link
from felt_web.hands import my_hands
from felt_web.lobby import Lobby
from felt_web.observer import Observer
from felt_web.replay import replay
from felt_web.room_client import RoomClient
from felt_web.seating import attend_table
from felt_web.tournament_page import tournament_page
from felt_web.visitor import GoneError, Message, Visitor

MAX_SOCKETS_EACH = 24
_FIRST_MESSAGE_SECONDS = 10
_CHOICES = re.compile(r"; choose from [^;]*$")  # names for a terminal, where a page has the lobby


class Gateway:
    def __init__(self, room: RoomClient) -> None:
        self._room = room
        self._lobby, self._observer = Lobby(room), Observer(room)
        self._sockets: Counter[str] = Counter()

    async def attend(self, socket: WebSocket) -> None:
        address = socket.client.host if socket.client else ""
        if not is_own_page(socket) or self._sockets[address] >= MAX_SOCKETS_EACH:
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
                    await bank_window(visitor, first, self._observer)
                case "replay":
                    await replay(visitor, first, self._room)
                case "hands":
                    await my_hands(visitor, first, self._room)
                case "tournament":
                    await tournament_page(visitor, first, self._room)
                case "account":
                    await show_account(visitor, first, self._room)
                case "link":
                    await show_link(visitor, first, origin, self._room)
                case _:
                    await self._lobby.attend(visitor, first)
        except* FeltError as errors:
            error = errors.exceptions[0]
            code = error.code if isinstance(error, RefusedError) else None
            code = "untrusted" if isinstance(error, UntrustedRoomError) else code  # which no page may retry
            field = {"field": error.field} if isinstance(error, FormError) else {}
            message = _CHOICES.sub(".", str(error)) if code == Code.NO_SUCH_TABLE else str(error)
            visitor.show(lambda: {"show": "error", "code": code, "message": message, **field})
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


def is_own_page(request: HTTPConnection) -> bool:
    """Browsers let any site open a WebSocket or post to any other, but they do say which site it is."""
    with suppress(ValueError):
        return (
            urlsplit(request.headers.get("origin", "")).netloc.lower()
            == request.headers.get("host", "-").lower()
        )
    return False

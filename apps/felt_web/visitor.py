"""One browser's WebSocket: what it may send, and how it is kept up to date at a bounded cost."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json
from starlette.websockets import WebSocket, WebSocketDisconnect

from felt.protocol.allowance import Allowance

MAX_MESSAGE_BYTES = 2048
_MESSAGES_A_SECOND = 20
_BURST = 60
_SEND_SECONDS = 20
_PULSE, _PULSE_SECONDS = "{}", 2
_POLICY_VIOLATION = 1008

_Text = Annotated[str, Field(max_length=256)]
Page = Literal["lobby", "sit", "watch", "bank", "replay", "link", "hands", "tournament", "account"]
Play = Literal["ready", "move", "ahead", "buy", "start", "leave", "hint", "demo", "invite", "take", "say"]
Verb = Play | Literal["blinds", "remove", "call_off", "chart", "review", "more"]


class Message(BaseModel, strict=True):
    """A page's first message says which it is, and the rest are what its person does."""

    do: Page | Verb
    name: _Text = ""
    key: _Text = Field("", repr=False)
    code: _Text | None = Field(None, repr=False)
    address: _Text | None = None
    rules: _Text | None = None
    table: _Text | None = None
    players: int | None = None
    new_table: bool = False
    form: dict[_Text, _Text] | None = None  # as typed, for a table of one's own
    private: bool = False
    buy_in: int | None = None
    resume: bool = False
    unasked: bool = False  # the page resumes by itself, after a reload or a lost connection
    device: _Text = ""
    since: tuple[_Text, int] | None = (
        None  # a table, and the `seq` after which the page last saw a round open
    )
    round: int = 0
    turn: int = 0
    action: _Text = ""
    amount: int | None = None
    text: str = ""
    on: bool = False


class GoneError(Exception):
    """The browser has gone, or has been sent away."""


class Visitor:
    """Every frame is a page's whole state, so a slow browser skips some: only the newest is owed."""

    def __init__(self, socket: WebSocket, address: str = "") -> None:
        self._socket, self.address = socket, address
        self._messages = Allowance(_BURST, _BURST / _MESSAGES_A_SECOND)
        self._state: Callable[[], Mapping[str, object]] = dict
        self._stale = asyncio.Event()

    async def receive(self) -> Message:
        frame = await self._socket.receive()
        if frame["type"] == "websocket.disconnect":
            raise GoneError
        try:
            if self._messages.spend(self.address, asyncio.get_running_loop().time()):
                return Message.model_validate_json(frame.get("text") or "")
            reason = "Too many messages."
        except ValidationError:
            reason = "That is no message of Felt's."
        await self._socket.close(_POLICY_VIOLATION, reason)
        raise GoneError

    def show(self, state: Callable[[], Mapping[str, object]]) -> None:
        self._state = state
        self._stale.set()

    async def keep_up_to_date(self) -> None:
        """After the first state, a silence is broken by a pulse, so that a page can tell a dead link."""
        sent, pulse_at = b"", None
        while True:
            try:
                async with asyncio.timeout_at(pulse_at):
                    await self._stale.wait()
            except TimeoutError:
                await self._send(_PULSE)
            else:
                self._stale.clear()
                if (frame := to_json(self._state())) == sent:
                    continue
                await self._send((sent := frame).decode())
            pulse_at = asyncio.get_running_loop().time() + _PULSE_SECONDS

    async def _send(self, text: str) -> None:
        try:
            async with asyncio.timeout(_SEND_SECONDS):
                await self._socket.send_text(text)
        except (TimeoutError, WebSocketDisconnect, RuntimeError):
            raise GoneError from None

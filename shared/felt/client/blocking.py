"""The client for scripts: the same calls as `felt.client`, without `async` and `await`.

A thread of its own keeps the seat alive while the script thinks.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager, contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from felt import client
from felt.audit.verdicts import Verdict
from felt.cards import Card
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules

__all__ = ["Player", "find_rooms", "join", "watch"]

_T = TypeVar("_T")
_P = ParamSpec("_P")


def _wait(work: Awaitable[_T], loop: asyncio.AbstractEventLoop) -> _T:
    async def awaited() -> _T:
        return await work

    future = asyncio.run_coroutine_threadsafe(awaited(), loop)
    try:
        return future.result()
    finally:
        future.cancel()  # after Ctrl-C


@contextmanager
def _loop_in_thread() -> Iterator[asyncio.AbstractEventLoop]:
    loop, stop = asyncio.SelectorEventLoop(), asyncio.Event()

    def serve() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(stop.wait())

    thread = threading.Thread(target=serve, name="felt-client", daemon=True)
    thread.start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()


class Player:
    """See `felt.client.Player`."""

    def __init__(self, player: client.Player, loop: asyncio.AbstractEventLoop) -> None:
        self._player, self._loop = player, loop
        self.table: str = player.table
        self.seat: int | None = player.seat
        self.name: str | None = player.name
        self.resumed: bool = player.resumed
        self.fingerprint: str | None = player.fingerprint

    @property
    def rules(self) -> Rules:
        return self._read(lambda: self._player.rules)

    @property
    def round(self) -> int:
        return self._read(lambda: self._player.round)

    @property
    def chips(self) -> int:
        return self._read(lambda: self._player.chips)

    @property
    def can_ready(self) -> bool:
        return self._read(lambda: self._player.can_ready)

    @property
    def turn(self) -> Turn | None:
        return self._read(lambda: self._player.turn)

    @property
    def events(self) -> Sequence[Event]:
        return self._read(lambda: self._player.events)

    @property
    def hole_cards(self) -> tuple[Card, ...]:
        return self._read(lambda: self._player.hole_cards)

    @property
    def board(self) -> tuple[Card, ...]:
        return self._read(lambda: self._player.board)

    @property
    def verdicts(self) -> Mapping[int, Verdict]:
        return self._read(lambda: dict(self._player.verdicts))

    def verdicts_at(self, event: Event) -> Sequence[Verdict]:
        return self._read(lambda: tuple(self._player.verdicts_at(event)))

    def start(self) -> None:
        _wait(self._player.start(), self._loop)

    def ready(self, bet: int | None = None) -> bool:
        return _wait(self._player.ready(bet), self._loop)

    def move(self, action: str, to: int | None = None) -> bool:
        return _wait(self._player.move(action, to), self._loop)

    def buy(self, chips: int | None = None) -> None:
        _wait(self._player.buy(chips), self._loop)

    def leave(self) -> None:
        _wait(self._player.leave(), self._loop)

    def __iter__(self) -> Iterator[Event]:
        while (event := _wait(anext(self._player, None), self._loop)) is not None:
            yield event

    def _read(self, value: Callable[[], _T]) -> _T:
        """On the client's own thread, where no datagram is half handled."""

        async def read() -> _T:
            return value()

        return value() if self._loop.is_closed() else _wait(read(), self._loop)


def _visiting(
    visit: Callable[_P, AbstractAsyncContextManager[client.Player]],
) -> Callable[_P, AbstractContextManager[Player]]:
    @contextmanager
    @wraps(visit)
    def blocking(*args: _P.args, **kwargs: _P.kwargs) -> Iterator[Player]:
        with _loop_in_thread() as loop:
            context = visit(*args, **kwargs)
            player = _wait(context.__aenter__(), loop)
            try:
                yield Player(player, loop)
            finally:
                _wait(context.__aexit__(None, None, None), loop)

    return blocking


def _calling(call: Callable[_P, Awaitable[_T]]) -> Callable[_P, _T]:
    @wraps(call)
    def blocking(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        with _loop_in_thread() as loop:
            return _wait(call(*args, **kwargs), loop)

    return blocking


join = _visiting(client.join)
watch = _visiting(client.watch)
find_rooms = _calling(client.find_rooms)

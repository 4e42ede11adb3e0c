"""The client for scripts: the same calls as `felt.client`, without `async` and `await`.

A thread of its own keeps the seat alive while the script thinks.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager, contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from felt import client
from felt.audit.verdicts import Verdict
from felt.cards import Card
from felt.engine.interface.events import Event, Turn
from felt.engine.interface.rules import Rules
from felt.engine.interface.view import View
from felt.engine.tournament.standings import Standings

__all__ = ["Player", "find_rooms", "join", "standings", "tournaments", "watch"]

_T = TypeVar("_T")
_P = ParamSpec("_P")


def _wait(work: Awaitable[_T], loop: asyncio.AbstractEventLoop) -> _T:
    future = asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, timeout=None), loop)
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


def _mirrored(name: str) -> Any:
    """The property of that name of `felt.client.Player`."""
    get = getattr(client.Player, name).fget
    return property(wraps(get)(lambda self: self._read(lambda: get(self._player))))


class Player:
    """See `felt.client.Player`."""

    rules: Rules = _mirrored("rules")
    tournament: str | None = _mirrored("tournament")
    place: int | None = _mirrored("place")
    prize: int = _mirrored("prize")
    round: int = _mirrored("round")
    chips: int = _mirrored("chips")
    can_ready: bool = _mirrored("can_ready")
    turn: Turn | None = _mirrored("turn")
    view: View | None = _mirrored("view")
    sitting_out: bool = _mirrored("sitting_out")
    waiting_for_big_blind: bool = _mirrored("waiting_for_big_blind")
    can_show: bool = _mirrored("can_show")
    topping_up: int = _mirrored("topping_up")
    paused: bool = _mirrored("paused")
    opener: str | None = _mirrored("opener")
    is_opener: bool = _mirrored("is_opener")
    private: bool = _mirrored("private")
    events: Sequence[Event] = _mirrored("events")
    hole_cards: tuple[Card, ...] = _mirrored("hole_cards")
    board: tuple[Card, ...] = _mirrored("board")

    def __init__(self, player: client.Player, loop: asyncio.AbstractEventLoop) -> None:
        self._player, self._loop = player, loop
        self.table: str = player.table
        self.seat: int | None = player.seat
        self.name: str | None = player.name
        self.resumed: bool = player.resumed
        self.fingerprint: str | None = player.fingerprint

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

    def sit_out(self) -> bool:
        return _wait(self._player.sit_out(), self._loop)

    def sit_in(self, post: bool = False) -> bool:
        return _wait(self._player.sit_in(post), self._loop)

    def more_time(self) -> bool:
        return _wait(self._player.more_time(), self._loop)

    def show(self) -> bool:
        return _wait(self._player.show(), self._loop)

    def say(self, text: str) -> None:
        _wait(self._player.say(text), self._loop)

    def pause(self) -> bool:
        return _wait(self._player.pause(), self._loop)

    def resume(self) -> bool:
        return _wait(self._player.resume(), self._loop)

    def set_blinds(self, small: int, big: int) -> bool:
        return _wait(self._player.set_blinds(small, big), self._loop)

    def remove(self, name: str) -> bool:
        return _wait(self._player.remove(name), self._loop)

    def call_off(self, division: str = "chips") -> bool:
        return _wait(self._player.call_off(division), self._loop)

    def standings(self, timeout: float = 10) -> Standings:
        return _wait(self._player.standings(timeout), self._loop)

    def link(self) -> str:
        return _wait(self._player.link(), self._loop)

    def leave(self) -> None:
        _wait(self._player.leave(), self._loop)

    def __iter__(self) -> Iterator[Event]:
        while (event := _wait(anext(self._player, None), self._loop)) is not None:
            self.table, self.seat = self._player.table, self._player.seat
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
standings = _calling(client.standings)
tournaments = _calling(client.tournaments)

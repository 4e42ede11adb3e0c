"""The Textual program, and how it begins and ends."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from typing import ClassVar, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from felt.errors import printable
from felt_terminal.fullscreen.ink import FAINT, words

T = TypeVar("T")


class Program(App[None]):
    """Shows the screens that its `plot` asks for, and ends with it. Quitting cancels the plot."""

    CSS = """
    Screen { background: #101614; color: #eef2ee; overflow: hidden; }
    #status { height: 100%; content-align: center middle; }
    """
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True), ("q", "quit")]

    def __init__(self, plot: Callable[["Program"], Awaitable[None]]) -> None:
        super().__init__()
        self.farewell: list[str] = []
        self.failure: Exception | None = None
        self._plot, self._status = plot, Static(words("Looking for the room…", FAINT), id="status")
        self._unfolding: asyncio.Task[None] | None = None

    def compose(self) -> ComposeResult:
        yield self._status

    def on_mount(self) -> None:
        self._unfolding = asyncio.create_task(self._unfold())

    async def on_unmount(self) -> None:
        await self.wind_up()

    async def wind_up(self) -> None:
        """Cancel the plot once, and let it leave its table."""
        if task := self._unfolding:
            if not task.cancelling():
                task.cancel()
            await asyncio.wait([task])

    def say(self, status: str) -> None:
        """What is shown between screens."""
        self._status.update(words(status, FAINT))

    async def ask(self, screen: Screen[T]) -> T:
        answers: asyncio.Queue[T | None] = asyncio.Queue()
        await self.push_screen(screen, answers.put_nowait)
        answer = await answers.get()
        assert answer is not None
        return answer

    async def _unfold(self) -> None:
        try:
            await self._plot(self)
        except Exception as error:  # raised again once the terminal is itself
            self.failure = error
        self.exit()


async def show(program: Program) -> None:
    """Run it until it ends or this is cancelled; then say goodbye, or fail, on the normal screen."""
    # Textual draws on the original standard error, which need not be the terminal.
    errors = sys.__stderr__
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
    running = asyncio.create_task(program.run_async())
    try:
        await asyncio.wait([running])
    finally:
        await program.wind_up()
        program.exit()
        await running
        sys.__stderr__ = errors  # type: ignore[misc]
        for line in program.farewell:
            print(printable(line), flush=True)
    if program.failure:
        raise program.failure
    if program.return_code:
        sys.exit(program.return_code)

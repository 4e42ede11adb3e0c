"""The Textual program, and how it begins and ends."""

import asyncio
import io
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from felt.base.errors import printable
from felt_terminal.fullscreen.styles import FAINT, words

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

T = TypeVar("T")


class Program(App[None]):
    """Shows the screens that its `flow` asks for, and ends with it. Quitting cancels the flow."""

    CSS = """
    Screen { background: #101614; color: #eef2ee; overflow: hidden; }
    #status { height: 100%; content-align: center middle; }
    """
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True), ("q", "quit")]

    def __init__(self, flow: Callable[["Program"], Awaitable[None]]) -> None:
        super().__init__()
        self.farewell: list[str] = []
        self.failure: Exception | None = None
        self._flow, self._status = flow, Static(words("Looking for the room…", FAINT), id="status")
        self._flow_task: asyncio.Task[None] | None = None
        self._cancelled = False

    def compose(self) -> ComposeResult:
        yield self._status

    def on_mount(self) -> None:
        self._flow_task = asyncio.create_task(self._run_flow())

    async def on_unmount(self) -> None:
        await self.cancel_flow()

    async def cancel_flow(self) -> None:
        """Cancel the flow once, and let it leave its table."""
        if task := self._flow_task:
            # `task.cancelling()` would not do: a timeout inside the flow counts there.
            if not self._cancelled:
                self._cancelled = task.cancel()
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

    async def _run_flow(self) -> None:
        try:
            await self._flow(self)
        except Exception as error:  # raised again once the terminal is itself
            self.failure = error
        self.exit()


class _Terminal(io.FileIO):
    """Standard output, which outlives its window: after a failed write Textual would wait for ever."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


async def show(program: Program) -> None:
    """Run it until it ends or this is cancelled; then say goodbye, or fail, on the normal screen."""
    # Textual draws on the original standard error, which need not be the terminal.
    errors = sys.__stderr__
    terminal = io.BufferedWriter(_Terminal(sys.stdout.fileno(), "w", closefd=False))
    sys.__stderr__ = io.TextIOWrapper(terminal, "utf-8", "replace")  # type: ignore[misc]
    running = asyncio.create_task(program.run_async())
    try:
        await asyncio.wait([running])
    finally:
        await program.cancel_flow()
        program.exit()
        await running
        sys.__stderr__ = errors  # type: ignore[misc]
        for line in program.farewell:
            print(printable(line), flush=True)
    if program.failure:
        raise program.failure
    if program.return_code:
        sys.exit(program.return_code)

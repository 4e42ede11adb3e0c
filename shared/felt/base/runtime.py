"""Running a process: its event loop, its signals, its standard input and its logs."""

import asyncio
import gc
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any, TypeVar

T = TypeVar("T")
_COLLECT_SECONDS = 0.2


def new_loop() -> asyncio.AbstractEventLoop:
    """uvloop where it is installed; else the selector loop, since Windows's default has no `add_reader`."""
    try:
        import uvloop
    except ImportError:
        return asyncio.SelectorEventLoop()
    return uvloop.new_event_loop()


def run(work: Coroutine[Any, Any, T]) -> T:
    gc.freeze()  # what the imports made lives for ever, and need not be searched for garbage again
    with asyncio.Runner(loop_factory=new_loop) as runner:
        return runner.run(work)


async def cancel_all(*tasks: asyncio.Task[Any]) -> None:
    """Returns once they have ended, however they did."""
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@asynccontextmanager
async def in_background(*works: Coroutine[Any, Any, None]) -> AsyncIterator[list[asyncio.Task[None]]]:
    """Unlike a TaskGroup, it cancels them when the block ends, and lets the block's error out as it is."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        yield tasks
    finally:
        await cancel_all(*tasks)


async def collect_often() -> None:
    """Keep the pauses of a process with many tables short.

    The collector waits for growth, so where objects only replace each other it has all of them to search
    when it does run. Old garbage is then left to a full search, once an hour.
    """
    for turn in count(1):
        await asyncio.sleep(_COLLECT_SECONDS)
        gc.collect(1 if turn % round(3600 / _COLLECT_SECONDS) else 2)


def take_standard_input() -> int:
    """Move standard input to a new descriptor, for a thread to wait on. The null device takes its place.

    Windows lets one call at a time use a pipe. Some DLLs, numpy's among them, examine descriptor 0 as they
    load, so a thread that waits there would hold up the import until the next byte came.
    """
    if sys.stdin is None:  # started without one, so descriptor 0 is by now some other file
        return os.open(os.devnull, os.O_RDONLY)
    taken, null = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(null, 0)
    os.close(null)
    return taken


async def until_stopped(work: Coroutine[Any, Any, None], also: Callable[[], object] | None = None) -> None:
    """Run `work` until it ends, a signal asks the process to stop, or the blocking call `also` returns.

    Stopping cancels the work once, and lets it clean up.
    """
    loop, task = asyncio.get_running_loop(), asyncio.create_task(work)

    stopping = False

    def cancel() -> None:
        nonlocal stopping  # `task.cancelling()` would not do: a timeout inside the task raises that too
        stopping = stopping or task.cancel()

    def stop(*_: object) -> None:
        with suppress(RuntimeError):  # the loop has closed already
            loop.call_soon_threadsafe(cancel)

    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under nohup, a hang-up is meant to be ignored.
    numbers = [n for n in numbers if n.name != "SIGHUP" or signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, stop) for number in numbers}
    if also is not None:
        threading.Thread(target=lambda: stop(also()), daemon=True).start()
    try:
        await asyncio.wait([task])
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if not task.cancelled():
        task.result()


def configure_logs(service: str, level: str) -> None:
    """To standard error: for people on a terminal, and JSON lines anywhere else."""
    import structlog
    from structlog import dev, processors

    # The default traceback shows local variables, and those can be keys and hidden cards.
    console = dev.ConsoleRenderer(exception_formatter=dev.plain_traceback, colors=sys.platform != "win32")
    ending = [console] if sys.stderr.isatty() else [processors.format_exc_info, processors.JSONRenderer()]
    structlog.configure(
        processors=[
            lambda _logger, _method, line: {"service": service, **line},
            processors.add_log_level,
            processors.TimeStamper(fmt="iso"),
            *ending,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )

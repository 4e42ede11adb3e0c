"""A progress bar on standard error, for a person who is left waiting."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE_SECONDS = 0.5


@contextmanager
def progress_bar(title: str, total: int | None, *, printing: bool = False) -> Iterator[Callable[[int], None]]:
    """Yields what to call with each amount done. Work that is `printing` to the terminal shows itself."""
    if not sys.stderr.isatty() or (printing and sys.stdout.isatty()):
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, shown_at = bar.add_task(escape(title), total=total), time.monotonic() + _PATIENCE_SECONDS
    with ExitStack() as stack:

        def advance(amount: int) -> None:
            bar.advance(task, amount)
            if not bar.live.is_started and time.monotonic() > shown_at:
                stack.enter_context(bar)

        yield advance

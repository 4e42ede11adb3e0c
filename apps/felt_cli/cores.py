"""For the commands that spread their work over processes."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable


def usable_cores() -> int:
    """Windows can wait for only so many processes at once."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else min(os.cpu_count() or 1, 61)


def follow_parent(end: Callable[[], object]) -> None:
    """Have `end` called, in a thread, when the process that started this one has gone."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            end()

    threading.Thread(target=watch, daemon=True).start()

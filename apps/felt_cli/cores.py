"""For the commands that spread their work over processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import TypeVar

from felt.base.errors import FeltError

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_PER_WORKER = 2  # the one that it is doing, and its next
_MAX_HELD_RESULTS = 100  # that wait for an earlier one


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


def map_on_cores(
    work: Callable[[Job], Result], jobs: Iterable[Job], cores: int
) -> Generator[Result, None, None]:
    """The jobs' results, in order. This process does its share, and begins while the others are starting."""
    if cores < 2:
        yield from map(work, jobs)
        return
    workers, others = cores - 1, set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _begin_as_worker)
    results: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            if sum(not result.done() for result in results) < _JOBS_PER_WORKER * workers:
                results.append(pool.submit(work, job))
            else:
                results.append(Future())
                results[-1].set_result(work(job))
            while results and (results[0].done() or len(results) > _MAX_HELD_RESULTS):
                yield results.popleft().result()
        yield from (result.result() for result in results)
    except BrokenExecutor:
        raise FeltError("One of this command's processes was killed; run it again.") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:  # or Ctrl-C would wait for their work
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _begin_as_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    follow_parent(lambda: os._exit(1))

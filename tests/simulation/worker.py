"""What each process of a long run does. A new process can import this, and not a package's `__main__`."""

import gc
import signal
from collections import Counter

from simulation.evening import BrokenPromiseError, simulate


def attempt(seed):
    try:
        world = simulate(seed)
    except BrokenPromiseError as error:
        return str(error), Counter(), error.trace
    return None, world.promises.tally, world.trace


def summary(seed):
    return attempt(seed)[:2]


def prepare_worker():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()
    gc.set_threshold(50_000)

"""Run many seeds of the fault simulation, on all cores."""

import argparse
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from multiprocessing import get_context

from simulation.worker import attempt, prepare_worker, summary

REPORT_SECONDS = 30


class Progress:
    def __init__(self, first):
        self.total, self.failed = Counter(), 0
        self._first, self._done = first, 0
        self._began = self._reported = time.monotonic()

    def add(self, error, tally):
        self.total.update(tally)
        self._done += 1
        if error:
            self.failed += 1
            print(error, flush=True)
        if time.monotonic() > self._reported + REPORT_SECONDS:
            self.report()

    def report(self):
        self._reported = time.monotonic()
        tournaments = sum(count for what, count in self.total.items() if what.startswith("tournaments ended"))
        print(
            f"{self._done - self.failed:,} passed, {self.failed:,} failed, from seed {self._first}: "
            f"{self.total['dealt']:,} rounds and {tournaments:,} tournaments, "
            f"in {self._reported - self._began:,.0f} s",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(prog="scripts/simulate", description=__doc__)
    parser.add_argument("--seeds", type=int, default=10_000, help="how many")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    parser.add_argument("--seed", type=int, help="just this one")
    parser.add_argument("--trace", action="store_true", help="with --seed, print all that happened")
    options = parser.parse_args()
    if options.seed is not None:
        error, _, trace = attempt(options.seed)
        print(*(trace if options.trace else ()), error or "passed", sep="\n")
        return bool(error)
    progress, seeds = Progress(options.first), range(options.first, options.first + options.seeds)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), get_context("spawn").Pool(options.jobs, prepare_worker) as pool:
        for error, tally in pool.imap(summary, seeds):
            progress.add(error, tally)
    print(", ".join(f"{count:,} {what}" for what, count in sorted((+progress.total).items())))
    progress.report()
    return bool(progress.failed)


if __name__ == "__main__":
    sys.exit(main())

"""Run many seeds of the fault simulation, on all cores."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from simulation.evening import BrokenPromiseError, simulate


def attempt(seed):
    try:
        world = simulate(seed)
    except BrokenPromiseError as error:
        return str(error), Counter(), error.trace
    return None, world.promises.tally, world.trace


def summary(seed):
    return attempt(seed)[:2]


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
    failed, total = 0, Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for error, tally in pool.map(
            summary, range(options.first, options.first + options.seeds), chunksize=10
        ):
            total += tally
            if error:
                failed += 1
                print(error, flush=True)
    print(", ".join(f"{count:,} {what}" for what, count in sorted(total.items())))
    print(f"{options.seeds - failed} passed, {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

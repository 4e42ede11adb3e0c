"""Measure the house bot against two baselines, and the engine's speed against PokerKit's.

PYTHONPATH=tests python benchmarks/holdem.py [--hands N] [FOLDER_OF_PHH_FILES]
"""

import argparse
import statistics
import time
import tomllib
import warnings
from collections import deque
from pathlib import Path

from pokerkit import HandHistory

from felt.games.poker.phh.playback import play_back
from support.poker import always_call, at_random, big_blinds_won


def compare_engines(folder: Path) -> None:
    """Both parse each file's text and play it to the end."""
    texts = [path.read_text() for path in sorted(folder.glob("*.phh"))]
    engines = {
        "felt": lambda text: play_back(tomllib.loads(text)),
        "pokerkit": lambda text: deque(HandHistory.loads(text), maxlen=0),
    }
    rates: dict[str, list[float]] = {name: [] for name in engines}
    with warnings.catch_warnings(action="ignore"):
        for _ in range(7):
            for name, engine in engines.items():
                began = time.process_time()
                deque(map(engine, texts), maxlen=0)
                rates[name].append(len(texts) / (time.process_time() - began))
    ours, theirs = map(statistics.median, rates.values())
    print(f"{len(texts)} hands: felt {ours:.0f} a second, pokerkit {theirs:.0f}, ratio {ours / theirs:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--hands", type=int, default=5000)
    options = parser.parse_args()
    if options.folder:
        compare_engines(options.folder)
    for opponent in (always_call, at_random) if options.hands else ():
        for seats in (2, 6):
            margin, interval = big_blinds_won(opponent, seats, options.hands, seed=2)
            against = f"{seats - 1} {opponent.__name__}"
            print(f"against {against}: {margin:+.0f} ± {interval:.0f} big blinds a hundred hands")


if __name__ == "__main__":
    main()

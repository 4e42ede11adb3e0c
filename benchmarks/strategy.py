"""Time the analyser and the simulation, and check long simulations against the exact edge.

PYTHONPATH=tests python benchmarks/strategy.py [--rlcard PYTHON | --release-one | --rounds N]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from itertools import combinations_with_replacement

from release_one import release_one_environment

from felt.cards.odds.ranks import RANKS, VALUES
from felt.engine.menu import build_rules
from felt.games.blackjack.strategy.chart import edge_pct
from felt.games.blackjack.strategy.simulation import Session
from felt.games.blackjack.strategy.strategies import StrategyBot
from felt.games.blackjack.strategy.values import column
from felt.strategy import move_values
from felt_cli.commands.simulate import play_rounds

ROUNDS = 20_000
SIMULATED = 100_000, 1_000_000  # the first is the command's default
# Its quickest loop: no agent objects and no trajectories. It has only hit and stand, and one deck.
RLCARD = f"""
import time, rlcard
env = rlcard.make("blackjack", config={{"seed": 1}})
began = time.process_time()
for _ in range({ROUNDS}):
    state, _ = env.reset()
    while not env.is_over():
        state, _ = env.step(0 if state["obs"][0] < 17 else 1)
    env.get_payoffs()
print({ROUNDS} / (time.process_time() - began))
"""


def time_advice() -> None:
    """Every two-card hand against every up card, each for the first time."""
    import felt.games.blackjack.strategy.analyser  # noqa: F401  (importing numpy is no part of a hand's time)

    for what, rules in ("a hand", build_rules({"max_hands": 1})), ("a pair with its split", build_rules({})):
        times = []
        for hand in combinations_with_replacement(RANKS, 2):
            for up in RANKS if rules.max_hands == 1 or hand[0] == hand[1] else ():
                began = time.process_time()
                move_values(rules, hand, up)
                times.append(1000 * (time.process_time() - began))
        print(f"{what}: median {statistics.median(times):.1f} ms, slowest {max(times):.0f} ms")


def felt(environment: Mapping[str, str], cache: str, *arguments: str) -> tuple[float, float, float]:
    """A whole command's seconds, on the clock and of CPU, and the edge that it prints."""
    began, before = time.monotonic(), os.times()
    printed = subprocess.check_output(
        [sys.executable, "-m", "felt_cli", *arguments, "--rules", "vegas", "--json"],
        env={**environment, "XDG_CACHE_HOME": cache},
    )
    return time.monotonic() - began, sum(os.times()[2:4]) - sum(before[2:4]), json.loads(printed)["edge_pct"]


def compare_with_release_one() -> None:
    """Five alternating runs. Each starts with no chart, so the first command leaves one for the others."""
    versions = {"release one": release_one_environment(), "today": os.environ}
    commands = {
        "odds, cold": ["odds"],
        "odds, cached": ["odds"],
        **{f"simulate, {n:,} rounds": ["simulate", "--seed", "1", "--rounds", str(n)] for n in SIMULATED},
    }
    runs = {(what, version): [] for what in commands for version in versions}
    for _ in range(5):
        for version, environment in versions.items():
            with tempfile.TemporaryDirectory() as cache:
                for what, arguments in commands.items():
                    runs[what, version].append(felt(environment, cache, *arguments))
    for what in commands:
        (then, then_cpu, then_edge), (now, cpu, edge) = (
            map(statistics.median, zip(*runs[what, version], strict=True)) for version in versions
        )
        if abs(edge - then_edge) > 1e-9:
            raise SystemExit(f"felt {what} gives an edge of {edge}, and release one gave {then_edge}.")
        print(
            f"felt {what}: {now:.2f} s ({cpu:.2f} of CPU), against release one's {then:.2f} "
            f"({then_cpu:.2f}): {then / now:.2f} times as fast"
        )


def time_simulation(rlcard: str | None) -> None:
    rules = build_rules({})
    chart = {up: column(rules, up) for up in VALUES}
    rates: dict[str, list[float]] = {}
    for seed in range(5):
        for strategy, rounds in ("basic", ROUNDS), ("counter", ROUNDS), ("exact", 200):
            began = time.process_time()
            Session(rules, seed, 0, rounds, rounds).play(StrategyBot(strategy, lambda _, up: chart[up]))
            rates.setdefault(strategy, []).append(rounds / (time.process_time() - began))
        if rlcard:
            rates.setdefault("RLCard", []).append(float(subprocess.check_output([rlcard, "-c", RLCARD])))
    for name, each in rates.items():
        print(f"{name}: {statistics.median(each):,.0f} rounds a second on one core")


def check_edges(rounds: int) -> None:
    """The exact figures are for a fresh shoe every round."""
    for name in "vegas", "european", "classic", "instant21":
        rules = build_rules({"base": name, "penetration": 0.0})
        tally = play_rounds(rules, "basic", rounds, seed=1)
        exact = edge_pct([column(rules, up).chart_value for up in VALUES])
        apart = (tally.edge_pct - exact) / tally.stderr_pct
        print(
            f"{name}: {tally.edge_pct:.3f} ± {tally.stderr_pct:.3f}%, exact {exact:.3f}%, {apart:+.1f} errors"
        )
    for strategy in "basic", "counter":
        tally = play_rounds(build_rules({"penetration": 0.85}), strategy, 2 * rounds, seed=1)
        print(f"{strategy}, 85% of six decks dealt: {tally.edge_pct:.3f} ± {tally.stderr_pct:.3f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rlcard", metavar="PYTHON", help="a Python that has rlcard installed")
    parser.add_argument("--rounds", type=int, help="check the edges over so many rounds, and time nothing")
    parser.add_argument("--release-one", action="store_true", help="time whole commands beside release one's")
    options = parser.parse_args()
    if options.rounds:
        check_edges(options.rounds)
    elif options.release_one:
        compare_with_release_one()
    else:
        time_advice()
        time_simulation(options.rlcard)


if __name__ == "__main__":
    main()

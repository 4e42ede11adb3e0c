"""Time the analyser and the simulation, and check long simulations against the exact edge.

python benchmarks/strategy.py [--rlcard PYTHON] [--rounds N]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import combinations_with_replacement

from felt.cards.odds.ranks import RANKS, VALUES
from felt.engine.menu import build_rules
from felt.games.blackjack.strategy.chart import edge_pct
from felt.games.blackjack.strategy.simulation import Session
from felt.games.blackjack.strategy.strategies import StrategyBot
from felt.games.blackjack.strategy.values import column
from felt.strategy import move_values
from felt_cli.commands.simulate import play_rounds

ROUNDS = 20_000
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


def time_odds() -> None:
    with tempfile.TemporaryDirectory() as cache:
        for what in "cold", "cached":
            began, before = time.monotonic(), os.times()
            done = subprocess.run(
                [sys.executable, "-m", "felt_cli", "odds", "--rules", "vegas", "--json"],
                env=os.environ | {"XDG_CACHE_HOME": cache},
                capture_output=True,
                check=True,
            )
            cpu, edge = sum(os.times()[2:4]) - sum(before[2:4]), json.loads(done.stdout)["edge_pct"]
            print(
                f"felt odds, {what}: {time.monotonic() - began:.1f} s, {cpu:.1f} s of CPU; edge {edge:.4f}%"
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
    options = parser.parse_args()
    if options.rounds:
        check_edges(options.rounds)
    else:
        time_advice()
        time_odds()
        time_simulation(options.rlcard)


if __name__ == "__main__":
    main()

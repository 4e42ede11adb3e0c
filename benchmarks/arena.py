"""Time the arena beside RLCard and OpenSpiel, on one core.

python benchmarks/arena.py [--peers PYTHON] [--runs N]

That Python has `rlcard` and `open_spiel`. Each case runs in a process of its own, the cases take turns, and
only CPU time counts. At every step each library makes what it shows a player.
"""

import argparse
import statistics
import subprocess
import sys

TIMER = """
import time
for _ in range(200):
    play()
rounds, began = 0, time.process_time()
while time.process_time() - began < 0.5:
    for _ in range(50):
        play()
    rounds += 50
print(rounds / (time.process_time() - began))
"""
FELT = """
from felt.arena import Arena
arena = Arena({rules!r}, players={players}, seed=1)
def play():
    view = arena.reset()
    while view:
        view = arena.step({move})
    return arena.nets
"""
# Its quickest loop: no agent objects and no trajectories.
RLCARD = """
import rlcard
env = rlcard.make({game!r}, config={{"seed": 1}})
def play():
    state, _ = env.reset()
    while not env.is_over():
        state, _ = env.step({move})
    return env.get_payoffs()
"""
# It leaves dealing to its caller. All cards are equally likely, so any of the legal ones is drawn.
OPEN_SPIEL = """
import random, pyspiel
game = pyspiel.load_game({game})
def play():
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(random.choice(state.legal_actions()))
        else:
            state.observation_tensor(), state.legal_actions()
            state.apply_action({move})
    return state.returns()
"""
CHECK_DOWN = '"call" if view.to_call else "check"'
DRAW_TO_17 = '"decline" if "decline" in view.actions else "hit" if view.total < 17 else "stand"'
CASES = {
    "Heads-up no-limit hold'em, checked down": {
        "Felt": FELT.format(rules="holdem", players=2, move=CHECK_DOWN),
        "RLCard": RLCARD.format(game="no-limit-holdem", move="1"),
        "OpenSpiel": OPEN_SPIEL.format(game='pyspiel.hunl_game_string("fcpa")', move="1"),
        "RLCard, fixed limit": RLCARD.format(
            game="limit-holdem", move='0 if 0 in state["legal_actions"] else 3'
        ),
    },
    "Blackjack, drawing to 17": {
        "Felt": FELT.format(rules="vegas", players=1, move=DRAW_TO_17),
        "RLCard": RLCARD.format(game="blackjack", move='0 if state["obs"][0] < 17 else 1'),
        "OpenSpiel": OPEN_SPIEL.format(
            game='"blackjack"', move="0 if state.get_best_player_total(0) < 17 else 1"
        ),
    },
}


def rate(python: str, source: str) -> float:
    return float(subprocess.check_output([python, "-c", source + TIMER]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has rlcard and open_spiel installed")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    for title, sources in CASES.items():
        rates: dict[str, list[float]] = {name: [] for name in sources if options.peers or name == "Felt"}
        for _ in range(options.runs):
            for name, each in rates.items():
                each.append(rate(sys.executable if name == "Felt" else options.peers, sources[name]))
        print(f"{title}: rounds a second, as the median and the range")
        for name, each in rates.items():
            ratio = statistics.median(own / other for own, other in zip(rates["Felt"], each, strict=True))
            against = "" if name == "Felt" else f"; Felt makes {ratio:.2f} times as many"
            print(f"  {name}: {statistics.median(each):,.0f} ({min(each):,.0f} to {max(each):,.0f}){against}")


if __name__ == "__main__":
    main()

"""Learn blackjack from nothing by Q-learning, and score the result against the exact analyser.

    pip install '.[rl]'
    python examples/learn_blackjack.py [ROUNDS]      # writes learned_blackjack.json where it is run

This file is also a bot, which plays what it has learned:

    felt simulate --strategy examples/learn_blackjack.py
    felt bot --strategy examples/learn_blackjack.py
"""

import json
import random
import sys
import time
from collections import Counter, defaultdict
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from felt.arena import Arena, Encoding, View, gymnasium_env
from felt.strategy import move_values

RULES = {"base": "vegas", "insurance": False}  # a side bet, which only a counter should take
LEARNED = Path("learned_blackjack.json")
ENCODING = Encoding(RULES, players=1)

Values = dict[str, dict[str, float]]  # by state, what each action is thought to win


def state_of(observation: np.ndarray) -> str:
    """Every number in blackjack's observation is 0 or 1, so the places of the ones name a state."""
    return str(observation.nonzero()[0].tolist())


def learn(rounds: int) -> Values:
    env, chance = gymnasium_env(RULES), random.Random(1)
    values: Values = defaultdict(lambda: defaultdict(float))
    tries: dict[str, Counter[str]] = defaultdict(Counter)

    def choose(state: str, legal: list[str]) -> str:
        """The best, with a bonus for what has seldom been tried."""
        worth, tried = values[state], tries[state]
        return max(legal, key=lambda action: worth[action] + 3 / (tried[action] + chance.random()) ** 0.5)

    env.reset(seed=1)
    for _ in range(rounds):
        (seen, _), over, path = env.reset(), False, []
        while not over:
            state = state_of(seen["observation"])
            legal = list(compress(ENCODING.actions, seen["action_mask"].tolist()))
            action = choose(state, legal)
            if not (path and path[-1][2] == "split"):  # split hands share one reward, which goes to the split
                path.append((state, legal, action))
            seen, reward, over, _, _ = env.step(ENCODING.actions.index(action))
        for state, legal, action in reversed(path):
            tries[state][action] += 1
            values[state][action] += (reward - values[state][action]) / tries[state][action]
            reward = max(values[state][each] for each in legal)
    return values


@cache
def learned() -> Values:
    return json.loads(LEARNED.read_text())


def act(view: View) -> str:
    if "decline" in view.actions:
        return "decline"
    worth = learned().get(state_of(ENCODING.observation(view)), {})
    return max(view.actions, key=lambda action: worth.get(action, -1))


@cache
def exact_values(hand: tuple[str, ...], up: str) -> dict[str, float]:
    return move_values("vegas", hand, up)


def score(rounds: int = 3000) -> None:
    """Each move costs what the best one was worth, less what it was worth itself."""
    arena, costs = Arena(RULES, players=1, seed=2), []
    for _ in range(rounds):
        view = arena.reset()
        while view:
            action = act(view)
            exact = exact_values(tuple(sorted(card.rank for card in view.cards)), view.up.rank)
            costs.append(max(exact[move] for move in view.actions) - exact[action])
            view = arena.step(action)
    print(f"It makes the analyser's move in {costs.count(0) / len(costs):.1%} of {len(costs):,} decisions.")
    print(f"Its mistakes cost {100 * sum(costs) / rounds:.2f}% of a bet in each round.")


if __name__ == "__main__":
    rounds, began = int(sys.argv[1]) if sys.argv[1:] else 200_000, time.process_time()
    LEARNED.write_text(json.dumps(learn(rounds)))
    print(f"Learned from {rounds:,} rounds in {time.process_time() - began:.0f} s.")
    score()

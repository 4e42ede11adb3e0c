"""Whether a match's interval holds the truth, and how many hands its swapped seats and its equity save.

PYTHONPATH=tests python benchmarks/match.py [--only coverage|savings]

The bots play in this process, which changes no score.
"""

import argparse
import random
import re
from pathlib import Path
from statistics import variance
from types import SimpleNamespace

from felt.arena import load_bot
from support.matches import played_here

MATCHES, MATCH_HANDS = 200, 400
TRUTH = -12.5  # half a big blind, in half of its hands on the button


def blind_gambler(view):
    """It never looks at its cards, so against the caller only its folds cost it anything on average."""
    if not view.moves and random.random() < 0.5:
        return "fold"
    if "raise" in view.actions and (luck := random.random()) < 0.3:
        return ("raise", view.max_to) if luck < 0.02 else load_bot("raiser").act(view)
    return view.actions[1]


def coverage() -> None:
    held = 0
    for seed in range(MATCHES):
        random.seed(seed)
        per_100, margin = played_here([blind_gambler, "caller"], "holdem", MATCH_HANDS, seed)[0].of(0)
        held += abs(per_100 - TRUTH) <= margin
    print(f"The interval held {TRUTH} in {held} of {MATCHES} matches of {MATCH_HANDS} hands.")


def pushing(ranks: str):
    """All-in with a pair or with one of these ranks, and else it gives up."""

    def act(view):
        first, second = (card.rank for card in view.cards)
        if first == second or first in ranks or second in ranks:
            return ("raise", view.max_to) if "raise" in view.actions else "call"
        return "fold" if view.to_call else "check"

    return act


def savings(hands: int) -> None:
    """The hands that an interval of one width needs go by the variance of a hand."""
    page = (Path(__file__).parents[1] / "docs/bots.md").read_text("utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1], mine := {})
    pairs = {
        "the page's bot, caller": (SimpleNamespace(**mine), "caller"),
        "the page's bot, basic": (SimpleNamespace(**mine), "basic"),
        "random, caller": ("random", "caller"),
        "all-in with a pair or an ace, or with a king too": (pushing("A"), pushing("AK")),
    }
    print(f"Times fewer hands, from {hands:,} each: swapped seats, equity, both")
    for title, bots in pairs.items():
        random.seed(1)
        tally, deals = played_here(bots, "holdem", hands)
        plain = variance(hand.won[0] for deal in deals for hand in deal)
        swapped = variance(sum(hand.won[0] for hand in deal) for deal in deals) / 2
        equity = variance(hand.score[0] for deal in deals for hand in deal)
        both = variance(sum(hand.score[0] for hand in deal) for deal in deals) / 2
        figures = ", ".join(f"{plain / each:.1f}" for each in (swapped, equity, both))
        print(
            f"{title}: {figures} ({tally.of(0).per_100:+.0f} ± {tally.of(0).margin:.0f} per 100)", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["coverage", "savings"])
    parser.add_argument("--hands", type=int, default=6000, help="for each pair of bots")
    arguments = parser.parse_args()
    if arguments.only != "coverage":
        savings(arguments.hands)
    if arguments.only != "savings":
        coverage()

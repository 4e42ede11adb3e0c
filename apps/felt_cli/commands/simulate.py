"""`felt simulate`: playing on every core, and drawing the bankroll."""

import json
import os
import random
import sys
from collections.abc import Mapping
from contextlib import closing, redirect_stdout
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from felt.arena.bots import BotError, load_bot, name_of
from felt.base.chart_cache import on_disk
from felt.base.errors import BadInputError, FeltError, RefusedError, shown
from felt.cards.odds.ranks import VALUES
from felt.engine.strategy import STRATEGIES
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.chart import Column
from felt.games.blackjack.strategy.simulation import Session, Tally
from felt.games.blackjack.strategy.strategies import StrategyBot
from felt.games.blackjack.strategy.values import column
from felt_cli import options
from felt_cli.blackjack_options import BlackjackRuleSet, chosen_rules
from felt_cli.cores import map_on_cores, usable_cores
from felt_cli.progress import progress_bar

# The sessions are the same on any number of cores, and so is the result.
_SESSION_ROUNDS, _EXACT_SESSION_ROUNDS = 5000, 500
_PLOTTED_POINTS = 2000
_PICTURES = (".png", ".svg", ".pdf")
_MAX_ROUNDS = 10**10


def simulate(
    rounds: Annotated[int, Option(metavar="N", min=1, max=_MAX_ROUNDS, help="How many to play.")] = 100_000,
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed deals the same cards; by default a new one.")
    ] = None,
    strategy: options.Strategy = "basic",
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the bankroll there, as .png, .svg or .pdf.")
    ] = None,
    rules: BlackjackRuleSet = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    name, table = chosen_rules(config, rules)
    if plot:
        _check_plot(plot)
    seed = random.randrange(10**6) if seed is None else seed
    tally = play_rounds(table, strategy, rounds, seed)
    title = f"{strategy} at {name}, seed {seed}"
    if as_json:
        print(json.dumps({"rounds": rounds, "edge_pct": tally.edge_pct, "stderr_pct": tally.stderr_pct}))
    else:
        played = f"{rounds:,} round{'s' if rounds > 1 else ''}"
        error = "" if tally.stderr_pct is None else f", with a standard error of {tally.stderr_pct:.3f}"
        print(f"{title}: {tally.net:+,} chips in {played}, on bets of {tally.bets:,}.")
        print(f"House edge: {tally.edge_pct:.3f}%{error}.")
    if plot:
        _plot(tally, title, plot)


def play_rounds(rules: BlackjackRules, strategy: str, rounds: int, seed: int) -> Tally:
    with redirect_stdout(sys.stderr):
        load_bot(strategy)  # so that a bad one is refused at once
    size = _EXACT_SESSION_ROUNDS if strategy == "exact" else _SESSION_ROUNDS
    tally, every = Tally(), max(1, rounds // _PLOTTED_POINTS)
    with progress_bar("Dealing", rounds) as advance:
        chart = {up: column(rules, up, on_disk) for up in VALUES} if strategy in ("basic", "counter") else {}
        sessions = (
            Session(rules, seed, first, min(size, rounds - first), every) for first in range(0, rounds, size)
        )
        # A process takes about as long to start as two sessions do to play, or four by the chart.
        cores = min(usable_cores(), rounds // ((4 if chart else 2) * size))
        with closing(map_on_cores(partial(_play, strategy, chart), sessions, cores)) as parts:
            for part in parts:
                tally.add(part)
                advance(part.rounds)
    return tally


def _play(strategy: str, chart: Mapping[int, Column], session: Session) -> Tally:
    """Each session has a bot of its own. What a file prints must not get into the JSON."""
    if strategy in STRATEGIES:
        return session.play(StrategyBot(strategy, lambda _, up: chart[up]))
    random.seed(f"bot {session.seed} {session.first}")
    with redirect_stdout(sys.stderr):
        bot = load_bot(strategy)
        try:
            return session.play(bot)
        except RefusedError as refusal:
            raise BotError(f"{name_of(bot)} was refused: {refusal}") from None


def _check_plot(path: Path) -> None:
    """Before the rounds are played, rather than after."""
    if path.suffix.lower() not in _PICTURES:
        raise BadInputError(f"--plot takes a file ending in {', '.join(_PICTURES)}, not {shown(path.name)}.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadInputError(
            f"--plot: {shown(path, 200)} cannot be written; choose a file in a folder of yours."
        )
    if not find_spec("matplotlib"):
        raise FeltError("--plot needs matplotlib; install it with: pip install 'felt-casino[plot]'")


def _plot(tally: Tally, title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 5), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip((0, 0), *tally.marks, (tally.rounds, tally.net), strict=True), linewidth=1)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(title=title, xlabel="Rounds", ylabel="Bankroll: chips won or lost", xlim=(0, tally.rounds))
    axes.grid(alpha=0.3)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter("{x:,.10g}")
    figure.savefig(path)

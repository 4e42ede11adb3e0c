"""Commands for studying the game. They need no broker."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from felt_cli import options

if TYPE_CHECKING:
    from felt.games.blackjack.rules import BlackjackRules

app = Typer()

_MAX_ROUNDS = 10**10

_Rules = Annotated[str | None, Option(metavar="NAME", help="A rule set of blackjack; by default the room's.")]
Strategy = Annotated[
    str,
    Option(
        metavar="NAME",
        help="basic (the chart), counter (Hi-Lo, with a bet spread) or exact (remembers every card shown).",
    ),
]


def _blackjack(config: Path | None, rules: str | None) -> tuple[str, "BlackjackRules"]:
    from felt.engine.menu import build_menu
    from felt.games.blackjack.strategy.values import blackjack_rules
    from felt_cli.settings import load

    settings = load(config, rules=rules)
    menu = build_menu(settings.rule_sections, settings.rules or settings.default_rules)
    return menu.default, blackjack_rules(menu.rules[menu.default], menu.default)


@app.command()
def advise(
    hand: Annotated[str, Option(metavar="CARDS", help='Your cards, such as "T 6".')],
    up: Annotated[str, Option(metavar="CARD", help="The dealer's up card.")],
    shoe: Annotated[
        str | None,
        Option(metavar="COUNTS", help='The shoe before these cards left it, as "A=24,2=24,...,T=96".'),
    ] = None,
    rules: _Rules = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """The exact value of each legal move with a blackjack hand."""
    from felt.cards.odds.ranks import ACE
    from felt.engine.interface.advice import best_of
    from felt.games.blackjack.strategy.notation import parse_shoe
    from felt.games.blackjack.strategy.values import hand_values, insurance_value, read_deal

    _, table = _blackjack(config, rules)
    cards, shown, left = read_deal(table, hand, up, None if shoe is None else parse_shoe(shoe))
    values = hand_values(table, cards, shown, left)
    if as_json:
        print(json.dumps({"best": best_of(values), "ev": values}))
        return
    from felt_cli.study_sheets import show_values

    show_values(
        values, insurance_value(left) if table.insurance and shown == ACE and len(cards) == 2 else None
    )


@app.command()
def odds(rules: _Rules = None, as_json: options.Json = False, config: options.Config = None) -> None:
    """The strategy chart and the house edge of a rule set."""
    from felt.cards.odds.ranks import VALUES
    from felt.client.chart_cache import on_disk
    from felt.games.blackjack.strategy.values import best_edge_pct, column
    from felt_cli.study_sheets import chart_rows, show_odds

    name, table = _blackjack(config, rules)
    columns = {up: column(table, up, on_disk) for up in VALUES}
    if as_json:
        print(json.dumps({"edge_pct": best_edge_pct(table, on_disk), "chart": chart_rows(columns)}))
    else:
        show_odds(name, table, columns)


@app.command()
def simulate(
    rounds: Annotated[int, Option(metavar="N", min=1, max=_MAX_ROUNDS, help="How many to play.")] = 100_000,
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed deals the same cards; by default a new one.")
    ] = None,
    strategy: Strategy = "basic",
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the bankroll there, as .png, .svg or .pdf.")
    ] = None,
    rules: _Rules = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Play a strategy through the real table code, and measure the house edge."""
    import random

    from felt.engine.strategy import check_strategy
    from felt_cli import simulating

    name, table = _blackjack(config, rules)
    check_strategy(strategy)
    if plot:
        simulating.check_plot(plot)
    seed = random.randrange(10**6) if seed is None else seed
    tally = simulating.simulate(table, strategy, rounds, seed)
    title = f"{strategy} at {name}, seed {seed}"
    if as_json:
        print(json.dumps({"rounds": rounds, "edge_pct": tally.edge_pct, "stderr_pct": tally.stderr_pct}))
    else:
        played = f"{rounds:,} round{'s' * (rounds > 1)}"
        error = "" if tally.stderr_pct is None else f", with a standard error of {tally.stderr_pct:.3f}"
        print(f"{title}: {tally.net:+,} chips in {played}, on bets of {tally.bets:,}.")
        print(f"House edge: {tally.edge_pct:.3f}%{error}.")
    if plot:
        simulating.plot(tally, title, plot)


@app.command()
def review(
    file: Annotated[Path, Argument(help="A blackjack table's log, from 'felt export'; - is standard input.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Whose play to review.")] = None,
    everything: Annotated[bool, Option("--all", help="List every decision, not only the mistakes.")] = False,
    rules: Annotated[
        str | None, Option(metavar="NAME", help="The rules, for a log that does not hold its own.")
    ] = None,
    config: options.Config = None,
) -> None:
    """Each mistake in a log and what it cost; luck against skill."""
    from felt.base.errors import BadInputError, FeltError
    from felt.client.chart_cache import on_disk
    from felt.games.blackjack.strategy.review import BlackjackReviewer
    from felt_cli.log_reading import read_log_file
    from felt_cli.settings import load
    from felt_cli.study_sheets import show_review

    if not (name := load(config, name=name).name):
        raise BadInputError("Say whose play to review, with --name.")
    reviewer = BlackjackReviewer(name, _blackjack(config, rules)[1] if rules else None, on_disk)
    try:
        for _, event, _ in read_log_file(file):
            reviewer.see(event)
        show_review(reviewer.result(), everything=everything)
    except FeltError as error:
        error.args = (f"{file}: {error}",)
        raise


@app.command()
def scenario(
    files: Annotated[list[Path], Argument(help="Scenarios, in TOML.")],
    rules: Annotated[
        str | None, Option(metavar="NAME", help="The base for a scenario that names none.")
    ] = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Play one round from a stacked deck."""
    from felt.audit.scenario import Played, play_scenario
    from felt.base.errors import BadInputError, printable
    from felt.base.files import read_toml
    from felt.engine.menu import build_menu
    from felt_cli.settings import load
    from felt_terminal.commentary import Commentary
    from felt_terminal.screen import Screen

    settings = load(config, rules=rules)
    menu, screen, failed = (
        build_menu(settings.rule_sections, settings.rules or settings.default_rules),
        Screen(),
        False,
    )
    for path in files:
        try:
            played = play_scenario(read_toml(path), menu)
        except BadInputError as error:
            played = Played(error=str(error))
        failed |= played.error is not None
        if as_json:
            result = {"ok": played.error is None, "nets": played.nets, "cards_used": played.cards_used}
            print(json.dumps({"file": str(path), **result, "error": played.error}))
            continue
        commentary = Commentary(screen, played.game)
        for event in played.story:
            commentary.tell(event)
        if played.error:
            print(printable(f"{path}: {played.error}"), file=sys.stderr)
        else:
            screen.say(f"{path}: nets {played.nets}, {played.cards_used} cards used.", "green")
    raise Exit(1 if failed else 0)

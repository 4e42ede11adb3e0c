from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from felt.audit.coverage import Coverage
from felt.base.chart_cache import on_disk
from felt.base.errors import BadInputError, FeltError
from felt.engine.interface.bot import Review
from felt.engine.interface.sentences import sentence
from felt.games.blackjack.strategy.review import BlackjackReviewer
from felt_cli import options
from felt_cli.blackjack_options import chosen_rules
from felt_cli.log_files import read_log_file
from felt_cli.settings import load
from felt_terminal.screen import Screen


def review(
    file: Annotated[Path, Argument(help="A blackjack table's log, from 'felt export'; - is standard input.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Whose play to review.")] = None,
    everything: Annotated[bool, Option("--all", help="List every decision, not only the mistakes.")] = False,
    rules: Annotated[
        str | None, Option(metavar="NAME", help="The rules, for a log that does not hold its own.")
    ] = None,
    config: options.Config = None,
) -> None:
    if not (name := load(config, name=name).name):
        raise BadInputError("Say whose play to review, with --name.")
    reviewer = BlackjackReviewer(name, chosen_rules(config, rules)[1] if rules else None, on_disk)
    coverage = Coverage()
    try:
        for _, event, _ in read_log_file(file):
            reviewer.see(event)
            coverage.see(event)
        _show(reviewer.result(), everything=everything)
    except FeltError as error:
        error.args = (f"{file}: {error}",)
        raise
    if coverage.missing:
        Screen().say(f"This review leaves out {coverage.missing}, which the log does not hold.", "yellow")


def _show(review: Review, *, everything: bool) -> None:
    screen = Screen()
    listed = [decision for decision in review.decisions if everything or decision.mistake]
    for decision in listed:
        screen.say(
            sentence(f"Round {decision.round}: {decision.sentence}"), "red" if decision.mistake else ""
        )
    if listed:
        screen.say()
    for line in review.summary:
        screen.say(line, "bold")

"""`felt match`: its flags, and its result in words."""

import json
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import Annotated, TextIO

from typer import Argument, Option

from felt.arena import Arena
from felt.base.errors import BadInputError, printable, shown
from felt.engine.tournament.rules import TournamentRules
from felt.engine.tournament.schedule import first_rules
from felt_cli import options
from felt_cli.cores import usable_cores
from felt_cli.matches.gathering import play_match
from felt_cli.matches.plan import MOVE_SECONDS, SESSION_HANDS, Plan
from felt_cli.matches.poker import is_poker
from felt_cli.matches.session import Hand
from felt_cli.matches.tally import Estimate, Tally
from felt_cli.progress import progress_bar
from felt_cli.settings import load

_MAX_HANDS = 10**10
_MAX_SESSION_HANDS = 10**6
_MAX_SECONDS = 86_400


def match(
    bots: Annotated[
        list[str],
        Argument(
            metavar="BOT BOT...",
            help="A file such as ./mine.py, a house bot such as caller or basic, or acpc:COMMAND.",
        ),
    ],
    rules: Annotated[str, Option(metavar="NAME", help="A rule set of any game.")] = "holdem",
    hands: Annotated[int, Option(metavar="N", min=1, max=_MAX_HANDS, help="Over all seatings.")] = 10_000,
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed gives the same result; by default a new one.")
    ] = None,
    phh: Annotated[
        Path | None, Option(metavar="FILE", help="Save poker hands there, as a .phhs file.")
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="A bot's time for a move.")] = MOVE_SECONDS,
    session: Annotated[
        int, Option(metavar="N", min=1, max=_MAX_SESSION_HANDS, help="Start each bot afresh after N hands.")
    ] = SESSION_HANDS,
    cores: Annotated[int | None, Option(metavar="N", min=1, help="Use at most so many.")] = None,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Each deal is played again with the seats swapped, and an all-in is scored by its equity."""
    if len(bots) < 2:
        raise BadInputError(f"A match takes two bots or more, as in: felt match {bots[0]} caller")
    if not 0 < timeout <= _MAX_SECONDS:
        raise BadInputError(
            f"--timeout is above 0 and at most {_MAX_SECONDS:,} seconds, and not {timeout:g}."
        )
    menu = load(config, rules=rules).chosen_menu()
    table = menu.rules[menu.default]
    if isinstance(table, TournamentRules) and table.tournament:
        table = first_rules(table)
    Arena(table, len(bots))  # which refuses too many players
    chosen = random.randrange(10**6) if seed is None else seed
    plan = Plan(tuple(bots), table, hands, chosen, timeout, session, phh is not None)
    if hands < len(plan.seatings):
        raise BadInputError(f"One deal takes {len(plan.seatings)} hands, so --hands cannot be fewer.")
    if phh:
        _check_phh(phh, plan)
    os.environ.setdefault("PYTHONHASHSEED", "0")  # or the order of a bot's sets would differ by process
    with progress_bar("Dealing", hands) as advance, _saving(phh) as keep:
        workers = min(cores or usable_cores(), usable_cores())
        tally = play_match(plan, workers, advance=advance, warn=_warn, keep=keep)
    if as_json and seed is None:
        _warn(f"The seed was {chosen}.")
    print(_as_json(plan, tally) if as_json else "\n".join(_in_words(plan, tally, menu.default)))


def _warn(text: str) -> None:
    print(text, file=sys.stderr)


def _check_phh(path: Path, plan: Plan) -> None:
    if not is_poker(plan.rules):
        raise BadInputError(f"PHH is a format for poker, and these rules are for {plan.rules.game}.")
    if path.suffix.lower() != ".phhs":
        raise BadInputError(f"--phh takes a file ending in .phhs, as for many hands, not {shown(path.name)}.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadInputError(
            f"--phh: {shown(path, 200)} cannot be written; choose a file in a folder of yours."
        )


@contextmanager
def _saving(path: Path | None) -> Iterator[Callable[[Hand], None]]:
    """The file is not touched until there is a hand for it."""
    numbers = count(1)
    with ExitStack() as stack:

        @cache
        def opened(path: Path) -> TextIO:
            return stack.enter_context(path.open("w", encoding="utf-8", errors="replace"))

        def keep(hand: Hand) -> None:
            if path:
                opened(path).write(f"[{next(numbers)}]\n{hand.phh}\n")

        yield keep


def _as_json(plan: Plan, tally: Tally) -> str:
    players = [
        {"name": name, "per_100": tally.of(bot).per_100, "ci95": tally.of(bot).margin, "illegal": illegal}
        for bot, (name, illegal) in enumerate(zip(plan.bots, tally.illegal, strict=True))
    ]
    return json.dumps({"hands": plan.hands, "players": players})


def _in_words(plan: Plan, tally: Tally, rules_name: str) -> Iterator[str]:
    names, seatings = [printable(label) for label in plan.labels], len(plan.seatings)
    odd = plan.hands % seatings
    deals = f"{tally.deals:,} deal{'s' if tally.deals > 1 else ''} in {seatings} seatings"
    yield f"{plan.hands:,} hands of {rules_name}, seed {plan.seed}: {deals}" + (
        f", and {odd} more that {'are' if odd > 1 else 'is'} not scored." if odd else "."
    )
    rows = [("", f"{tally.unit.capitalize()} per 100", "95% interval", "Illegal")]
    for bot, name in enumerate(names):
        own = tally.of(bot)
        rows.append((name, f"{own.per_100:+,.1f}", _interval(own), f"{tally.illegal[bot]:,}"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        yield "   ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
    yield from _verdicts(tally, names)


def _verdicts(tally: Tally, names: list[str]) -> Iterator[str]:
    """From the best down: whom each beats, and whether the next is too close."""
    ranked = sorted(range(len(names)), key=lambda bot: -tally.of(bot).per_100)
    for at, one in enumerate(ranked[:-1]):
        below = ranked[at + 1 :]
        if beaten := [names[other] for other in below if tally.lead(one, other).is_significant]:
            yield f"{names[one]} beats {' and '.join(beaten)}: the difference is significant."
        lead, pair = tally.lead(one, below[0]), f"{names[one]} and {names[below[0]]}"
        if lead == (0, 0):
            yield f"{pair} scored the same on every deal."
        elif not lead.is_significant:
            yield f"{pair} are too close to call: the difference is not significant."


def _interval(estimate: Estimate) -> str:
    per_100, margin = estimate
    return "unknown" if margin is None else f"{per_100 - margin:+,.1f} to {per_100 + margin:+,.1f}"

"""A match's sessions, spread over the cores. Each worker deals one at a time."""

import signal
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any

from felt.base.errors import FeltError
from felt.base.startup import start_lightly
from felt_cli.matches.bot_process import start_process
from felt_cli.matches.contestant import Contestant, Fault, started
from felt_cli.matches.plan import Plan, Session
from felt_cli.matches.session import Hand, play_hands

_REPORT_SECONDS = 0.2


@dataclass
class Report:
    """What is new in a session. Only its last report has `illegal`, which is by bot."""

    session: Session
    hands: list[Hand] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    illegal: dict[int, int] | None = None


def reports(plan: Plan, cores: int) -> Generator[Report, None, None]:
    if cores > 1:
        yield from _from_workers(plan, cores)
        return
    hanging: set[int] = set()
    for session in plan.sessions():
        yield from _play(plan, session, hanging)


def _play(plan: Plan, session: Session, hanging: set[int]) -> Generator[Report, None, None]:
    """`hanging` gathers the bots that are not worth starting again."""
    report, due = Report(session), 0.0
    with ExitStack() as stack:

        def contestant(place: int) -> Contestant:
            bot = None if place in hanging else stack.enter_context(closing(started(plan, session, place)))
            return Contestant(place, plan.labels[place], bot, lambda fault: report.faults.append(fault))

        seated = [contestant(place) for place in session.seating]
        for hand in play_hands(plan, session, seated):
            report.hands.append(hand)
            if time.monotonic() > due:
                yield report
                report, due = Report(session), time.monotonic() + _REPORT_SECONDS
    hanging.update(each.place for each in seated if each.keeps_hanging)
    report.illegal = {each.place: each.illegal for each in seated}
    yield report


def _from_workers(plan: Plan, cores: int) -> Iterator[Report]:
    sessions, workers = plan.sessions(), []
    busy: list[Any] = []
    try:
        for session in islice(sessions, cores):
            workers.append(start_process(_work, plan))
            busy.append(workers[-1][1])
            busy[-1].send(session)
        while busy:
            pipe: Any = wait(busy)[0]
            if isinstance(report := pipe.recv(), FeltError):
                raise report
            if report.illegal is not None and (following := next(sessions, None)):
                pipe.send(following)
            elif report.illegal is not None:
                busy.remove(pipe)
            yield report
    except (EOFError, ConnectionError):
        raise FeltError("One of the match's own processes was killed; run it again.") from None
    finally:
        for process, pipe in workers:
            if pipe in busy:
                process.terminate()
            pipe.close()
        for process, _ in workers:
            process.join()


def _work(pipe: Connection, plan: Plan) -> None:
    """It leaves Ctrl-C to its parent. When that stops it, or has gone, it ends its bots first."""
    start_lightly()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    hanging: set[int] = set()
    with suppress(EOFError, ConnectionError):
        try:
            while True:
                with closing(_play(plan, pipe.recv(), hanging)) as played:
                    for report in played:
                        pipe.send(report)
        except FeltError as error:
            pipe.send(error)

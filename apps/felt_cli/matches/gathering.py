"""Putting the workers' reports together, in the same order however they arrive."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby, zip_longest

from felt_cli.matches.plan import Plan, Session
from felt_cli.matches.session import Hand
from felt_cli.matches.tally import Tally
from felt_cli.matches.workers import Report, reports


def play_match(
    plan: Plan,
    cores: int,
    *,
    advance: Callable[[int], object] = lambda hands: None,
    warn: Callable[[str], object] = lambda text: None,
    keep: Callable[[Hand], object] = lambda hand: None,
) -> Tally:
    """`warn` is given each bot's first fault of each kind, and `keep` every hand, deal by deal."""
    tally, warned = Tally(plan), set()
    playing: defaultdict[Session, list[Hand]] = defaultdict(list)
    finished: dict[Session, list[Hand]] = {}

    def take(report: Report) -> None:
        advance(len(report.hands))
        playing[report.session] += report.hands
        for fault in report.faults:
            if (fault.bot, fault.kind) not in warned:
                warned.add((fault.bot, fault.kind))
                warn(fault.text)
        if report.illegal is not None:
            finished[report.session] = playing.pop(report.session)
            for bot, count in report.illegal.items():
                tally.illegal[bot] += count

    def hands_of(session: Session, arriving: Iterator[Report]) -> list[Hand]:
        while session not in finished:
            take(next(arriving))
        return finished.pop(session)

    with closing(reports(plan, cores)) as arriving:
        for _, sessions in groupby(plan.sessions(), lambda session: session.deals.start):
            for hands in zip_longest(*[hands_of(session, arriving) for session in sessions]):
                tally.add(deal := [hand for hand in hands if hand])
                for hand in deal:
                    keep(hand)
    return tally

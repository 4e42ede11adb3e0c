"""Playing one session's hands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from felt.arena import Arena
from felt.arena.points import points
from felt_cli.matches.contestant import Contestant
from felt_cli.matches.plan import Plan, Session
from felt_cli.matches.poker import as_phh, expected_nets, is_poker

PARTS = 10_000  # of a chip or a point. Scores are whole numbers of these, so that their sums are exact


@dataclass(frozen=True, slots=True)
class Hand:
    """By bot: what it `won`, and its `score`, in which an all-in counts at its equity. Both are in PARTS."""

    won: tuple[int, ...]
    score: tuple[int, ...]
    phh: str = ""


def play_hands(plan: Plan, session: Session, seated: Sequence[Contestant]) -> Iterator[Hand]:
    """Players are named after their seats, so that a bot sees the same in one's place as another would."""
    arena, poker = (
        Arena(plan.rules, len(seated), plan.seed_for("cards", session.deals.start)),
        is_poker(plan.rules),
    )
    seats = [session.seating.index(place) for place in range(len(seated))]
    names = [plan.labels[place] for place in session.seating]
    staked = poker or plan.rules.bet_limits()[0]
    for deal in session.deals:
        arena.reset(
            cards=(),  # a fresh shoe, so that the cards do not depend on how earlier deals were played
            button=deal % len(seated) if poker else None,
            bets=lambda view: seated[view.seat].bet(arena, view),
        )
        while view := arena.view:
            seated[view.seat].move(arena, view)
        for seat, contestant in enumerate(seated):
            contestant.end_round(arena, seat)
        assert arena.nets is not None
        won = tuple(PARTS * arena.nets[at] if staked else round(PARTS * points(arena, at)) for at in seats)
        expected = expected_nets(arena._played, PARTS) if poker else None
        score = tuple(expected[seat] for seat in seats) if expected else won
        yield Hand(won, score, as_phh(arena.events, names, deal + 1) if plan.phh else "")
    for contestant in seated:
        contestant.end_session()

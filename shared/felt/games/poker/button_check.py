"""Checking the button from what every viewer sees, since it decides who gets which cards."""

from collections.abc import Iterator, Mapping, Set
from itertools import combinations

from felt.base.limits import MAX_SEATS
from felt.games.poker.blinds import Lineup, everybody_in, in_tournament, moved_button, with_dead_button
from felt.games.poker.events import HoldemDealt
from felt.games.poker.rules import PokerRules


def misplaced(
    rules: PokerRules, last: HoldemDealt, dealt: HoldemDealt, names: Mapping[int, str], vacated: Set[int]
) -> str | None:
    """`names` is who sits where now, and `vacated` the seats that were left since the `last` deal."""
    seats, before = {hand.seat for hand in dealt.hands}, {hand.seat for hand in last.hands}
    if min(len(seats), len(before)) < 2:  # no hand is dealt so, and `misdeal` says that
        return None
    positions = last.positions or everybody_in(last.button, before).positions
    if rules.dead_button and last.positions:
        wanting = {seat: names.get(seat, "") for seat in (*seats, *dealt.waiting)}
        if len(set(wanting.values())) < len(wanting) or len(wanting) > MAX_SEATS or wanting.keys() - names:
            return "The deal names a seat in which nobody sits."
        if rules.tournament:
            lineups = [in_tournament(wanting, (positions.small, positions.big))]
        else:
            lineups = list(_possible_lineups(last, seats, wanting, vacated))
    else:
        big_blind = None if positions.big in vacated else positions.big
        lineups = [everybody_in(moved_button(seats, last.button, big_blind), seats)]
    if not (with_button := [lineup for lineup in lineups if lineup.order[-1] == dealt.button]):
        return f"The button belongs at seat {lineups[0].order[-1]}, so the hands went to other seats."
    due = [(set(lineup.order), lineup.positions if rules.dead_button else None) for lineup in with_button]
    return (
        None
        if (seats, dealt.positions) in due
        else "The blinds, or who is dealt in, do not follow from the last hand."
    )


def _possible_lineups(
    last: HoldemDealt, seats: Set[int], wanting: Mapping[int, str], vacated: Set[int]
) -> Iterator[Lineup]:
    """Two deals do not tell whether one who sat out the first of them is still paid up, so each may be."""
    assert last.positions is not None
    small, big = last.positions.small, last.positions.big
    played = {hand.seat: hand.name for hand in last.hands}
    paid_up = (played.keys() & wanting.keys()) - vacated
    unsure = seats - played.keys() - set(last.waiting) - vacated
    for count in range(len(unsure), -1, -1):
        for also in combinations(sorted(unsure), count):
            yield with_dead_button(wanting, (small, big), played.get(big, ""), paid_up.union(also), seats)

"""Where the button and the blinds go from hand to hand, and who is dealt in.

With a **dead button**, the big blind moves on by one player, and the small blind and the button follow it
from seat to seat, even to a seat that is empty. A player is **paid up** from being dealt in until a blind
goes by without them.
"""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import NamedTuple, TypeVar

from felt.games.poker.events import Positions

T = TypeVar("T")


class Lineup(NamedTuple):
    order: list[int]  # the seats that are dealt in, from the button's left round to the button
    positions: Positions
    posting: Sequence[int] = ()  # those of them that post a big blind out of turn


def from_left_of(button: int, seats: Collection[int]) -> list[int]:
    return sorted(seats, key=lambda seat: (seat <= button, seat))


def blind_posters(order: Sequence[T]) -> tuple[T, T]:
    """The small and the big, of players from the button's left. Heads-up, the button posts the small."""
    return (order[1], order[0]) if len(order) == 2 else (order[0], order[1])


def everybody_in(button: int, seats: Collection[int]) -> Lineup:
    order = from_left_of(button, seats)
    small, big = blind_posters(order)
    return Lineup(order, Positions(button=button, small=small, big=big))


def moved_button(seats: Collection[int], button: int, big_blind: int | None) -> int:
    """A button that is never dead moves on by one, or by two if someone would have the big blind again."""
    onward = from_left_of(button, seats)
    return next(seat for seat in onward if blind_posters(from_left_of(seat, seats))[1] != big_blind)


def with_dead_button(
    names: Mapping[int, str],
    last_blinds: tuple[int, int],
    last_big_blind: str,
    paid_up: Set[int],
    would_post: Set[int],
) -> Lineup:
    """`names` has the two or more who want to play, by seat.

    `last_blinds` is the seats of the last hand's small and big blind. `last_big_blind` is the name of who
    posted that one, and who may have changed seats since.
    """
    button, small = last_blinds
    due = [seat for seat in from_left_of(small, names) if names[seat] != last_big_blind]
    big = due[0]
    if not paid_up:  # so the game starts again, and nobody is owed anything
        order = from_left_of(big, names)
        return everybody_in(order[-3 if len(order) > 2 else 0], names)
    if paid_up == {big}:  # who needs an opponent, and a newcomer comes in only by the big blind
        return _heads_up(big, due[1]) if len(due) > 1 else _heads_up(min(names.keys() - {big}), big)
    regulars = {*paid_up, big}
    # Nobody comes in on the button, or between it and the big blind.
    may_post = is_between(button, big, small)
    posting = [
        seat
        for seat in from_left_of(big, would_post - regulars)
        if may_post and is_between(seat, big, button)
    ]
    seats = {*regulars, *posting}
    if len(seats) == 2:
        return _heads_up(min(seats - {big}), big)
    order = from_left_of(small - 1, seats)
    if not may_post or is_between(order[-1], button, small):  # as can be after heads-up play
        button = order[-1]
    return Lineup(order, Positions(button=button, small=small, big=big), posting)


def in_tournament(seats: Collection[int], last_blinds: tuple[int, int]) -> Lineup:
    """A dead button, with no blind owed. Only a newcomer between the button and the small blind waits."""
    button, small = last_blinds
    big, *others = from_left_of(small, seats)
    playing = {seat for seat in seats if not is_between(seat, button, small)}
    if len(playing) < 2:  # so nobody can be made to wait
        return everybody_in(others[-2 if len(others) > 1 else 0], seats)
    if len(playing) == 2:
        return _heads_up(min(playing - {big}), big)
    return Lineup(from_left_of(small - 1, playing), Positions(button=button, small=small, big=big))


def _heads_up(button: int, big_blind: int) -> Lineup:
    return everybody_in(button, (button, big_blind))


def is_between(seat: int, first: int, last: int) -> bool:
    """Going left round the table from `first` to `last`, and being neither."""
    return first < seat < last if first <= last else seat > first or seat < last

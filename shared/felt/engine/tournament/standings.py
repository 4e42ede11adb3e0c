"""What anyone may know of a tournament or a freezeout."""

from collections.abc import Callable
from enum import StrEnum

from felt.base.records import Record, always, reader
from felt.engine.tournament.events import Blinds, Division


class Stage(StrEnum):
    GATHERING = "gathering"
    RUNNING = "running"
    BREAK = "break"
    PAUSED = "paused"
    FINISHED = "finished"


class Stack(Record):
    """A player who is still in, with the `chips` that they had after their last hand."""

    name: str
    chips: int
    table: str
    away: bool = False


class Place(Record):
    """While entry is open, a place moves down with each newcomer, and has no prize yet."""

    name: str
    place: int
    prize: int = always(0)
    may_reenter: bool = False


class Standings(Record):
    """How it stood `at` that time, in Unix milliseconds. `began` is 0 until the start.

    `seconds_left` is of the level or the break, and stands still while it is paused. Levels that are counted
    in hands have `hands_left` instead. There are no `next_blinds` once they rise no more.
    """

    name: str
    rules: str
    game: str
    state: Stage
    at: int = 0
    began: int = 0
    entry: int = always(0)
    pool: int = always(0)  # all that was paid in, less what went back before the start
    starts_with: int = 0  # so many players
    entrants: int = always(0)
    entries: int = always(0)  # which counts re-entries too
    entry_open: bool = False
    opener: str | None = None
    private: bool = False
    level: int = always(0)  # from 1
    blinds: Blinds | None = None
    next_blinds: Blinds | None = None
    seconds_left: int | None = None
    hands_left: int | None = None
    break_next: bool = False  # a break comes between this level and the next
    hand_for_hand: bool = False
    called_off: Division | None = None
    tables: tuple[str, ...] = ()  # in use
    prizes: tuple[int, ...] = ()  # for first place, second and so on
    stacks: tuple[Stack, ...] = ()  # largest first
    places: tuple[Place, ...] = ()  # best first

    @property
    def players_left(self) -> int:
        return len(self.stacks)


read_standings: Callable[[bytes | str], Standings] = reader(Standings)

"""All that a director must remember. Who sits where, and with what, is in the tables' logs."""

from collections.abc import Callable
from itertools import groupby

from msgspec import Struct, field

from felt.base.records import reader
from felt.engine.player_events import Pauser
from felt.engine.tournament.events import Division
from felt.engine.tournament.prizes import prizes_for
from felt.engine.tournament.rules import TournamentRules
from felt.engine.tournament.schedule import LevelClock, Schedule, schedule_for


class Entrant(Struct, omit_defaults=True):
    entries: int = 1
    out: int = 0  # 0 while they are in. Who goes out later has a higher number, and a tie has the same.
    paid: int | None = None  # None until their place is final


class Sheet(Struct, kw_only=True):
    name: str
    rules_name: str
    rules: TournamentRules
    own: bool = False  # a player chose the rules, and stays its opener
    private: bool = False
    opener: str | None = None
    asked_for: int = 0  # so many players, by the first to enter
    starts_with: int = 0  # the same, unless it started early
    began: int = 0  # in Unix milliseconds
    entrants: dict[str, Entrant] = {}  # by name, in order of entry
    tables: list[int] = []  # the numbers of those that have ever been opened
    clock: LevelClock = field(default_factory=LevelClock)
    busted: dict[
        str, int
    ] = {}  # who has no chips and no place yet, and the stack that they began the hand with
    hand_for_hand: bool = False
    to_deal: list[int] = []  # the tables that have yet to deal this hand of hand-for-hand play
    deserted_ms: int = 0  # for which everyone has been away
    paused: Pauser | None = None
    called_off: Division | None = None
    finished: bool = False

    @property
    def schedule(self) -> Schedule:
        return schedule_for(self.rules, max(self.starts_with, 2))

    @property
    def entries(self) -> int:
        return sum(entrant.entries for entrant in self.entrants.values())

    @property
    def pool(self) -> int:
        return self.entries * self.rules.entry

    @property
    def paid_out(self) -> int:
        return sum(entrant.paid or 0 for entrant in self.entrants.values())

    @property
    def players_left(self) -> int:
        return sum(not entrant.out for entrant in self.entrants.values())

    @property
    def entry_is_open(self) -> bool:
        if self.finished or self.called_off:
            return False
        return not self.began or self.clock.level <= self.rules.late_entry_level

    def may_reenter(self, name: str) -> bool:
        """Of one who is out."""
        return self.entry_is_open and self.entrants[name].entries <= self.rules.reentries

    def prizes(self) -> tuple[int, ...]:
        return prizes_for(self.pool, len(self.entrants), self.rules.payouts)

    def put_out(self, names: list[str]) -> None:
        """They share a place, above all who are out already."""
        number = 1 + max(entrant.out for entrant in self.entrants.values())
        for name in names:
            self.entrants[name].out = number

    def places(self) -> dict[int, list[str]]:
        """Who has each, best first."""
        out = sorted(
            (n for n, each in self.entrants.items() if each.out), key=lambda n: -self.entrants[n].out
        )
        places, place = {}, self.players_left + 1
        for _, tied in groupby(out, key=lambda name: self.entrants[name].out):
            places[place] = list(tied)
            place += len(places[place])
        return places


read_sheet: Callable[[bytes | str], Sheet] = reader(Sheet)

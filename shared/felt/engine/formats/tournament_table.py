"""One table of a tournament."""

from typing import cast

from msgspec.structs import replace

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_ENTRANTS
from felt.engine.commands import Command, Direct, Shuffle, Sit, Stay
from felt.engine.events import CardSource, Joined, Left, Placed, RoundOpened, Shuffled, Started, Stayed
from felt.engine.formats.confirm_each_round import Format
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.player_events import Paused, Resumed
from felt.engine.state import Occupant
from felt.engine.tournament.events import TOURNAMENT_EVENTS, Blinds, Hold, LevelSet, Paid
from felt.engine.tournament.rules import TournamentRules

_DIRECTED: tuple[type[Event], ...] = (Joined, Left, Placed, Started, Paused, Resumed, *TOURNAMENT_EVENTS)


class TournamentTable(Format):
    """It deals by itself, to everyone who has chips. Its director seats, moves and frees them.

    The director also says when to shuffle, so that no deck is committed to while the seats may yet change.
    """

    shuffles_by_itself = False

    @classmethod
    def check_entry(cls, rules: Rules, sit: Sit) -> None:
        super().check_entry(rules, replace(sit, returning=False))
        if sit.players is not None and not rules.min_players <= sit.players <= MAX_ENTRANTS:
            raise RefusedError(Code.BAD_REQUEST, f"Ask for {rules.min_players} to {MAX_ENTRANTS} players.")

    @classmethod
    def can_take_over(cls, old: Format, rules: Rules) -> bool:
        return isinstance(old, cls) and not old.state.seats

    @classmethod
    def can_open(cls, opened: RoundOpened) -> bool:
        return opened.auto

    @property
    def deals_itself(self) -> bool:
        return True

    @property
    def is_locked(self) -> bool:
        return bool(self.state.seats)

    @property
    def is_gathering(self) -> bool:
        return self.state.held is Hold.GATHERING

    @property
    def may_deal(self) -> bool:
        return not (self.state.held or self.state.shoe.is_spent)

    @property
    def keeps_the_absent(self) -> bool:
        return not self.is_gathering

    @property
    def needed(self) -> int:
        return 2

    @property
    def awaits_shuffle(self) -> bool:
        state = self.state
        is_free = state.play is None and not (state.held or state.paused)
        return is_free and state.shoe.is_spent and len(state.ready()) >= self.needed

    def coming_blinds(self) -> Blinds:
        return cast(TournamentRules, self.state.next_rules or self.state.rules)._blinds()

    def is_absent(self, occupant: Occupant) -> bool:
        return occupant.out

    def check_buy(self) -> None:
        raise RefusedError(Code.ILLEGAL, "A tournament has no top-up; once you are out, you may re-enter.")

    def cause_of(self, event: Event) -> Command | None:
        if isinstance(event, Shuffled) and event.source is CardSource.NEW_SHOE:
            return Shuffle()
        if isinstance(event, Stayed):
            return Stay(event.seat)
        return Direct(event) if isinstance(event, _DIRECTED) else None

    def handle(self, command: Command) -> None:
        match command:
            case Direct():
                self._obey(replace(command.event, round=0))
            case Shuffle() if self.awaits_shuffle:
                self.croupier.shuffle(self.needed)
            case Stay() if self.state.occupant(command.seat).leaving:
                self.croupier.emit(Stayed(seat=command.seat))
            case _:
                raise RefusedError(Code.NOT_NOW, "A tournament's table cannot do that now.")

    def end_round(self) -> None:
        """Nobody goes until the director says so."""

    def _obey(self, event: Event) -> None:
        state = self.state
        if fault := self._fault_in(event):
            raise RefusedError(Code.ILLEGAL, fault)
        if isinstance(event, Left) and len(state.seats) == 1:
            self.croupier.retire()
        self.croupier.emit(event)

    def takes_up_rules_now(self) -> bool:
        """A hand begins with its shuffle, so a level that comes after that waits for the next."""
        state = self.state
        return bool(state.next_rules) and state.play is None and not (self.may_deal and not state.paused)

    def _fault_in(self, event: Event) -> str | None:
        """What a table can tell by itself, so that a replay catches an edited log."""
        state, rules = self.state, cast(TournamentRules, self.state.rules)
        if isinstance(event, Joined | Left | Paid) and event.tournament != state.tournament:
            return f"This table is of {state.tournament}."
        match event:
            case Joined():
                if event.seat in state.seats or not 0 <= event.seat < rules.seats:
                    return f"Seat {event.seat} is not free."
                due = (0, event.chips) if event.moved_from else (rules.entry, rules.stack)
                if (event.entry, event.chips) != due or event.chips < 1:
                    return f"An entry of {rules.entry} buys {rules.stack} chips, and a move costs nothing."
            case Left() | Placed():
                who = state.occupant(event.seat)
                if state.play is not None or event.name != who.name:
                    return f"{who.name} has that seat, and keeps it to the end of a hand."
                if isinstance(event, Left) and (event.sitting, event.chips) != (who.sitting, who.chips):
                    return f"{who.name} has {who.chips} chips, in sitting {who.sitting}."
            case LevelSet():
                try:
                    rules._at_table(event._blinds)
                except ValueError:
                    return "No table can have those blinds."
            case _ if (seat := getattr(event, "seat", None)) is not None:
                state.occupant(seat)
        return None

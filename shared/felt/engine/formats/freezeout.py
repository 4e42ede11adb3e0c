"""A tournament at one table."""

from felt.base.errors import Code, RefusedError
from felt.engine.commands import CallOff, Command, Remove, Sit, Start, Stay
from felt.engine.events import Departure, Left, Placed, RoundOpened, Started, Stayed
from felt.engine.formats.confirm_each_round import Format
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.state import Occupant


class Freezeout(Format):
    """Players gather and confirm once. Rounds then follow by themselves, until one has every chip."""

    allows_sitting_out = False

    @classmethod
    def check_entry(cls, rules: Rules, sit: Sit) -> None:
        super().check_entry(rules, sit)
        if not rules.min_players <= (sit.players or rules.seats) <= rules.seats:
            raise RefusedError(Code.BAD_REQUEST, f"Ask for {rules.min_players} to {rules.seats} players.")

    @classmethod
    def can_take_over(cls, old: Format, rules: Rules) -> bool:
        paid_the_same = old.is_gathering and rules.buy_in_limits() == old.state.rules.buy_in_limits()
        suits = paid_the_same and old.size >= rules.min_players and super().can_take_over(old, rules)
        return suits or not old.state.seats

    @classmethod
    def can_open(cls, opened: RoundOpened) -> bool:
        return not opened.auto or (len(opened.seats) > 1 and all(seat.chips > 0 for seat in opened.seats))

    @property
    def is_locked(self) -> bool:
        return bool(self.state.seats) and (self.state.opened.auto or self.state.play is not None)

    deals_itself = is_locked

    @property
    def is_gathering(self) -> bool:
        return bool(self.state.seats) and not self.is_locked

    @property
    def size(self) -> int:
        return min(self.state.players or self.state.rules.seats, self.state.rules.seats)

    @property
    def needed(self) -> int:
        return len(self.state.seats) if self.is_locked else self.size

    @property
    def _is_deserted(self) -> bool:
        return self.is_locked and all(occupant.leaving for occupant in self.state.seats.values())

    def size_to_log(self, asked: int | None) -> int | None:
        return asked

    def check_buy(self) -> None:
        raise RefusedError(Code.ILLEGAL, "A tournament has no top-up.")

    def overdue(self) -> Command | None:
        if self._is_deserted:
            return CallOff()
        kicked = (seat for seat, occupant in self.state.seats.items() if occupant.leaving is Departure.KICKED)
        return next(map(Remove, kicked), None)

    def cause_of(self, event: Event) -> Command | None:
        match event:
            case Started():
                return Start(event.seat, event.id)
            case Stayed():
                return Stay(event.seat)
            case Left(called_off=True):
                return CallOff()
            case Left() if self.is_locked:
                return Remove(event.seat)
        return None

    def handle(self, command: Command) -> None:
        between_hands = self.state.play is None
        match command:
            case Start() if not self.is_locked:
                self._start_early(self.state.occupant(command.seat), command.id)
            case Stay() if self.is_locked and self.state.occupant(command.seat).leaving:
                self.croupier.emit(Stayed(seat=command.seat))
            case Remove() if between_hands and self.state.occupant(command.seat).leaving is Departure.KICKED:
                self._remove(self.state.seats[command.seat])
            case CallOff() if between_hands and (self.is_gathering or self._is_deserted):
                self.croupier.retire()
                for _, occupant in sorted(self.state.seats.items()):
                    self.croupier.free(occupant, occupant.leaving or Departure.FINISHED, called_off=True)
            case _:
                super().handle(command)

    def _start_early(self, occupant: Occupant, command_id: int | None) -> None:
        state = self.state
        opener = min(state.seats.values(), key=lambda seated: seated.sitting)
        if occupant is not opener:
            raise RefusedError(Code.ILLEGAL, f"Only {opener.name}, who came first, can start it.")
        if len(state.seats) < state.rules.min_players:
            raise RefusedError(Code.NOT_NOW, f"It takes {state.rules.min_players} players.")
        self.croupier.emit(Started(seat=occupant.seat, id=command_id, players=len(state.seats)))
        if not state.shoe.size:
            self.croupier.shuffle(self.needed)

    def _remove(self, occupant: Occupant) -> None:
        self.croupier.free(occupant, Departure.KICKED)
        if len(self.state.seats) == 1:
            self.croupier.retire()
            self._place([(winner, 1) for winner in self.state.seats.values()])

    def end_round(self) -> None:
        """Last place goes first. Of two who go out in one hand, the larger stack goes out higher."""
        began = {entrant.seat: entrant.chips for entrant in self.state.entrants}
        out = [occupant for occupant in self.state.seats.values() if not occupant.chips]
        still_in = [occupant for occupant in self.state.seats.values() if occupant.chips]
        places = [
            (o, 1 + len(still_in) + sum(began[other.seat] > began[o.seat] for other in out)) for o in out
        ]
        places.sort(key=lambda finisher: (-finisher[1], finisher[0].seat))
        self._place([*places, (still_in[0], 1)] if len(still_in) == 1 else places)

    def _place(self, finishers: list[tuple[Occupant, int]]) -> None:
        for occupant, place in finishers:
            self.croupier.emit(Placed(seat=occupant.seat, name=occupant.name, place=place))
        for occupant, _ in finishers:  # only now, so that the runner-up hears who won
            self.croupier.free(occupant, Departure.FINISHED)

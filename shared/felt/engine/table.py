"""A table: commands go in, and events or a refusal come out."""

from collections.abc import Sequence
from typing import Self

from msgspec.structs import force_setattr, replace

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_CHIPS
from felt.cards.shoe import Shoe
from felt.engine.commands import (
    Buy,
    CallOff,
    ChangeRules,
    Command,
    EndTurn,
    Leave,
    Move,
    Ready,
    Remove,
    Seed,
    ShuffledUndealt,
    Sit,
    Start,
    StartRound,
    Stay,
)
from felt.engine.croupier import Croupier
from felt.engine.events import (
    Bought,
    Departure,
    Joined,
    Leaving,
    Left,
    Placed,
    Readied,
    RoundOpened,
    RoundStart,
    RulesChanged,
    Started,
    Stayed,
)
from felt.engine.interface.events import Event, Settled, Turn
from felt.engine.interface.rules import Rules
from felt.engine.proof_events import Promised, Seeded
from felt.engine.state import Occupant, TableState
from felt.engine.terms import Terms

# A round of more events ends when the table empties, dealt or not, so that it can be archived.
_LONG_ROUND_EVENTS = 500


def first_round(table: str, rules_name: str, rules: Rules, at: int) -> RoundOpened:
    start = RoundStart(table=table, rules=rules)
    return RoundOpened(seq=1, round=1, at=at, game=rules.game, rules=rules_name, seats=(), start=start)


class Table(Croupier):
    """Every check comes before the first event, so a refused command changes nothing."""

    # Release one logged no results for a hand that had no pot. A replay of such a hand sets this.
    omits_empty_results = False

    @classmethod
    def restore(cls, last_round: Sequence[Event], shoe: Shoe) -> Self:
        opened, *rest = last_round
        assert isinstance(opened, RoundOpened)
        table = cls(opened, shoe)
        for event in rest:
            table.state.evolve(event)
        return table

    def begin(self) -> list[Event]:
        """What the house does after the `round_opened` that this table was made from."""
        self._events = []
        self._shuffle_if_due()
        return self._events

    def handle(self, command: Command, at: int) -> list[Event]:
        """Apply a command, and all that the house does before it must wait again."""
        self._events, self._at = [], at
        match command:
            case Move():
                self._move(command)
            case Ready():
                self._ready(command)
            case Sit():
                self._sit(command)
            case Buy():
                self._buy(command)
            case Leave():
                self._leave(command)
            case Start():
                self._start_early(command)
            case Seed():
                self._seed(command)
            case Stay():
                self._stay(command.seat)
            case Remove():
                self._remove(command.seat)
            case CallOff():
                self._call_off()
            case EndTurn():
                self._move_by_default(self._awaited_turn(), timed_out=True)
            case StartRound():
                if self.state.play is not None or len(self.state.ready()) < max(self.state.needed, 1):
                    raise RefusedError(Code.NOT_NOW, "Too few players are ready for a deal.")
                self._start()
            case ShuffledUndealt():
                self._note_reshuffle()
                return self._events  # the room is stopped, so nothing more happens
            case ChangeRules():
                self._change_rules(command)
        self._proceed()
        return self._events

    def _sit(self, command: Sit) -> None:
        state, rules = self.state, self.state.rules
        if not state.free_seats:
            why = "has begun, and takes no late entry" if state.under_way else "has no free seat"
            raise RefusedError(Code.TABLE_FULL, f"{state.name} {why}.")
        check_entry(rules, command)
        self._emit(
            Joined(
                seat=next(seat for seat in range(rules.seats) if seat not in state.seats),
                name=command.name,
                sitting=command.sitting,
                chips=command.chips,
                bot=command.bot,
                players=command.players if state.is_tournament and not state.seats else None,
                promise=command.promise,
            )
        )
        if not state.shoe_size:
            self._shuffle()

    def _start_early(self, command: Start) -> None:
        state, occupant = self.state, self._occupant(command.seat)
        opener = min(state.seats.values(), key=lambda seated: seated.sitting)
        if not state.is_tournament or state.under_way:
            raise RefusedError(Code.NOT_NOW, "No tournament is waiting to start.")
        if occupant is not opener:
            raise RefusedError(Code.ILLEGAL, f"Only {opener.name}, who came first, can start it.")
        if len(state.seats) < state.rules.min_players:
            raise RefusedError(Code.NOT_NOW, f"It takes {state.rules.min_players} players.")
        self._emit(Started(seat=command.seat, id=command.id, players=len(state.seats)))
        if not state.shoe_size:
            self._shuffle()

    def _seed(self, command: Seed) -> None:
        seat, seed, commitment = self._occupant(command.seat).seat, command.seed, self.state.commitment
        if seed and commitment and command.root == commitment.root and seat in commitment.awaited:
            if not commitment.is_kept_by(seat, seed):
                raise RefusedError(Code.ILLEGAL, "That is not the seed that you promised for this shoe.")
            self._emit(
                Seeded(seat=seat, id=command.id, root=commitment.root, seed=seed, promise=command.promise)
            )
        elif command.promise:
            self._emit(Promised(seat=seat, id=command.id, promise=command.promise))
        else:
            raise RefusedError(Code.NOT_NOW, "No shoe with that root awaits your seed, and you promise none.")

    def _stay(self, seat: int) -> None:
        if not (self._occupant(seat).leaving and self.state.under_way):
            raise RefusedError(Code.NOT_NOW, "That seat is not being blinded away.")
        self._emit(Stayed(seat=seat))

    def _remove(self, seat: int) -> None:
        state, occupant = self.state, self._occupant(seat)
        if state.play is not None or not state.under_way or occupant.leaving is not Departure.KICKED:
            raise RefusedError(Code.NOT_NOW, "Only a kicked player is taken out, and only between hands.")
        self._free(occupant, Departure.KICKED)
        if len(state.seats) == 1:
            (winner,) = state.seats.values()
            self._retire()
            self._emit(Placed(seat=winner.seat, name=winner.name, place=1))
            self._free(winner, Departure.FINISHED)
            self._open_round(state.rules)

    def _call_off(self) -> None:
        state = self.state
        if not (state.is_tournament and state.seats) or state.play is not None:
            raise RefusedError(Code.NOT_NOW, "There is no tournament between hands to call off.")
        if state.under_way and not state.is_deserted:
            raise RefusedError(Code.NOT_NOW, "A tournament goes on while anyone is still in it.")
        self._retire()
        for _, occupant in sorted(state.seats.items()):
            self._free(occupant, occupant.leaving or Departure.FINISHED, called_off=True)
        self._open_round(state.rules)

    def _ready(self, command: Ready) -> None:
        state, occupant = self.state, self._occupant(command.seat)
        if command.round < state.round:
            raise RefusedError(Code.STALE, f"That round is over; this is round {state.round}.")
        if command.round > state.round:
            raise RefusedError(Code.NOT_NOW, f"That round has not opened; this is round {state.round}.")
        if state.play is not None:
            raise RefusedError(Code.NOT_NOW, "The cards are dealt; wait for the next round.")
        if state.under_way:
            raise RefusedError(Code.NOT_NOW, "The next hand comes by itself.")
        if occupant.bet is not None:
            raise RefusedError(Code.NOT_NOW, "You are ready already.")
        least, most = state.bet_limits
        bet = command.bet if most else 0
        if bet is None or not least <= bet <= most:
            raise RefusedError(Code.BAD_AMOUNT, f"Bet from {least} to {most} chips.")
        if bet > occupant.chips or (not occupant.chips and state.rules.buy_in_limits()[0]):
            raise RefusedError(Code.NO_FUNDS, f"You have only {occupant.chips} chips at the table.")
        self._emit(Readied(seat=command.seat, id=command.id, bet=bet))

    def _move(self, command: Move) -> None:
        turn = self._awaited_turn()
        if turn.seat != command.seat:
            raise RefusedError(Code.NOT_YOUR_TURN, f"It is {self.state.seats[turn.seat].name}'s turn.")
        if turn.seq != command.turn:
            raise RefusedError(Code.STALE, f"That answers another turn; yours is event {turn.seq}.")
        if command.action not in turn.actions:
            raise RefusedError(
                Code.ILLEGAL, f"You cannot {command.action} now, only {', '.join(turn.actions)}."
            )
        assert self.state.play is not None
        moved = self.state.play.decide(turn, command.action, command.to, self)
        force_setattr(moved, "id", command.id)
        self._emit(moved)

    def _move_by_default(self, turn: Turn, *, timed_out: bool) -> None:
        play = self.state.play
        assert play is not None
        moved = play.decide(turn, play.default_action(turn, leaving=not timed_out), None, self)
        self._emit(replace(moved, timed_out=timed_out))

    def _buy(self, command: Buy) -> None:
        occupant = self._occupant(command.seat)
        if self.state.is_tournament:
            raise RefusedError(Code.ILLEGAL, "A tournament has no top-up.")
        if self.state.is_playing(occupant):
            raise RefusedError(Code.NOT_NOW, "Buy chips between rounds.")
        chips = occupant.chips + command.chips
        least, limit = self.state.rules.buy_in_limits()
        most = limit or MAX_CHIPS
        if limit and not occupant.chips and chips < least:
            raise RefusedError(Code.BAD_AMOUNT, f"To come back in, buy at least {least} chips.")
        if command.chips < 1 or chips > most:
            raise RefusedError(Code.BAD_AMOUNT, f"Buy at least one chip, up to a stack of {most}.")
        self._emit(
            Bought(
                seat=command.seat, id=command.id, sitting=occupant.sitting, amount=command.chips, chips=chips
            )
        )

    def _leave(self, command: Leave) -> None:
        state, occupant = self.state, self._occupant(command.seat)
        if state.is_playing(occupant):
            self._emit(Leaving(seat=command.seat, id=command.id, reason=command.reason))
            return
        last = len(state.seats) == 1
        if last:
            self._retire()
        self._free(occupant, command.reason, command.id)
        if last and state.seq - state.opened_seq > _LONG_ROUND_EVENTS:
            self._open_round(state.rules)

    def _free(
        self, who: Occupant, reason: Departure, command_id: int | None = None, *, called_off: bool = False
    ) -> None:
        self._emit(
            Left(
                seat=who.seat,
                id=command_id,
                name=who.name,
                sitting=who.sitting,
                chips=who.chips,
                reason=reason,
                called_off=called_off,
            )
        )

    def _change_rules(self, command: ChangeRules) -> None:
        state, rules = self.state, command.rules
        if (
            state.play is not None
            or state.under_way
            or rules.game != state.rules.game
            or rules == state.rules
        ):
            raise RefusedError(Code.NOT_NOW, "Rules change only between rounds, to others of the same game.")
        if not state.suits_the_seated(rules):
            raise RefusedError(Code.NOT_NOW, "The new rules do not suit those who are seated.")
        if command.announced:
            self._emit(RulesChanged(rule_set=rules))
        self._retire()
        self._open_round(rules)

    def _start(self) -> None:
        state = self.state
        self._stir_in_seeds()
        dealt = state.new_play().proceed(self)
        assert dealt is not None
        self._emit(dealt)
        if state.game.exposed:
            self._prove(dealt)

    def _proceed(self) -> None:
        state = self.state
        if state.play is None and state.all_are_ready():
            self._start()
        while (play := state.play) is not None:
            if (turn := state.turn) is not None:
                if not state.seats[turn.seat].leaving:
                    return
                self._move_by_default(turn, timed_out=False)
            elif (event := play.proceed(self)) is not None:
                if self.omits_empty_results and isinstance(event, Settled) and not event.net:
                    play.evolve(event)
                    continue
                self._emit(event)
                if state.game.exposed:
                    self._prove(event)
            else:
                self._close_round()

    def _close_round(self) -> None:
        state = self.state
        leavers = [occupant for occupant in state.seats.values() if occupant.leaving]
        if state.shoe_is_spent or len(leavers) == len(state.seats):
            self._retire()
        if state.under_way:
            finishers = _finishers(state)
            for occupant, place in finishers:
                self._emit(Placed(seat=occupant.seat, name=occupant.name, place=place))
            for occupant, _ in finishers:  # only now, so that the runner-up hears who won
                self._free(occupant, Departure.FINISHED)
        elif leavers:
            for _, occupant in sorted(state.seats.items()):
                if occupant.leaving:
                    self._free(occupant, occupant.leaving)
        self._open_round(state.rules)

    def _open_round(self, rules: Rules) -> None:
        self._emit(self.state.next_round(rules))
        self._shuffle_if_due()

    def _occupant(self, seat: int) -> Occupant:
        if seat not in self.state.seats:
            raise RefusedError(Code.NOT_SEATED, f"Nobody sits in seat {seat}.")
        return self.state.seats[seat]

    def _awaited_turn(self) -> Turn:
        if self.state.turn is None:
            raise RefusedError(Code.NOT_NOW, "No move is awaited.")
        return self.state.turn


def _finishers(state: TableState) -> list[tuple[Occupant, int]]:
    """Who is out of the tournament, last place first. In one hand, the larger stack goes out higher."""
    began = {entrant.seat: entrant.chips for entrant in state.entrants}
    out = [occupant for occupant in state.seats.values() if not occupant.chips]
    still_in = [occupant for occupant in state.seats.values() if occupant.chips]
    places = [(o, 1 + len(still_in) + sum(began[other.seat] > began[o.seat] for other in out)) for o in out]
    places.sort(key=lambda finisher: (-finisher[1], finisher[0].seat))
    return places + [(winner, 1) for winner in still_in if len(still_in) == 1]


def check_entry(rules: Rules, sit: Sit) -> None:
    Terms.of(rules).check(sit.chips)
    if rules.tournament_pause() and not rules.min_players <= (sit.players or rules.seats) <= rules.seats:
        raise RefusedError(Code.BAD_REQUEST, f"Ask for {rules.min_players} to {rules.seats} players.")

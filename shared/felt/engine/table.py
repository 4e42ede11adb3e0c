"""A table: commands go in, and events or a refusal come out."""

from collections.abc import Sequence
from typing import Self

from msgspec.structs import force_setattr, replace

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_CHIPS
from felt.cards.shoe import Shoe
from felt.engine import commands
from felt.engine import events as e
from felt.engine.croupier import Croupier
from felt.engine.formats import format_of
from felt.engine.interface.events import Dealt, Event, Settled, Turn
from felt.engine.interface.rules import Rules
from felt.engine.state import Occupant

# A round of more events ends when the table empties, dealt or not, so that it can be archived.
_LONG_ROUND_EVENTS = 500
_MOST_EVENTS_AT_ONCE = 1000  # so that a faulty game cannot hold up every other table


def first_round(table: str, rules_name: str, rules: Rules, at: int) -> e.RoundOpened:
    start = e.RoundStart(table=table, rules=rules)
    return e.RoundOpened(seq=1, round=1, at=at, game=rules.game, rules=rules_name, seats=(), start=start)


class Table:
    """Every check comes before the first event, so a refused command changes nothing."""

    # Release one logged no results for a hand that had no pot. A replay of such a hand sets this.
    omits_empty_results = False

    def __init__(self, opened: e.RoundOpened, shoe: Shoe) -> None:
        self.croupier = Croupier(opened, shoe)
        self.state = self.croupier.state
        self.format = format_of(self.state.rules)(self.croupier)

    @classmethod
    def restore(cls, last_round: Sequence[Event], shoe: Shoe) -> Self:
        opened, *rest = last_round
        assert isinstance(opened, e.RoundOpened)
        table = cls(opened, shoe)
        for event in rest:
            table.state.evolve(event)
        return table

    @property
    def free_seats(self) -> int:
        return 0 if self.format.is_locked else max(0, self.format.size - len(self.state.seats))

    def bots_to_spare(self) -> list[Occupant]:
        """Those that would give up their seats to people."""
        return [] if self.format.is_locked else [o for o in self.state.seats.values() if o.bot]

    def is_playing(self, occupant: Occupant) -> bool:
        return occupant.bet is not None and (self.state.play is not None or self.format.is_locked)

    def enough_are_ready(self) -> bool:
        return self.state.play is None and len(self.state.ready()) >= max(self.format.needed, 1)

    def begin(self) -> list[Event]:
        """What the house does after the `round_opened` that this table was made from."""
        self.croupier.events = []
        self._shuffle_if_due()
        return self.croupier.events

    def handle(self, command: commands.Command, at: int) -> list[Event]:
        """Apply a command, and all that the house does before it must wait again."""
        croupier = self.croupier
        croupier.events, croupier.at = [], at
        match command:
            case commands.Move():
                self._move(command)
            case commands.Ready():
                self._ready(command)
            case commands.Sit():
                self._sit(command)
            case commands.Buy():
                self._buy(command)
            case commands.Leave():
                self._leave(command)
            case commands.Seed():
                croupier.take_seed(command)
            case commands.EndTurn():
                self._move_by_default(self._awaited_turn(), timed_out=True)
            case commands.StartRound():
                if not self.enough_are_ready():
                    raise RefusedError(Code.NOT_NOW, "Too few players are ready for a deal.")
                self._start()
            case commands.ShuffledUndealt():
                croupier.note_reshuffle()
                return croupier.events  # the room is stopped, so nothing more happens
            case commands.ChangeRules():
                self._change_rules(command)
            case _:
                self.format.handle(command)
                if not self.state.seats:
                    self._open_round(self.state.rules)
        self._proceed()
        return croupier.events

    def _sit(self, command: commands.Sit) -> None:
        state, rules = self.state, self.state.rules
        if not self.free_seats:
            why = "has begun, and takes no late entry" if self.format.is_locked else "has no free seat"
            raise RefusedError(Code.TABLE_FULL, f"{state.name} {why}.")
        self.format.check_entry(rules, command)
        self.croupier.emit(
            e.Joined(
                seat=next(seat for seat in range(rules.seats) if seat not in state.seats),
                name=command.name,
                sitting=command.sitting,
                chips=command.chips,
                bot=command.bot,
                players=None if state.seats else self.format.size_to_log(command.players),
                promise=command.promise,
            )
        )
        if not state.shoe.size:
            self.croupier.shuffle(self.format.needed)

    def _ready(self, command: commands.Ready) -> None:
        state, occupant = self.state, self.state.occupant(command.seat)
        if command.round < state.round:
            raise RefusedError(Code.STALE, f"That round is over; this is round {state.round}.")
        if command.round > state.round:
            raise RefusedError(Code.NOT_NOW, f"That round has not opened; this is round {state.round}.")
        if state.play is not None:
            raise RefusedError(Code.NOT_NOW, "The cards are dealt; wait for the next round.")
        if self.format.deals_itself:
            raise RefusedError(Code.NOT_NOW, "The next hand comes by itself.")
        if occupant.bet is not None:
            raise RefusedError(Code.NOT_NOW, "You are ready already.")
        least, most = state.rules.bet_limits()
        bet = command.bet if most else 0
        if bet is None or not least <= bet <= most:
            raise RefusedError(Code.BAD_AMOUNT, f"Bet from {least} to {most} chips.")
        if bet > occupant.chips or (not occupant.chips and state.rules.buy_in_limits()[0]):
            raise RefusedError(Code.NO_FUNDS, f"You have only {occupant.chips} chips at the table.")
        self.croupier.emit(e.Readied(seat=command.seat, id=command.id, bet=bet))

    def _move(self, command: commands.Move) -> None:
        turn = self._awaited_turn()
        if turn.seat != command.seat:
            raise RefusedError(Code.NOT_YOUR_TURN, f"It is {self.state.seats[turn.seat].name}'s turn.")
        if turn.seq != command.turn:
            raise RefusedError(Code.STALE, f"That answers another turn; yours is event {turn.seq}.")
        if command.action not in turn.actions:
            raise RefusedError(
                Code.ILLEGAL, f"You cannot {command.action} now, only {', '.join(turn.actions)}."
            )
        if command.action in self.state.game._sized_actions:
            turn._check_amount(command.action, command.to)
        assert self.state.play is not None
        moved = self.state.play.decide(turn, command.action, command.to, self.croupier)
        force_setattr(moved, "id", command.id)
        self._emit_play(moved)

    def _move_by_default(self, turn: Turn, *, timed_out: bool) -> None:
        play = self.state.play
        assert play is not None
        action = play.default_action(turn, leaving=not timed_out)
        assert action not in self.state.game._sized_actions, (
            f"default_action gave '{action}', which needs an amount"
        )
        try:
            moved = play.decide(turn, action, None, self.croupier)
        except RefusedError as refusal:
            raise AssertionError(f"default_action gave '{action}', which the game refused") from refusal
        self._emit_play(replace(moved, timed_out=timed_out))

    def _buy(self, command: commands.Buy) -> None:
        occupant = self.state.occupant(command.seat)
        self.format.check_buy()
        if self.is_playing(occupant):
            raise RefusedError(Code.NOT_NOW, "Buy chips between rounds.")
        chips = occupant.chips + command.chips
        least, limit = self.state.rules.buy_in_limits()
        most = limit or MAX_CHIPS
        if limit and not occupant.chips and chips < least:
            raise RefusedError(Code.BAD_AMOUNT, f"To come back in, buy at least {least} chips.")
        if command.chips < 1 or chips > most:
            raise RefusedError(Code.BAD_AMOUNT, f"Buy at least one chip, up to a stack of {most}.")
        self.croupier.emit(
            e.Bought(
                seat=command.seat, id=command.id, sitting=occupant.sitting, amount=command.chips, chips=chips
            )
        )

    def _leave(self, command: commands.Leave) -> None:
        state, occupant = self.state, self.state.occupant(command.seat)
        if self.is_playing(occupant):
            self.croupier.emit(e.Leaving(seat=command.seat, id=command.id, reason=command.reason))
            return
        last = len(state.seats) == 1
        if last:
            self.croupier.retire()
        self.croupier.free(occupant, command.reason, command.id)
        if last and state.seq - state.opened.seq > _LONG_ROUND_EVENTS:
            self._open_round(state.rules)

    def _change_rules(self, command: commands.ChangeRules) -> None:
        state, rules = self.state, command.rules
        is_busy = state.play is not None or self.format.is_locked
        if is_busy or rules.game != state.rules.game or rules == state.rules:
            raise RefusedError(Code.NOT_NOW, "Rules change only between rounds, to others of the same game.")
        if not format_of(rules).can_take_over(self.format, rules):
            raise RefusedError(Code.NOT_NOW, "The new rules do not suit those who are seated.")
        if command.announced:
            self.croupier.emit(e.RulesChanged(rule_set=rules))
        self.croupier.retire()
        self.format = format_of(rules)(self.croupier)
        self._open_round(rules)

    def _start(self) -> None:
        self.croupier.stir_in_seeds()
        dealt = self.state.new_play().proceed(self.croupier)
        assert isinstance(dealt, Dealt), "a round begins with its Dealt event"
        self._emit_play(dealt)

    def _emit_play(self, event: Event) -> None:
        self.croupier.emit(event)
        if self.state.dealing.exposed and self.state.played[-1] is event:
            self.croupier.prove()

    def _proceed(self) -> None:
        state = self.state
        if state.play is None and self._all_are_ready():
            self._start()
        while (play := state.play) is not None:
            assert len(self.croupier.events) < _MOST_EVENTS_AT_ONCE, (
                "A round never ends; does evolve take in each event?"
            )
            if (turn := state.turn) is not None:
                if not state.seats[turn.seat].leaving:
                    return
                self._move_by_default(turn, timed_out=False)
            elif (event := play.proceed(self.croupier)) is None:
                self._close_round()
            elif self.omits_empty_results and isinstance(event, Settled) and not event.net:
                play.evolve(event)
            else:
                self._emit_play(event)

    def _all_are_ready(self) -> bool:
        """So that the deal need not wait for a clock."""
        if any(occupant.bet is None for occupant in self.state.seats.values()):
            return False
        return self.enough_are_ready() and not (self.format.deals_itself or self.state.awaits_seeds)

    def _close_round(self) -> None:
        state = self.state
        if state.shoe.is_spent or all(occupant.leaving for occupant in state.seats.values()):
            self.croupier.retire()
        self.format.end_round()
        self._open_round(state.rules)

    def _open_round(self, rules: Rules) -> None:
        players = self.format.size_to_log(self.state.players)
        self.croupier.emit(self.state.next_round(rules, auto=self.format.deals_itself, players=players))
        self._shuffle_if_due()

    def _shuffle_if_due(self) -> None:
        """The shuffle comes before the bets, so that everyone knows which shoe they are betting into."""
        if self.state.shoe.is_spent:
            self.croupier.shuffle(self.format.needed)

    def _awaited_turn(self) -> Turn:
        if self.state.turn is None:
            raise RefusedError(Code.NOT_NOW, "No move is awaited.")
        return self.state.turn

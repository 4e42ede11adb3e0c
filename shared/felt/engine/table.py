"""A table: commands go in, and events or a refusal come out."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Self, cast

from msgspec.structs import replace

from felt.base.errors import Code, RefusedError
from felt.cards.shoe import Shoe
from felt.engine import attendance, buying, commands, moves, powers
from felt.engine import events as e
from felt.engine.croupier import Croupier
from felt.engine.formats import format_of
from felt.engine.formats.cash_game import CashGame
from felt.engine.formats.tournament_table import TournamentTable
from felt.engine.interface.events import Dealt, Event, Settled
from felt.engine.interface.game import Round, RoundWithShowing
from felt.engine.interface.rules import Rules
from felt.engine.player_events import MayShow, Removed, Showing, ShowingEnded
from felt.engine.state import Occupant
from felt.engine.tournament.events import Hold

# So that it can be archived, a longer round ends, dealt or not, when the table empties or is only talking.
_LONG_ROUND_EVENTS = 500
_MOST_STEPS_AT_ONCE = 1000  # so that a faulty game cannot hold up every other table
_LEAVING = attrgetter("leaving")


def first_round(
    table: str, rules_name: str, rules: Rules, at: int, opener: str | None = None
) -> e.RoundOpened:
    """`opener` is the player whose own table it is."""
    start = e.RoundStart(table=table, rules=rules, opener=opener)
    held = Hold.GATHERING if format_of(rules) is TournamentTable else None
    auto = bool(held) or format_of(rules) is CashGame
    return e.RoundOpened(
        seq=1, round=1, at=at, game=rules.game, rules=rules_name, seats=(), auto=auto, held=held, start=start
    )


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
        state = self.state
        if state.play is not None or state.paused or not (ready := state.ready()):
            return False
        return self.format.may_deal and len(ready) >= self.format.needed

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
                self._emit_play(moves.move(croupier, command))
            case commands.Ready():
                croupier.emit(moves.ready(self.format, command))
            case commands.Seed():
                croupier.take_seed(command)
            case commands.Sit():
                self._sit(command)
            case commands.Buy():
                self.format.check_buy()
                in_round = self.is_playing(self.state.occupant(command.seat))
                croupier.emit(buying.buy(self.state, command, in_round=in_round))
            case commands.Leave():
                self._leave(command)
            case commands.EndTurn():
                self._move_by_default(timed_out=True)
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
                self._handle_rare(command)
        self._proceed()
        return croupier.events

    def _handle_rare(self, command: commands.Command) -> None:
        state, emit = self.state, self.croupier.emit
        match command:
            case commands.SitOut():
                emit(attendance.sit_out(self.format, command))
            case commands.SitIn():
                emit(attendance.sit_in(self.format, command))
            case commands.MoreTime():
                emit(attendance.more_time(state, command))
            case commands.Show():
                self._show(command)
            case commands.EndShowing() if state.may_show:
                emit(ShowingEnded())
            case commands.Say():
                self._say(command)
            case commands.Pause():
                emit(powers.pause(state, command))
            case commands.Resume():
                emit(powers.resume(state, command))
            case commands.SetBlinds():
                emit(powers.set_blinds(state, command))
                if state.play is None:
                    self.croupier.retire()
                    self._open_next_round()
            case commands.Expel():
                self._expel(command)
            case _:
                self.format.handle(command)
                if self.format.takes_up_rules_now():
                    self.croupier.retire()
                    self._open_next_round()
                elif not state.seats and (self.format.shuffles_by_itself or self._round_is_long()):
                    self._open_round(state.rules)

    def _sit(self, command: commands.Sit) -> None:
        state, rules = self.state, self.state.rules
        if not self.free_seats:
            why = "has begun, and takes no late entry" if self.format.is_locked else "has no free seat"
            raise RefusedError(Code.TABLE_FULL, f"{state.name} {why}.")
        if command.name in state.barred:
            raise RefusedError(Code.BANNED, f"{state.opener} has removed you from {state.name}.")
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
                returning=command.returning,
            )
        )
        if not state.shoe.size:
            self.croupier.shuffle(self.format.needed)

    def _move_by_default(self, *, timed_out: bool) -> None:
        self._emit_play(moves.default_move(self.croupier, timed_out=timed_out))
        self._sit_out_absentees()

    def _sit_out_absentees(self) -> None:
        for event in attendance.absentees(self.format):
            self.croupier.emit(event)

    def _show(self, command: commands.Show) -> None:
        if command.seat not in (self.state.may_show or ()):
            raise RefusedError(
                Code.NOT_NOW, "A hidden hand that was not folded may be shown just after its end."
            )
        self.croupier.emit(Showing(seat=command.seat, id=command.id))
        self._emit_play(cast(RoundWithShowing, self.state.play).show(command.seat))

    def _say(self, command: commands.Say) -> None:
        state = self.state
        self.croupier.emit(attendance.say(state, command))
        if state.play is None and self._round_is_long():
            self.croupier.retire()
            self._open_round(state.rules)

    def _round_is_long(self) -> bool:
        return self.state.seq - self.state.opened.seq > _LONG_ROUND_EVENTS

    def _expel(self, command: commands.Expel) -> None:
        """They first play out a round that they are in, or the opener could win any pot by removing them."""
        occupant = powers.to_expel(self.format, command)
        self.croupier.emit(Removed(seat=command.seat, id=command.id, name=occupant.name))
        if not self.is_playing(occupant):
            self._leave(commands.Leave(occupant.seat, reason=e.Departure.KICKED))

    def _leave(self, command: commands.Leave) -> None:
        state, occupant = self.state, self.state.occupant(command.seat)
        if self.is_playing(occupant) or self.format.is_locked:
            self.croupier.emit(e.Leaving(seat=command.seat, id=command.id, reason=command.reason))
            return
        last = len(state.seats) == 1
        if last:
            self.croupier.retire()
        self.croupier.free(occupant, command.reason, command.id)
        if last and self._round_is_long():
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
        self._sit_out_absentees()

    def _emit_play(self, event: Event) -> None:
        self.croupier.emit(event)
        if self.state.dealing.exposed and self.state.played[-1] is event:
            self.croupier.prove()

    def _proceed(self) -> None:
        state = self.state
        if state.play is None and self._all_are_ready():
            self._start()
        croupier = self.croupier
        for _ in range(_MOST_STEPS_AT_ONCE):
            if (play := state.play) is None:
                return
            if (turn := state.turn) is not None:
                occupant = state.seats[turn.seat]
                if not occupant.is_absent or not self._move_for(occupant):
                    return
            elif (event := play.proceed(croupier)) is None:
                if self._awaits_showing():
                    return
                self._close_round()
            elif (state.tournament or self.omits_empty_results) and isinstance(event, Settled):
                self._emit_result(play, event)
            elif state.dealing.exposed:
                self._emit_play(event)
            else:
                croupier.emit(event)
        raise AssertionError("A round never ends; does evolve take in each event?")

    def _move_for(self, occupant: Occupant) -> bool:
        """For one who is leaving or sitting out. False if their turn is waited for all the same."""
        if not occupant.leaving and self.format.is_absent(occupant):
            self._emit_play(replace(moves.default_move(self.croupier, timed_out=False), timed_out=True))
        elif occupant.leaving or occupant.is_away:
            self._move_by_default(timed_out=not occupant.leaving)
        else:
            return False
        return True

    def _emit_result(self, play: Round, event: Settled) -> None:
        if self.omits_empty_results and not event.net:
            play.evolve(event)
        else:
            self._emit_play(replace(event, tournament=self.state.tournament or event.tournament))

    def _all_are_ready(self) -> bool:
        """So that the deal need not wait for a clock."""
        if self.state.awaits_readies:
            return False
        return self.enough_are_ready() and not (self.format.deals_itself or self.state.awaits_seeds)

    def _awaits_showing(self) -> bool:
        state = self.state
        if state.may_show is None and (seconds := state.rules._showing_seconds()):
            hidden = [state.seats[seat] for seat in cast(RoundWithShowing, state.play).may_show()]
            if seats := tuple(o.seat for o in hidden if not (o.leaving or o.is_away)):
                self.croupier.emit(MayShow(seats=seats, seconds=seconds))
        return bool(state.may_show)

    def _close_round(self) -> None:
        state = self.state
        for seat, occupant in sorted(state.seats.items()) if state.barred else ():
            if occupant.name in state.barred and not occupant.leaving:
                self.croupier.emit(e.Leaving(seat=seat, reason=e.Departure.KICKED))
        if state.shoe.is_spent or all(map(_LEAVING, state.seats.values())):
            self.croupier.retire()
        for bought in buying.top_ups(state):
            self.croupier.emit(bought)
        self.format.end_round()
        self._open_next_round()

    def _open_next_round(self) -> None:
        if rules := self.state.next_rules:
            self.croupier.emit(e.RulesChanged(rule_set=rules))
        self._open_round(rules or self.state.rules)

    def _open_round(self, rules: Rules) -> None:
        players = self.format.size_to_log(self.state.players)
        self.croupier.emit(self.state.next_round(rules, auto=self.format.deals_itself, players=players))
        self._shuffle_if_due()

    def _shuffle_if_due(self) -> None:
        """The shuffle comes before the bets, so that everyone knows which shoe they are betting into."""
        if self.state.shoe.is_spent and self.format.shuffles_by_itself:
            self.croupier.shuffle(self.format.needed)

"""A table: commands go in, and events or a refusal come out."""

from collections.abc import Sequence
from typing import Self

from felt.cards import Card, new_deck
from felt.cards.shoe import Shoe
from felt.errors import Code, RefusedError
from felt.games.events import Event, Turn
from felt.games.rules import Rules
from felt.limits import MAX_CHIPS
from felt.table.commands import Buy, ChangeRules, Command, EndTurn, Leave, Move, Ready, Sit, StartRound
from felt.table.events import (
    Bought,
    CardSource,
    Departure,
    Joined,
    Leaving,
    Left,
    Readied,
    RoundOpened,
    RoundStart,
    Shuffled,
)
from felt.table.state import Occupant, TableState

_DECK_SIZE = len(new_deck())


def first_round(table: str, rules_name: str, rules: Rules, at: int) -> RoundOpened:
    start = RoundStart(table=table, rules=rules)
    return RoundOpened(seq=1, round=1, at=at, game=rules.game, rules=rules_name, seats=(), start=start)


class Table:
    """Every check comes before the first event, so a refused command changes nothing."""

    def __init__(self, opened: RoundOpened, shoe: Shoe) -> None:
        self.state = TableState(opened)
        self._shoe = shoe
        self._events: list[Event] = []
        self._at = opened.at
        self._drawing = 0  # cards taken for an event that is still being made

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
            case EndTurn():
                self._move_by_default(self._awaited_turn(), timed_out=True)
            case StartRound():
                self._start()
            case ChangeRules():
                self._change_rules(command.rules)
        self._proceed()
        return self._events

    def _sit(self, command: Sit) -> None:
        state = self.state
        if not state.free_seats:
            raise RefusedError(Code.TABLE_FULL, f"All {state.rules.seats} seats at {state.name} are taken.")
        check_buy_in(state.rules, command.chips)
        seat = next(seat for seat in range(state.rules.seats) if seat not in state.seats)
        self._emit(
            Joined(
                seat=seat, name=command.name, sitting=command.sitting, chips=command.chips, bot=command.bot
            )
        )

    def _ready(self, command: Ready) -> None:
        state, occupant = self.state, self._occupant(command.seat)
        if command.round < state.round:
            raise RefusedError(Code.STALE, f"That round is over; this is round {state.round}.")
        if command.round > state.round:
            raise RefusedError(Code.NOT_NOW, f"That round has not opened; this is round {state.round}.")
        if state.play is not None:
            raise RefusedError(Code.NOT_NOW, "The cards are dealt; wait for the next round.")
        if occupant.bet is not None:
            raise RefusedError(Code.NOT_NOW, "You are ready already.")
        least, most = state.rules.bet_limits()
        bet = command.bet if most else 0
        if bet is None or not least <= bet <= most:
            raise RefusedError(Code.BAD_AMOUNT, f"Bet from {least} to {most} chips.")
        if bet > occupant.chips:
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
        self._emit(self.state.play.decide(turn, command.action, self._draw), id=command.id)

    def _move_by_default(self, turn: Turn, *, timed_out: bool) -> None:
        play = self.state.play
        assert play is not None
        self._emit(play.decide(turn, play.default_action(turn), self._draw), timed_out=timed_out)

    def _buy(self, command: Buy) -> None:
        occupant = self._occupant(command.seat)
        if self.state.is_playing(occupant):
            raise RefusedError(Code.NOT_NOW, "Buy chips between rounds.")
        chips = occupant.chips + command.chips
        most = self.state.rules.buy_in_limits()[1] or MAX_CHIPS
        if command.chips < 1 or chips > most:
            raise RefusedError(Code.BAD_AMOUNT, f"Buy at least one chip, up to a stack of {most}.")
        self._emit(
            Bought(
                seat=command.seat, id=command.id, sitting=occupant.sitting, amount=command.chips, chips=chips
            )
        )

    def _leave(self, command: Leave) -> None:
        occupant = self._occupant(command.seat)
        if self.state.is_playing(occupant):
            self._emit(Leaving(seat=command.seat, id=command.id, reason=command.reason))
        else:
            self._free(occupant, command.reason, command.id)

    def _free(self, who: Occupant, reason: Departure, command_id: int | None = None) -> None:
        self._emit(
            Left(
                seat=who.seat,
                id=command_id,
                name=who.name,
                sitting=who.sitting,
                chips=who.chips,
                reason=reason,
            )
        )

    def _change_rules(self, rules: Rules) -> None:
        state = self.state
        if state.play is not None or rules.game != state.rules.game or rules == state.rules:
            raise RefusedError(Code.NOT_NOW, "Rules change only between rounds, to others of the same game.")
        if any(seat >= rules.seats for seat in state.seats):
            raise RefusedError(Code.NOT_NOW, "The new rules have too few seats for those who are seated.")
        self._open_round(rules)

    def _start(self) -> None:
        state = self.state
        if state.play is not None or len(state.ready()) < state.rules.min_players:
            raise RefusedError(Code.NOT_NOW, "Too few players are ready for a deal.")
        dealt = state.new_play().proceed(self._draw)
        assert dealt is not None
        self._emit(dealt)

    def _proceed(self) -> None:
        state = self.state
        if state.play is None and len(state.ready()) == len(state.seats) >= state.rules.min_players:
            self._start()
        while state.play is not None:
            if state.turn is not None:
                if not state.seats[state.turn.seat].leaving:
                    return
                self._move_by_default(state.turn, timed_out=False)
            elif event := state.play.proceed(self._draw):
                self._emit(event)
            else:
                for _, occupant in sorted(state.seats.items()):
                    if occupant.leaving:
                        self._free(occupant, occupant.leaving)
                self._open_round(state.rules)

    def _open_round(self, rules: Rules) -> None:
        self._emit(self.state.next_round(rules))
        self._shuffle_if_due()

    def _shuffle_if_due(self) -> None:
        """The shuffle comes before the bets, so that everyone knows which shoe they are betting into."""
        state = self.state
        decks, penetration = state.rules.shoe_plan()
        if not state.shoe_size or state.shoe_position >= max(1, penetration * decks * _DECK_SIZE):
            self._shoe.renew(state.rules.shuffler(), decks)
            self._emit(Shuffled(shoe=state.shoe + 1, cards=decks * _DECK_SIZE, source=CardSource.NEW_SHOE))

    def _draw(self) -> Card:
        state, taken = self.state, self._drawing
        if state.shoe_position + taken == state.shoe_size:
            self._shoe.extend(state.rules.shuffler(), state.discards)
            source = CardSource.DISCARDS if state.discards else CardSource.FRESH_DECK
            self._emit(Shuffled(shoe=state.shoe, cards=state.discards or _DECK_SIZE, source=source))
        self._drawing = taken + 1
        return self._shoe.card_at(state.shoe_position + taken)

    def _emit(self, event: Event, **fields: object) -> None:
        state = self.state
        # Nobody else holds the event yet, so stamping it in place is safe, and much cheaper than a copy.
        event.__dict__.update(fields, seq=state.seq + 1, at=self._at)
        event.__dict__["round"] = state.round + isinstance(event, RoundOpened)
        state.evolve(event)
        self._events.append(event)
        self._drawing = 0

    def _occupant(self, seat: int) -> Occupant:
        if seat not in self.state.seats:
            raise RefusedError(Code.NOT_SEATED, f"Nobody sits in seat {seat}.")
        return self.state.seats[seat]

    def _awaited_turn(self) -> Turn:
        if self.state.turn is None:
            raise RefusedError(Code.NOT_NOW, "No move is awaited.")
        return self.state.turn


def check_buy_in(rules: Rules, chips: int) -> None:
    least, most = rules.buy_in_limits()
    if not least <= chips <= (most or MAX_CHIPS):
        span = f"{least} to {most}" if most else f"at least {least}"
        raise RefusedError(Code.BAD_AMOUNT, f"Sit down with {span} chips.")

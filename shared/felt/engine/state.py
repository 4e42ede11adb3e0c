"""A table's state, as a fold of the current round's events."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from felt.engine.commitment import Commitment
from felt.engine.events import (
    TABLE_EVENTS,
    Bought,
    CardSource,
    Departure,
    Joined,
    Leaving,
    Left,
    Readied,
    RoundOpened,
    RoundStart,
    Seated,
    Shuffled,
    Started,
    Stayed,
)
from felt.engine.interface.events import Dealt, Event, Moved, SeatEvent, Settled, Turn
from felt.engine.interface.game import Carry, Entrant, Round
from felt.engine.interface.rules import Rules
from felt.engine.proof_events import Promised, Retired, Seeded
from felt.engine.registry import game_named


@dataclass(slots=True)
class Occupant:
    """`chips` changes only by buying and settling: a bet stays in it until the round's result."""

    seat: int
    name: str
    sitting: int
    chips: int
    bot: bool
    last_id: int = 0
    bet: int | None = None  # None until ready
    leaving: Departure | None = None


class TableState:
    def __init__(self, opened: RoundOpened) -> None:
        assert opened.start is not None, "a table is built from the log, not from datagrams"
        self._adopt(opened.start.rules)
        self._open(opened)

    def _adopt(self, rules: Rules) -> None:
        self.rules, self.game = rules, game_named(rules.game)
        self.cut, self.bet_limits = rules.shoe_cut(), rules.bet_limits()
        self.is_tournament = rules.tournament_pause() is not None

    def _open(self, event: RoundOpened) -> None:
        start = event.start
        assert start is not None
        if start.rules is not self.rules:
            self._adopt(start.rules)
        self.name, self.rules_name = start.table, event.rules
        self.round, self.seq, self.opened_seq = event.round, event.seq, event.seq
        self.seats: dict[int, Occupant] = {}
        bet = 0 if event.auto else None
        for index, s in enumerate(event.seats):
            sitting, last_id, leaving = start.sittings[index], start.ids[index], start.leaving.get(s.seat)
            self.seats[s.seat] = Occupant(s.seat, s.name, sitting, s.chips, s.bot, last_id, bet, leaving)
        self.shoe, self.shoe_size, self.shoe_position = start.shoe, start.shoe_size, start.shoe_position
        self.discards = start.shoe_position
        self.start, self.promises = start, dict(start.promises)
        self.commitment: Commitment | None = None  # of a provable shoe, until its first card
        self.proof = start.proof  # from then on
        self.reshuffled = False  # so that its proof no longer holds
        self.carry: Carry = start.carry
        self.players = start.players  # how many a tournament waits for
        self.under_way = event.auto  # a tournament is, so nobody comes or goes
        self.entrants: list[Entrant] = []
        self.play: Round | None = None  # None until the deal
        self.dealt: Dealt | None = None
        self.turn: Turn | None = None

    def evolve(self, event: Event) -> None:
        self.seq = event.seq
        _step_for(type(event))(self, event)

    def _evolve_ready(self, event: Readied) -> None:
        occupant = self.seats[event.seat]
        occupant.bet = event.bet
        if event.id is not None:
            occupant.last_id = event.id

    def _evolve_seats(self, event: Event) -> None:
        if isinstance(event, SeatEvent) and event.id is not None:
            self.seats[event.seat].last_id = event.id
        match event:
            case Joined():
                self.seats[event.seat] = Occupant(
                    event.seat, event.name, event.sitting, event.chips, event.bot
                )
                self.players = event.players or self.players
                self._note_promise(event.seat, event.promise)
            case Started():
                self.players = event.players
            case Stayed():
                self.seats[event.seat].leaving = None
            case Bought():
                self.seats[event.seat].chips = event.chips
            case Leaving():
                self.seats[event.seat].leaving = event.reason
            case Left():
                del self.seats[event.seat]
                self._note_promise(event.seat, None)
                if not self.seats:
                    self.carry, self.players, self.under_way = {}, None, False
            case _:
                self._evolve_shoe(event)

    def _evolve_shoe(self, event: Event) -> None:
        match event:
            case Shuffled(source=CardSource.NEW_SHOE):
                self._replace_shoe(event.cards)
                self.shoe = event.shoe
                if event.root:
                    self.commitment, self.promises = Commitment(event.root, event.promises, event.seq), {}
            case Shuffled(source=CardSource.UNDEALT):
                self._seal()
                self.reshuffled = self.proof is not None
            case Shuffled():
                self.shoe_size, self.discards = self.shoe_size + event.cards, 0
            case Seeded():
                assert self.commitment is not None
                self.commitment.take(event.seat, event.seed)
                self._note_promise(event.seat, event.promise)
            case Promised():
                self._note_promise(event.seat, event.promise)
            case Retired():
                self._replace_shoe(0)

    def _replace_shoe(self, size: int) -> None:
        self.shoe_size, self.shoe_position, self.discards = size, 0, 0
        self.commitment, self.proof, self.reshuffled = None, None, False

    def _note_promise(self, seat: int, promise: str | None) -> None:
        if promise:
            self.promises[seat] = promise
        else:
            self.promises.pop(seat, None)
        if self.commitment:
            self.commitment.awaited.discard(seat)

    def _seal(self) -> None:
        if self.commitment:
            self.proof, self.commitment = self.commitment.sealed(), None

    def _evolve_deal(self, event: Dealt) -> None:
        self.entrants = self._entrants()
        self.play = self.game.start(self.rules, self.entrants, self.carry)
        self.dealt, self.under_way = event, self.is_tournament
        self._seal()
        self._evolve_game(event)

    def _evolve_turn(self, event: Turn) -> None:
        assert self.play is not None
        self.turn = event
        self.play.evolve(event)

    def _evolve_move(self, event: Moved) -> None:
        self.turn = None
        if event.id is not None:
            self.seats[event.seat].last_id = event.id
        self._evolve_game(event)

    def _evolve_result(self, event: Settled) -> None:
        assert self.play is not None
        self.seats[event.seat].chips = event.chips
        self.play.evolve(event)

    def _evolve_game(self, event: Event) -> None:
        assert self.play is not None
        self.play.evolve(event)
        self.shoe_position += len(event._drawn())

    def _entrants(self) -> list[Entrant]:
        seated = sorted(self.seats.items())
        return [Entrant(seat, o.name, o.sitting, o.chips, o.bet) for seat, o in seated if o.bet is not None]

    def new_play(self) -> Round:
        return self.game.start(self.rules, self._entrants(), self.carry)

    def next_round(self, rules: Rules) -> RoundOpened:
        seated, sittings, ids, leaving = [], [], [], {}
        for seat, o in sorted(self.seats.items()):
            seated.append(Seated(seat=seat, name=o.name, chips=o.chips, bot=o.bot))
            sittings.append(o.sitting)
            ids.append(o.last_id)
            if o.leaving:
                leaving[seat] = o.leaving
        same_shoe = rules is self.rules and not (self.proof and self.shoe_is_spent)
        return RoundOpened(
            round=self.round + 1,
            game=rules.game,
            rules=self.rules_name,
            seats=tuple(seated),
            auto=self.under_way,
            start=RoundStart(
                table=self.name,
                rules=rules,
                sittings=tuple(sittings),
                ids=tuple(ids),
                shoe=self.shoe,
                shoe_size=self.shoe_size if same_shoe else 0,
                shoe_position=self.shoe_position if same_shoe else 0,
                carry=dict(self.play.carry() if self.play and seated else self.carry),
                players=self.players if rules.tournament_pause() else None,
                leaving=leaving,
                promises=dict(self.promises),
                proof=self.proof if same_shoe else None,
            ),
        )

    def is_playing(self, occupant: Occupant) -> bool:
        return (self.play is not None or self.under_way) and occupant.bet is not None

    def ready(self) -> list[Occupant]:
        return [occupant for occupant in self.seats.values() if occupant.bet is not None]

    def all_are_ready(self) -> bool:
        """So that the deal need not wait for a clock."""
        for occupant in self.seats.values():
            if occupant.bet is None:
                return False
        return not self.under_way and len(self.seats) >= self.needed and not self.awaits_seeds

    @property
    def shoe_is_spent(self) -> bool:
        return not self.shoe_size or self.reshuffled or self.shoe_position >= self.cut

    @property
    def awaits_seeds(self) -> bool:
        return self.commitment is not None and any(not self.seats[s].leaving for s in self.commitment.awaited)

    @property
    def size(self) -> int:
        return min(self.players or self.rules.seats, self.rules.seats)

    @property
    def needed(self) -> int:
        """How many must be ready for a deal."""
        if self.under_way:
            return len(self.seats)
        return self.size if self.is_tournament else self.rules.min_players

    @property
    def free_seats(self) -> int:
        return 0 if self.under_way else max(0, self.size - len(self.seats))

    @property
    def is_deserted(self) -> bool:
        """Whether all who are in a tournament have left it."""
        return self.under_way and all(occupant.leaving for occupant in self.seats.values())

    def suits_the_seated(self, rules: Rules) -> bool:
        """Whether all could stay under these rules. A tournament's players must all have paid its buy-in."""
        if any(seat >= rules.seats for seat in self.seats):
            return False
        if not (self.seats and rules.tournament_pause()):
            return True
        same_buy_in = rules.buy_in_limits() == self.rules.buy_in_limits()
        return self.is_tournament and same_buy_in and self.size >= rules.min_players

    def bots_to_spare(self) -> list[Occupant]:
        """Those that would give up their seats to people."""
        return [] if self.under_way else [occupant for occupant in self.seats.values() if occupant.bot]


_Step = Callable[[TableState, Any], None]


@cache
def _step_for(kind: type[Event]) -> _Step:
    """By class, since `match` would try one class after another for every event."""
    by_base: dict[type[Event], _Step] = {
        RoundOpened: TableState._open,
        Readied: TableState._evolve_ready,
        Dealt: TableState._evolve_deal,
        Turn: TableState._evolve_turn,
        Moved: TableState._evolve_move,
        Settled: TableState._evolve_result,
    }
    otherwise = TableState._evolve_seats if kind in TABLE_EVENTS else TableState._evolve_game
    return next((step for base, step in by_base.items() if issubclass(kind, base)), otherwise)

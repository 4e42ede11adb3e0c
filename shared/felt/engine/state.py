"""A table's state, as a fold of the current round's events."""

from collections.abc import Callable
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_BARRED
from felt.engine import events as e
from felt.engine import player_events as asked
from felt.engine.by_base import ByBase
from felt.engine.dealing import dealing_of
from felt.engine.interface.events import Dealt, Event, Moved, SeatEvent, Settled, Turn
from felt.engine.interface.game import Carry, Entrant, Round
from felt.engine.interface.rules import Rules
from felt.engine.proof_events import Proved, Seeded
from felt.engine.registry import game_named
from felt.engine.shoe_state import ShoeState
from felt.engine.tournament import events as directed
from felt.engine.tournament.names import first_table
from felt.engine.tournament.rules import TournamentRules

_NO_NOTES = e.SeatNotes()
_COMMANDED = (SeatEvent, asked.Paused, asked.Resumed, directed.CalledOff)


class Occupant(Struct, gc=False):
    """`chips` changes only by buying and settling: a bet stays in it until the round's result."""

    seat: int
    name: str
    sitting: int
    chips: int
    bot: bool
    last_id: int = 0
    bet: int | None = None  # None until ready
    leaving: e.Departure | None = None
    out: bool = False
    notes: e.SeatNotes = _NO_NOTES
    top_up: asked.ToppingUp | None = None

    @property
    def is_absent(self) -> bool:
        """Sitting out, or on the way out."""
        return self.out or self.leaving is not None

    @property
    def is_away(self) -> bool:
        """Whether their turns are not waited for."""
        return self.out and self.notes.timeouts > 0


class TableState:
    def __init__(self, opened: e.RoundOpened) -> None:
        assert opened.start is not None, "a table is built from the log, not from datagrams"
        self._adopt(opened.start.rules)
        self._open(opened)

    def _adopt(self, rules: Rules) -> None:
        self.rules, self.game = rules, game_named(rules.game)
        self.dealing, self._cut = dealing_of(self.game), rules.shoe_cut()
        self._is_directed = rules._format_name() == "tournament"

    def _open(self, event: e.RoundOpened) -> None:
        start = event.start
        assert start is not None
        if start.rules is not self.rules:
            self._adopt(start.rules)
        self.opened, self.seq = event, event.seq
        self.round, self.rules_name = event.round, event.rules
        self.seats: dict[int, Occupant] = {}
        for index, s in enumerate(event.seats):
            sitting, last_id, leaving = start.sittings[index], start.ids[index], start.leaving.get(s.seat)
            out, notes = s.seat in event.out, start.notes.get(s.seat, _NO_NOTES)
            self.seats[s.seat] = Occupant(
                s.seat, s.name, sitting, s.chips, s.bot, last_id, None, leaving, out, notes
            )
        self.name, self.shoe = start.table, ShoeState(start, self._cut)
        self.carry: Carry = start.carry
        self.players = start.players  # how many the table's opener has asked for
        self.entrants: list[Entrant] = []
        self.play: Round | None = None  # None until the deal
        self._coming: Round | None = None  # from `new_play`, until its deal is taken in
        self.played: list[Event] = []  # the game's own events, but for turns and results
        self.turn: Turn | None = None
        self.extra_seconds = 0  # that the turn has from a time bank
        self.may_show: set[int] | None = None  # None until the round is settled and has named them
        self.paused, self.opener, self.barred = event.paused, start.opener, start.barred
        self.next_rules: Rules | None = None  # which its opener or its director has set
        self.tournament = first_table(self.name) if self._is_directed else None  # a freezeout has none
        self.held = event.held
        self._count_in()

    def _count_in(self) -> None:
        """Before a deal that needs no confirming, all who can play are ready."""
        if self.opened.auto and self.play is None:
            for occupant in self.seats.values():
                occupant.bet = 0 if occupant.chips and (self._is_directed or not occupant.out) else None

    def evolve(self, event: Event) -> None:
        self.seq = event.seq
        _STEPS[type(event)](self, event)

    def _evolve_ready(self, event: e.Readied) -> None:
        occupant = self.seats[event.seat]
        occupant.bet, occupant.out = event.bet, False
        if occupant.notes.timeouts:
            self._note_timeout(occupant, timed_out=False)
        if event.id is not None:
            occupant.last_id = event.id

    def _evolve_seed(self, event: Seeded) -> None:
        self._note_id(event)
        self.shoe.take_seed(event)

    def _evolve_nothing(self, event: Event) -> None:
        pass

    def _evolve_seats(self, event: Event) -> None:
        self._note_id(event)
        match event:
            case e.Joined():
                new = Occupant(event.seat, event.name, event.sitting, event.chips, event.bot)
                if own := event.brings:
                    new.last_id, new.out, new.leaving, new.notes = (
                        own.last_id,
                        own.out,
                        own.leaving,
                        own.notes,
                    )
                self.seats[event.seat] = new
                self.players = event.players or self.players
                self.shoe.note_promise(event.seat, event.promise)
            case e.Started():
                self.players = event.players
            case e.Stayed():
                self.seats[event.seat].leaving = None
            case e.Bought():
                self.seats[event.seat].chips, self.seats[event.seat].top_up = event.chips, None
            case e.Leaving():
                self.seats[event.seat].leaving = event.reason
                if self.may_show:
                    self.may_show.discard(event.seat)
            case e.Left():
                del self.seats[event.seat]
                self.shoe.note_promise(event.seat, None)
                if not self.seats:
                    self.carry, self.players = {}, None
            case _:
                self.shoe.evolve(event)
        self._count_in()

    def _evolve_asked(self, event: Event) -> None:
        self._note_id(event)
        match event:
            case asked.SatOut():
                occupant = self.seats[event.seat]
                occupant.out = True
                if self.play is None:
                    occupant.bet = None
            case asked.SatIn():
                occupant = self.seats[event.seat]
                occupant.out, occupant.notes = False, replace(occupant.notes, posts=event.posts, timeouts=0)
            case asked.TimeAdded():
                occupant, used = self.seats[event.seat], self.rules.time_bank_seconds - event.left
                occupant.notes = replace(occupant.notes, time_used=used)
                self.extra_seconds += event.seconds
            case asked.ToppingUp():
                self.seats[event.seat].top_up = event
            case asked.MayShow():
                self.may_show = set(event.seats)
            case asked.Showing() if self.may_show:
                self.may_show.discard(event.seat)
            case asked.ShowingEnded():
                self.may_show = set()
            case asked.Paused():
                self.paused = (
                    asked.Pauser.HOST if event.seat is None and not event.by_opener else asked.Pauser.OPENER
                )
            case asked.Resumed():
                self.paused = None
            case asked.BlindsSet():
                self.next_rules = self.rules._with_blinds(event.small_blind, event.big_blind)
            case asked.Removed():
                self.barred = (*self.barred, event.name)[-MAX_BARRED:]
        self._count_in()

    def _evolve_directed(self, event: Event) -> None:
        self._note_id(event)
        match event:
            case directed.Held():
                self.held = event.why
            case directed.Released():
                self.held = None
            case directed.LevelSet():
                self.next_rules = cast(TournamentRules, self.rules)._at_table(event._blinds)

    def _note_id(self, event: Event) -> None:
        if isinstance(event, _COMMANDED) and event.seat is not None and event.id:
            occupant = self.seats[event.seat]
            occupant.last_id = max(occupant.last_id, event.id)  # a top-up may arrive after later commands

    def _note_timeout(self, occupant: Occupant, *, timed_out: bool) -> None:
        if occupant.notes.timeouts or (timed_out and self.rules.timeouts_to_sit_out):
            occupant.notes = replace(occupant.notes, timeouts=occupant.notes.timeouts + 1 if timed_out else 0)

    def _evolve_deal(self, event: Dealt) -> None:
        self.play, self._coming = self._coming or self.new_play(), None
        left_out = event._left_out()
        for seat, occupant in self.seats.items():
            if seat in left_out:
                occupant.bet = None
            elif occupant.bet is None:
                if not (self.opened.auto or occupant.out):  # the ready clock ran out on them
                    self._note_timeout(occupant, timed_out=True)
            elif (notes := occupant.notes).posts or notes.time_used:
                occupant.notes = replace(notes, posts=False, time_used=max(0, notes.time_used - 1))
        self.shoe.seal()
        self._evolve_game(event)

    def _evolve_turn(self, event: Turn) -> None:
        assert self.play is not None
        self.turn, self.extra_seconds = event, 0
        self.play.evolve(event)

    def _evolve_move(self, event: Moved) -> None:
        self.turn = None
        occupant = self.seats[event.seat]
        if event.id is not None:
            occupant.last_id = event.id
        if event.timed_out or occupant.notes.timeouts:
            self._note_timeout(occupant, timed_out=event.timed_out)
        self._evolve_game(event)

    def _evolve_result(self, event: Settled) -> None:
        assert self.play is not None
        self.seats[event.seat].chips = event.chips
        self.play.evolve(event)

    def _evolve_game(self, event: Event) -> None:
        assert self.play is not None
        self.play.evolve(event)
        self.played.append(event)
        self.shoe.position += len(event._drawn())

    def new_play(self) -> Round:
        """For the deal that is about to be made, or to be taken in."""
        self.entrants = [
            Entrant(seat, o.name, o.sitting, o.chips, o.bet, o.notes.posts)
            for seat, o in sorted(self.seats.items())
            if o.bet is not None
        ]
        self._coming = self.game.start(self.rules, self.entrants, self.carry)
        return self._coming

    def next_round(self, rules: Rules, *, auto: bool, players: int | None) -> e.RoundOpened:
        seated, sittings, ids, leaving, out, notes = [], [], [], {}, [], {}
        for seat, o in sorted(self.seats.items()):
            seated.append(e.Seated(seat=seat, name=o.name, chips=o.chips, bot=o.bot))
            sittings.append(o.sitting)
            ids.append(o.last_id)
            if o.leaving:
                leaving[seat] = o.leaving
            if o.out:
                out.append(seat)
            if o.notes is not _NO_NOTES and o.notes != _NO_NOTES:
                notes[seat] = o.notes
        same_shoe = rules is self.rules and not (self.shoe.proof and self.shoe.is_spent)
        return e.RoundOpened(
            round=self.round + 1,
            game=rules.game,
            rules=self.rules_name,
            seats=tuple(seated),
            auto=auto,
            out=tuple(out),
            paused=self.paused,
            held=self.held,
            start=e.RoundStart(
                table=self.name,
                rules=rules,
                sittings=tuple(sittings),
                ids=tuple(ids),
                shoe=self.shoe.number,
                shoe_size=self.shoe.size if same_shoe else 0,
                shoe_position=self.shoe.position if same_shoe else 0,
                carry=dict(self.play.carry() if self.play and seated else self.carry),
                players=players,
                leaving=leaving,
                promises=dict(self.shoe.promises),
                proof=self.shoe.proof if same_shoe else None,
                notes=notes,
                opener=self.opener,
                barred=self.barred,
            ),
        )

    def occupant(self, seat: int) -> Occupant:
        if seat not in self.seats:
            raise RefusedError(Code.NOT_SEATED, f"Nobody sits in seat {seat}.")
        return self.seats[seat]

    def ready(self) -> list[Occupant]:
        return [occupant for occupant in self.seats.values() if occupant.bet is not None]

    @property
    def awaits_seeds(self) -> bool:
        for seat in self.shoe.commitment.awaited if self.shoe.commitment else ():
            if not self.seats[seat].is_absent:
                return True
        return False

    @property
    def awaits_readies(self) -> bool:
        for occupant in self.seats.values():  # noqa: SIM110  (`any` takes three times as long)
            if occupant.bet is None and not occupant.out:
                return True
        return False


_STEPS = ByBase[Callable[[TableState, Any], None]](
    {
        **dict.fromkeys(e.TABLE_EVENTS, TableState._evolve_seats),
        **dict.fromkeys(asked.PLAYER_EVENTS, TableState._evolve_asked),
        **dict.fromkeys(directed.TOURNAMENT_EVENTS, TableState._evolve_directed),
        e.RoundOpened: TableState._open,
        e.Readied: TableState._evolve_ready,
        Seeded: TableState._evolve_seed,
        Proved: TableState._evolve_nothing,
        Dealt: TableState._evolve_deal,
        Turn: TableState._evolve_turn,
        Moved: TableState._evolve_move,
        Settled: TableState._evolve_result,
    },
    otherwise=TableState._evolve_game,
)

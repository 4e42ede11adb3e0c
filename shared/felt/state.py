"""A table at any moment, and the cause of each event, for a program that reads a table's events."""

from felt.audit.causes import Cause, Step, steps
from felt.base.limits import MAX_SEATS
from felt.base.records import Record
from felt.cards import Card
from felt.engine.events import Bought, Joined, Left, Readied, RoundOpened
from felt.engine.interface.events import Event, Settled
from felt.engine.interface.scene import Place
from felt.engine.player_events import Paused, Resumed, SatIn, SatOut
from felt.presentation.painter import Painter

__all__ = ["Cause", "Hand", "Seat", "State", "Step", "Tracker", "steps"]


class Hand(Record):
    """`label` is its total or its name, and `bet` is what rides on this hand alone, as in blackjack."""

    cards: tuple[Card, ...]
    label: str
    bet: int


class Seat(Record):
    """`chips` is the stack as the ledger has it, so it includes what is `staked` until the seat is settled.

    `bet` is on this street, or for the next deal. `net` is the round's result, once there is one.
    """

    seat: int
    name: str
    chips: int
    staked: int
    bet: int
    hands: tuple[Hand, ...]
    folded: bool
    sitting_out: bool
    bot: bool
    net: int | None


class State(Record):
    """The table just after event `seq`. `board` is also the dealer's hand, and `turn` is the seat to move."""

    seq: int
    round: int
    at: int
    game: str
    seats: tuple[Seat, ...]
    board: tuple[Card, ...]
    pot: int
    turn: int | None
    paused: bool


class Tracker:
    """Folds one table's events, or a view of them, into its `state`."""

    def __init__(self) -> None:
        self._round: _Round | None = None

    def add(self, event: Event) -> None:
        """Events count from a round's opening. After a gap, they count again from the next."""
        if isinstance(event, RoundOpened):
            self._round = _Round(event)
        elif self._round and event.seq == self._round.last.seq + 1:
            self._round.add(event)
        else:
            self._round = None

    @property
    def state(self) -> State | None:
        """None while no round has been seen from its opening."""
        return self._round.state() if self._round else None


class _Round:
    """It owes nothing to earlier rounds, so a moment is the same wherever its reader began."""

    def __init__(self, opened: RoundOpened) -> None:
        self.last: Event = opened
        self._painter = Painter(opened.game, MAX_SEATS)
        self._painter.add(opened)
        self._chips = {seated.seat: seated.chips for seated in opened.seats}
        self._out, self._paused = set(opened.out), bool(opened.paused)
        self._is_settled = False

    def add(self, event: Event) -> None:
        self.last = event
        self._painter.add(event)
        match event:
            case Joined() | Bought() | Settled():
                if isinstance(event, Joined) and event.brings and event.brings.out:
                    self._out.add(event.seat)
                self._chips[event.seat] = event.chips
                self._is_settled |= isinstance(event, Settled)
            case SatOut():
                self._out.add(event.seat)
            case SatIn() | Readied() | Left():
                self._out.discard(event.seat)
            case Paused() | Resumed():
                self._paused = isinstance(event, Paused)

    def state(self) -> State:
        scene = self._painter.scene
        return State(
            seq=self.last.seq,
            round=self.last.round,
            at=self.last.at,
            game=scene.game,
            seats=tuple(self._seat(place) for _, place in sorted(scene.places.items())),
            board=tuple(scene.centre.cards),
            pot=0 if self._is_settled else scene.pot,
            turn=scene.turn,
            paused=self._paused,
        )

    def _seat(self, place: Place) -> Seat:
        chips = self._chips[place.seat]
        return Seat(
            seat=place.seat,
            name=place.name,
            chips=chips,
            staked=chips - place.chips,
            bet=place.bet if place.net is None else 0,
            hands=tuple(
                Hand(cards=tuple(hand.cards), label=hand.label, bet=hand.bet) for hand in place.hands
            ),
            folded=place.folded,
            sitting_out=place.seat in self._out,
            bot=place.bot,
            net=place.net,
        )

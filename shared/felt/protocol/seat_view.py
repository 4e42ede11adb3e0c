"""What one client knows of its own place, as a fold of the events that it has received."""

from felt.engine import player_events as asked
from felt.engine.events import Bought, Joined, Leaving, Left, Placed, Readied, RoundOpened, Stayed
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.engine.tournament.events import Held, Hold, Paid, Payment, Released
from felt.protocol.replies import Welcome

_ASKED = frozenset(asked.PLAYER_EVENTS)


class SeatView:
    def __init__(self) -> None:
        self.round = 0
        self.chips = 0
        self.dealt = False
        self.ready = False  # for the deal to come; and after it, in the round
        self.leaving = False
        self.turn: Turn | None = None  # its own
        self.events: list[Event] = []  # of this round
        self.auto = False
        self.seated = 0
        self.out = False
        self.waiting = False  # the last deal left it out, until the big blind comes round
        self.may_show = False
        self.top_up = 0  # chips that come when the round ends
        self.bank_is_empty = False  # its time bank, by a draw in this round
        self.paused: asked.Pauser | None = None
        self.held: Hold | None = None
        self.place: int | None = None  # in a tournament or a freezeout, once it is out or has won
        self.prize = 0

    def evolve(self, event: Event, place: Welcome) -> None:
        self.events.append(event)
        if type(event) in _ASKED:
            self._evolve_asked(event, place)
            return
        self.seated += isinstance(event, Joined) - isinstance(event, Left)
        match event:
            case RoundOpened():
                self._open(event, place)
            case Dealt():
                self.dealt, self.waiting = True, place.seat in event._left_out()
                self.ready = self.ready and not self.waiting and not (self.auto and not self.chips)
            case Turn():
                self.turn = event if event.seat == place.seat else None
            case Moved():
                self.turn = None
            case Joined() if event.sitting == place.sitting:
                # Until now, the events of this seat were somebody else's.
                self.chips, self.ready = event.chips, self.auto and not self.dealt
                self.leaving = self.out = self.waiting = False
                self.place, self.prize = None, 0
                if brings := event.brings:
                    self.out, self.leaving = brings.out, brings.leaving is not None
            case Settled() if event.sitting == place.sitting:
                self.chips = event.chips
            case Bought() if event.sitting == place.sitting:
                self.chips, self.top_up = event.chips, 0
            case Readied() if event.seat == place.seat:
                self.ready, self.out = True, False
            case Stayed() if event.seat == place.seat:
                self.leaving = False
            case Left() if event.seat == place.seat and event.moved_to:
                self.may_show = False
            case Leaving() | Left() if event.seat == place.seat:
                self.leaving, self.may_show = True, False
            case Held():
                self.held = event.why
            case Released():
                self.held = None
            case Placed() if event.name == place.name:
                self.place = event.place
            case Paid() if event.name == place.name and event.why is not Payment.REFUND:
                self.prize += event.amount

    def _open(self, event: RoundOpened, place: Welcome) -> None:
        self.events, self.auto, self.seated = [event], event.auto, len(event.seats)
        self.round, self.dealt, self.turn = event.round, False, None
        self.chips = next((s.chips for s in event.seats if s.name == place.name), self.chips)
        self.out, self.paused, self.held = place.seat in event.out, event.paused, event.held
        self.ready = event.auto and not self.out
        self.may_show = self.bank_is_empty = False

    def _evolve_asked(self, event: Event, place: Welcome) -> None:
        match event:
            case asked.SatOut() if event.seat == place.seat:
                self.out, self.ready = True, self.ready and self.dealt
            case asked.SatIn() if event.seat == place.seat:
                self.out, self.waiting = False, self.waiting and not event.posts
                self.ready = self.ready or (self.auto and not self.dealt)
            case asked.TimeAdded() if event.seat == place.seat:
                self.bank_is_empty = not event.left
            case asked.ToppingUp() if event.seat == place.seat:
                self.top_up = event.amount
            case asked.MayShow():
                self.may_show = place.seat in event.seats
            case asked.Showing() if event.seat == place.seat:
                self.may_show = False
            case asked.ShowingEnded():
                self.may_show = False
            case asked.Paused():
                by_opener = event.by_opener or event.seat is not None
                self.paused = asked.Pauser.OPENER if by_opener else asked.Pauser.HOST
            case asked.Resumed():
                self.paused = None

    @property
    def can_ready(self) -> bool:
        return self.round > 0 and not (self.dealt or self.ready or self.leaving or self.out or self.auto)

"""What one client knows of its own place, as a fold of the events that it has received."""

from felt.engine.events import Bought, Joined, Leaving, Left, Readied, RoundOpened, Stayed
from felt.engine.interface.events import Dealt, Event, Moved, Settled, Turn
from felt.protocol.replies import Welcome


class SeatView:
    def __init__(self) -> None:
        self.round = 0
        self.chips = 0
        self.dealt = False
        self.ready = False
        self.leaving = False
        self.turn: Turn | None = None  # its own
        self.events: list[Event] = []  # of this round
        self.auto = False
        self.seated = 0

    def evolve(self, event: Event, place: Welcome) -> None:
        self.events.append(event)
        self.seated += isinstance(event, Joined) - isinstance(event, Left)
        match event:
            case RoundOpened():
                self.events, self.auto, self.seated = [event], event.auto, len(event.seats)
                self.round, self.dealt, self.ready, self.turn = event.round, False, event.auto, None
                self.chips = next((s.chips for s in event.seats if s.name == place.name), self.chips)
            case Dealt():
                self.dealt = True
            case Turn():
                self.turn = event if event.seat == place.seat else None
            case Moved():
                self.turn = None
            case Joined() if event.sitting == place.sitting:
                # Until now, the events of this seat were somebody else's.
                self.chips, self.ready, self.leaving = event.chips, False, False
            case Settled() | Bought() if event.sitting == place.sitting:
                self.chips = event.chips
            case Readied() if event.seat == place.seat:
                self.ready = True
            case Stayed() if event.seat == place.seat:
                self.leaving = False
            case Leaving() | Left() if event.seat == place.seat:
                self.leaving = True

    @property
    def can_ready(self) -> bool:
        return self.round > 0 and not (self.dealt or self.ready or self.leaving)

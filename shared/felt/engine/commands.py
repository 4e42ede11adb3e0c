"""What can be asked of a table. `id` is the player's command id; the house's own commands have none."""

from dataclasses import dataclass

from felt.engine.events import Departure
from felt.engine.interface.rules import Rules


@dataclass(slots=True)
class Sit:
    name: str
    sitting: int
    chips: int
    bot: bool = False
    players: int | None = None
    promise: str | None = None


@dataclass(slots=True)
class Ready:
    seat: int
    id: int | None
    round: int
    bet: int | None


@dataclass(slots=True)
class Move:
    seat: int
    id: int | None
    turn: int
    action: str
    to: int | None = None


@dataclass(slots=True)
class Buy:
    seat: int
    id: int | None
    chips: int


@dataclass(slots=True)
class Leave:
    seat: int
    id: int | None = None
    reason: Departure = Departure.ASKED


@dataclass(slots=True)
class Start:
    """Begin the tournament with those who are there."""

    seat: int
    id: int | None


@dataclass(slots=True)
class Seed:
    """Reveal the seed that was promised for the shoe with this `root`, and `promise` the next."""

    seat: int
    id: int | None
    root: str | None
    seed: str | None
    promise: str | None


@dataclass(slots=True)
class Stay:
    """Take back a `Leave` from a tournament."""

    seat: int


@dataclass(slots=True)
class Remove:
    """Between a tournament's hands, free the seat of one whom the host has kicked."""

    seat: int


@dataclass(slots=True)
class CallOff:
    """End a tournament that has not begun, or that all have left. Each takes back the stack they have."""


@dataclass(slots=True)
class EndTurn:
    """The turn clock ran out."""


@dataclass(slots=True)
class StartRound:
    """The ready clock, or the pause between the rounds of a tournament, ran out."""


@dataclass(slots=True)
class ShuffledUndealt:
    """The shoe's keeper has shuffled the cards that were still to come."""


@dataclass(slots=True)
class ChangeRules:
    rules: Rules
    announced: bool = True  # with a `rules_changed` event, which the logs of release one lack


Command = (
    Sit
    | Ready
    | Move
    | Buy
    | Leave
    | Start
    | Seed
    | Stay
    | Remove
    | CallOff
    | EndTurn
    | StartRound
    | ShuffledUndealt
    | ChangeRules
)

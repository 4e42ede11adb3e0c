"""What can be asked of a table. `id` is the player's command id; the house's own commands have none."""

from msgspec import Struct

from felt.engine.events import Departure
from felt.engine.interface.rules import Rules


class Command(Struct):
    """`Table.handle` takes any of these."""


class Sit(Command):
    name: str
    sitting: int
    chips: int
    bot: bool = False
    players: int | None = None
    promise: str | None = None


class Ready(Command):
    seat: int
    id: int | None
    round: int
    bet: int | None


class Move(Command):
    seat: int
    id: int | None
    turn: int
    action: str
    to: int | None = None


class Buy(Command):
    seat: int
    id: int | None
    chips: int


class Leave(Command):
    seat: int
    id: int | None = None
    reason: Departure = Departure.ASKED


class Start(Command):
    """Begin the tournament with those who are there."""

    seat: int
    id: int | None


class Seed(Command):
    """Reveal the seed that was promised for the shoe with this `root`, and `promise` the next."""

    seat: int
    id: int | None
    root: str | None
    seed: str | None
    promise: str | None


class Stay(Command):
    """Take back a `Leave` from a tournament."""

    seat: int


class Remove(Command):
    """Between a tournament's hands, free the seat of one whom the host has kicked."""

    seat: int


class CallOff(Command):
    """End a tournament that has not begun, or that all have left. Each takes back the stack they have."""


class EndTurn(Command):
    """The turn clock ran out."""


class StartRound(Command):
    """The ready clock, or the pause between the rounds of a tournament, ran out."""


class ShuffledUndealt(Command):
    """The shoe's keeper has shuffled the cards that were still to come."""


class ChangeRules(Command):
    rules: Rules
    announced: bool = True  # with a `rules_changed` event, which the logs of release one lack

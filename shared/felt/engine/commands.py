"""What can be asked of a table. `id` is the player's command id; the house's own commands have none."""

from msgspec import Struct

from felt.engine.events import Departure
from felt.engine.interface.events import Event
from felt.engine.interface.rules import Rules
from felt.engine.tournament.events import Division


class Command(Struct):
    """`Table.handle` takes any of these."""


class Sit(Command):
    name: str
    sitting: int
    chips: int
    bot: bool = False
    players: int | None = None
    promise: str | None = None
    returning: bool = False  # with what they took from this game, which may be over its largest buy-in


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


class Divide(Command):
    """Call a tournament off, and divide its pool. With no seat, the opener's, it is from the host."""

    division: Division
    seat: int | None = None
    id: int | None = None


class Direct(Command):
    """From a tournament's director: this is to happen at the table."""

    event: Event


class Shuffle(Command):
    """From a tournament's director: the seats are settled for the next hand."""


class SitOut(Command):
    """Keep the seat, but be left out of the rounds to come."""

    seat: int
    id: int | None


class SitIn(Command):
    """Be dealt in again. One who `posts` pays to be dealt in at once, where they would wait for the blind."""

    seat: int
    id: int | None
    posts: bool = False


class MoreTime(Command):
    """Draw on the time bank for the awaited turn."""

    seat: int
    id: int | None


class Show(Command):
    """Show a hand that the round did not turn up."""

    seat: int
    id: int | None


class Say(Command):
    seat: int
    id: int | None
    text: str


class Pause(Command):
    """Deal no further round. It comes from the seat of the table's opener, or with no seat from the host."""

    seat: int | None = None
    id: int | None = None


class Resume(Command):
    seat: int | None = None
    id: int | None = None


class SetBlinds(Command):
    """From the table's opener, for the next hand on."""

    seat: int
    id: int | None
    small_blind: int
    big_blind: int


class Expel(Command):
    """From the table's opener: the player of that name leaves with their chips, and may not come back."""

    seat: int
    id: int | None
    name: str


class EndShowing(Command):
    """The time for showing hands ran out."""


class EndTurn(Command):
    """The turn clock ran out."""


class StartRound(Command):
    """The ready clock, or the pause before a round that deals itself, ran out."""


class ShuffledUndealt(Command):
    """The shoe's keeper has shuffled the cards that were still to come."""


class ChangeRules(Command):
    rules: Rules
    announced: bool = True  # with a `rules_changed` event, which the logs of release one lack

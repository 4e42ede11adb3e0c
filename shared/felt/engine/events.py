"""The events that every table has."""

from enum import StrEnum

from felt.base.limits import FORMAT
from felt.base.records import Record, always
from felt.engine.interface.events import Event, SeatEvent
from felt.engine.interface.rules import Rules
from felt.engine.player_events import PLAYER_EVENTS, Pauser
from felt.engine.proof_events import PROOF_EVENTS, Digest, ShoeProof
from felt.engine.tournament.events import TOURNAMENT_EVENTS, Hold


class Departure(StrEnum):
    ASKED = "asked"
    IDLE = "idle"
    MADE_ROOM = "made_room"
    FINISHED = "finished"
    KICKED = "kicked"
    MOVED = "moved"  # to another table of the tournament


class Seated(Record):
    seat: int
    name: str
    chips: int
    bot: bool = False


class SeatNotes(Record):
    """What a table remembers of a seat from round to round."""

    posts: bool = False  # its player has chosen to, and has not been dealt in since
    timeouts: int = 0  # in a row; counted only where they can sit a player out
    time_used: int = 0  # seconds of the time bank


class Belongings(Record):
    """What goes with a player from table to table, besides their chips."""

    last_id: int = 0
    out: bool = False
    leaving: Departure | None = None
    notes: SeatNotes = SeatNotes()


class Arrival(Record):
    """A moved player's new seat. The round there opened `after` that event, and `seq` is their `joined`."""

    seat: int
    after: int
    seq: int
    rule_set: Rules


class RoundStart(Record):
    """What else a round needs to stand alone. `sittings` and `ids` run parallel to the event's `seats`."""

    format: int = always(FORMAT)
    table: str
    rules: Rules
    sittings: tuple[int, ...] = ()
    ids: tuple[int, ...] = ()
    shoe: int = always(0)
    shoe_size: int = always(0)
    shoe_position: int = always(0)
    carry: dict[str, int] = {}
    players: int | None = None
    leaving: dict[int, Departure] = {}
    promises: dict[int, Digest] = {}  # for the next shoe
    proof: ShoeProof | None = None
    notes: dict[int, SeatNotes] = {}
    opener: str | None = None  # the player whose own table this is
    barred: tuple[str, ...] = ()  # those whom the opener has removed


class RoundOpened(Event):
    """The last round is over. `start` is in the log, but is too large to travel in a datagram.

    `auto` marks a round that is dealt after a pause with no `ready`. The seats in `out` are sitting out.
    """

    type = "round_opened"
    game: str
    rules: str
    seats: tuple[Seated, ...]
    auto: bool = False
    out: tuple[int, ...] = ()
    paused: Pauser | None = None
    held: Hold | None = None
    rule_set: Rules | None = (
        None  # only in the answer to a `sync`, where the table's rules have changed since
    )
    start: RoundStart | None = None


class Joined(SeatEvent):
    """`players` is how many the opener of a tournament asks for, and `promise` is for the next shoe.

    One who is `returning` brings back what they took from this game, even beyond its largest buy-in.

    At a `tournament`'s table the chips are that tournament's. The player has paid its `entry`, or else has
    been `moved_from` another of its tables, and `brings` what that one knew of them.
    """

    type = "joined"
    name: str
    sitting: int
    chips: int
    bot: bool = always(False)
    players: int | None = None
    promise: Digest | None = None
    returning: bool = False
    tournament: str | None = None
    entry: int = 0
    moved_from: str | None = None
    brings: Belongings | None = None


class Readied(SeatEvent):
    type = "readied"
    bet: int


class Bought(SeatEvent):
    """`amount` was added to the stack, which is now `chips`."""

    type = "bought"
    sitting: int
    amount: int
    chips: int


class Leaving(SeatEvent):
    """The seat will be freed when the round ends."""

    type = "leaving"
    reason: Departure


class Left(SeatEvent):
    """`called_off` marks the end of a tournament that has no winner.

    The chips of a `tournament` never reach the bank. With `moved_to`, the sitting goes on at that table.
    """

    type = "left"
    name: str
    sitting: int
    chips: int
    reason: Departure
    called_off: bool = False
    tournament: str | None = None
    moved_to: str | None = None
    arrival: Arrival | None = None


class RulesChanged(Event):
    """The table plays by these rules from the next round, which opens at once."""

    type = "rules_changed"
    rule_set: Rules


class Started(SeatEvent):
    """A tournament's opener will wait for no more than the `players` who are there."""

    type = "started"
    players: int


class Stayed(SeatEvent):
    """One who was being blinded away has come back."""

    type = "stayed"


class Placed(Event):
    """A player's place in a tournament; 1 is the winner. It is `provisional` while others may enter."""

    type = "placed"
    seat: int
    name: str
    place: int
    provisional: bool = False
    may_reenter: bool = False


class CardSource(StrEnum):
    NEW_SHOE = "new_shoe"
    DISCARDS = "discards"
    FRESH_DECK = "fresh_deck"
    UNDEALT = "undealt"


class Shuffled(Event):
    """Shoe number `shoe` was filled with `cards` cards, or, when it ran out in a round, given that many.

    A provable shoe has a `root`, the `promises` of the seats, and a `cut`: it is spent after so many cards.
    After a loss of data, the `cards` that are `undealt` are shuffled again where they are.
    """

    type = "shuffled"
    shoe: int
    cards: int
    source: CardSource
    root: Digest | None = None
    promises: dict[int, Digest] = {}
    cut: int | None = None


TABLE_EVENTS: tuple[type[Event], ...] = (
    RoundOpened,
    Joined,
    Readied,
    Bought,
    Leaving,
    Left,
    Shuffled,
    Started,
    Stayed,
    Placed,
    RulesChanged,
    *PLAYER_EVENTS,
    *PROOF_EVENTS,
    *TOURNAMENT_EVENTS,
)

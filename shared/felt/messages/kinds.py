"""What the services say to one another."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import ClassVar, Self

from msgspec import Raw, field

from felt.base.errors import RefusedError
from felt.base.records import Record, read_type, reader
from felt.engine import commands
from felt.engine.interface.rules import Rules
from felt.engine.menu import Menu
from felt.engine.terms import Terms
from felt.engine.tournament.events import Division
from felt.engine.tournament.standings import Standings
from felt.protocol.replies import Listing, Welcome
from felt.protocol.statements import Statement, Winner

# Starts the `key_hash` of a text player, which is of an address and holds the name only while it is seated.
KEYLESS = "address:"


class Message(Record, tag_field="kind"):
    kind: ClassVar[str]


class ClientMessage(Message):
    """From or to a client. `client_id` names one client address at one edge.

    An answer goes to the client that asked, and a sitting obeys only the one that joined or resumed it last.
    """

    client_id: str = field(name="link")


class Refusal(Record):
    code: str
    message: str

    @classmethod
    def of(cls, error: RefusedError) -> Self:
        return cls(code=error.code, message=error.message)


class OwnTable(Record):
    """A table that a player opens by sitting down at it. The edge has checked the rules."""

    rule_set: Rules
    private: bool = False


class JoinRequest(ClientMessage):
    """In place of `terms` there is a `refusal` if no new sitting may begin; a resume needs neither.

    `shard` is where a new sitting is to be. Where the sender may open no more accounts, `known_only` is set.
    """

    kind = "join"
    xid: str
    name: str
    key_hash: str
    rules: str
    table: str | None = None
    terms: Terms | None = None
    refusal: Refusal | None = None
    shard: int = 0
    known_only: bool = False
    buy_in: int | None = None
    resume: bool = False
    bot: bool = False
    players: int | None = None
    new_table: bool = False
    promise: str | None = None
    own: OwnTable | None = None
    follows: bool = False  # the client can follow a tournament from table to table


class BuyRequest(ClientMessage):
    kind = "buy"
    sitting: int
    id: int
    chips: int | None = None
    terms: Terms
    shard: int = 0


class AccountRequest(ClientMessage):
    kind = "account"
    xid: str
    name: str
    key_hash: str


class WinningsRequest(ClientMessage):
    kind = "winnings"
    xid: str


class Power(StrEnum):
    GIVE = "give"
    TAKE = "take"
    KICK = "kick"
    BAN = "ban"
    UNBAN = "unban"
    RESET_KEY = "reset-key"
    PAUSE = "pause"
    RESUME = "resume"
    START = "start"
    CALL_OFF = "call-off"


class HostOrder(Message):
    """One of the host's powers. A copy, which has the same `xid`, does nothing more."""

    kind = "host"
    xid: str
    power: Power
    name: str = ""
    chips: int = 0
    table: str | None = None  # to pause or resume, and without it all; or the tournament to start or end
    division: Division | None = None


class HostAnswer(Message):
    """`message` says what was done, or why nothing was."""

    kind = "host"
    xid: str
    done: bool
    message: str


class KickCredit(Message):
    kind = "kick"
    sitting: int


class PauseCredit(Message):
    """The host pauses or resumes a table, or with none named every table of the shard.

    A tournament's tables are paused together.
    """

    kind = "pause"
    paused: bool
    table: str | None = None


class TournamentCredit(Message):
    """The host starts a tournament, or with a `division` calls it off. What cannot be done is ignored."""

    kind = "tournament"
    tournament: str
    division: Division | None = None


class SitCredit(ClientMessage):
    """The bank holds `chips` until the dealer seats this player or voids the hold."""

    kind = "sit"
    xid: str
    name: str
    sitting: int
    chips: int
    rules: str
    table: str | None = None
    bot: bool = False
    players: int | None = None
    new_table: bool = False
    promise: str | None = None
    enrolled: bool = False  # the account was opened for this
    own: OwnTable | None = None
    returning: bool = False  # with what they took from this game, which may be over its largest buy-in


class ResumeCredit(ClientMessage):
    """The key is right, and as far as the bank knows the sitting goes on."""

    kind = "resume"
    xid: str
    sitting: int
    resumed: bool  # False for a copy of the join that began the sitting
    only_resume: bool
    follows: bool = False  # the client can follow a tournament from table to table


class BuyCredit(ClientMessage):
    """The bank holds `chips`, or gives its `refusal`. The dealer answers, since it knows the ids."""

    kind = "buy"
    sitting: int
    id: int
    chips: int = 0
    refusal: Refusal | None = None


class Order(Record):
    """A player's command as the edge has checked it, without the token: this much may be stored."""

    op: str
    id: int
    round: int | None = None
    bet: int | None = None
    chips: int | None = None
    turn: int | None = None
    to: int | None = None
    root: str | None = None
    seed: str | None = None
    promise: str | None = None
    post: bool = False
    text: str = ""
    small_blind: int = 0
    big_blind: int = 0
    name: str = ""
    division: Division = Division.CHIPS

    def at_table(self, seat: int) -> commands.Command:
        match self.op:
            case "ready":
                return commands.Ready(seat, self.id, self.round or 0, self.bet)
            case "leave":
                return commands.Leave(seat, self.id)
            case "start":
                return commands.Start(seat, self.id)
            case "seed":
                return commands.Seed(seat, self.id, self.root, self.seed, self.promise)
            case "buy":
                return commands.Buy(seat, self.id, self.chips or 0)
            case "sit_out":
                return commands.SitOut(seat, self.id)
            case "sit_in":
                return commands.SitIn(seat, self.id, self.post)
            case "more_time":
                return commands.MoreTime(seat, self.id)
            case "show":
                return commands.Show(seat, self.id)
            case "say":
                return commands.Say(seat, self.id, self.text)
            case "pause":
                return commands.Pause(seat, self.id)
            case "resume":
                return commands.Resume(seat, self.id)
            case "set_blinds":
                return commands.SetBlinds(seat, self.id, self.small_blind, self.big_blind)
            case "remove":
                return commands.Expel(seat, self.id, self.name)
            case "call_off":
                return commands.Divide(self.division, seat, self.id)
        return commands.Move(seat, self.id, self.turn or 0, self.op, self.to)


class PlayCommand(ClientMessage):
    kind = "play"
    sitting: int
    order: Order


class Refused(Record):
    """A command that a table refused, when its newest event was number `after`.

    Only so many are kept for each turn. `left_out` counts this player's since the last that was kept.
    """

    at: int
    after: int
    round: int
    seat: int
    name: str
    op: str
    id: int
    to: int | None = None
    bet: int | None = None
    chips: int | None = None
    code: str
    message: str
    left_out: int = 0


class WatchCommand(ClientMessage):
    kind = "watch"
    xid: str
    table: str


class Presence(Message):
    """This sitting's client is still there."""

    kind = "here"
    sitting: int


class RollCall(Record):
    """A dealer asks whether any edge is at work. `clock` is the time on that dealer's own clock."""

    dealer: int  # when it took up its work, in Unix milliseconds, which tells it from those before it
    clock: float


class EdgeAtWork(Message):
    """An edge has had no outage for so many `seconds`. It says so after one, and in answer to a `call`."""

    kind = "edge"
    seconds: float
    call: RollCall | None = None


class LostCommit(Message):
    """An edge has shown players a commit that the broker no longer has."""

    kind = "lost"
    number: int  # in the shard's feed


class OpeningAnswer(ClientMessage):
    """To a request that has no token: what it asked for, or a refusal."""

    kind = "opening"
    xid: str
    enrolled: bool = False
    welcome: Welcome | None = None
    statement: Statement | None = None
    winners: list[Winner] | None = None
    refusal: Refusal | None = None


class CommandAnswer(ClientMessage):
    kind = "command"
    sitting: int
    id: int
    refusal: Refusal | None = None


class Void(Record):
    """The dealer did not take these held chips. `id` is the buy's, or 0 for a buy-in."""

    sitting: int
    id: int
    refusal: Refusal


class TableEvents(Record):
    table: str
    game: str
    events: list[Raw]  # as `wire_event` writes them, with their secrets
    types: list[str] = []  # of those, so that a reader need decode only the ones that concern it

    def typed_events(self) -> Iterable[tuple[str, Raw]]:
        """Release one's dealer gave no `types`."""
        types = self.types or [read_type(event).type for event in self.events]
        return zip(types, self.events, strict=True)


class FeedEntry(Record):
    """One commit of the dealer's."""

    answers: list[OpeningAnswer | CommandAnswer] = []
    voids: list[Void] = []
    tables: list[Listing] = []
    menu: Menu | None = None
    roll_call: RollCall | None = None
    standings: list[Standings] = []  # with no entrants, everyone has left before the start
    logs: list[TableEvents]


BankRequest = JoinRequest | BuyRequest | AccountRequest | WinningsRequest
Credit = SitCredit | ResumeCredit | BuyCredit | KickCredit | PauseCredit | TournamentCredit
DealerCommand = PlayCommand | WatchCommand | Presence | EdgeAtWork | LostCommit

read_bank_request: Callable[[bytes], BankRequest] = reader(BankRequest)
read_credit: Callable[[bytes], Credit] = reader(Credit)
read_commands: Callable[[bytes], DealerCommand | list[DealerCommand]]
read_commands = reader(DealerCommand | list[DealerCommand])
read_host_order: Callable[[bytes], HostOrder] = reader(HostOrder)
read_answer: Callable[[bytes], OpeningAnswer | HostAnswer] = reader(OpeningAnswer | HostAnswer)
read_refused: Callable[[bytes], Refused] = reader(Refused)
read_feed: Callable[[bytes], FeedEntry] = reader(FeedEntry)

"""A table's events as sentences."""

from collections.abc import Iterable

from msgspec.structs import replace

from felt.cards.card import DECK_SIZE
from felt.engine import events as e
from felt.engine import player_events as asked
from felt.engine.interface.events import Dealt, Event, Moved, Turn, Unknown
from felt.engine.interface.plain_story import tell_plainly
from felt.engine.interface.sentences import Sentence, named, sentence
from felt.engine.proof_events import Promised, Proved, Retired, Seeded, Withheld
from felt.engine.registry import installed_games
from felt.engine.tournament.events import CalledOff, Held, Hold, LevelSet, Paid, Released
from felt.presentation import tournament_story
from felt.presentation.chat import CHAT_MARK, Remark

PAUSERS: dict[str, str] = {asked.Pauser.HOST: "the host", asked.Pauser.OPENER: "its opener"}
_DEPARTURES = {
    e.Departure.ASKED: "leaves",
    e.Departure.FINISHED: "leaves",
    e.Departure.IDLE: "has been idle too long, and leaves",
    e.Departure.MADE_ROOM: "makes room for a person, and leaves",
    e.Departure.KICKED: "is removed by the host, and leaves",
}


class Narrator:
    """Follows one table, to know who sits where. Its sentences hold players' names, which are plain text."""

    def __init__(self, game: str, *, turns: bool = False, names: Iterable[str] = ()) -> None:
        """`names` are for events that come with no `round_opened`."""
        known = installed_games().get(game)
        self._tell = (known._teller() if known._teller else known.tell) if known else None
        self._turns = turns
        self._names = dict(enumerate(names))
        # What was asked for earlier in this round, and explains an event at its end.
        self._top_ups: dict[int, int] = {}  # by seat
        self._removers: dict[str, str] = {}  # the opener's name, by that of the player removed
        self._blinds_are_set = False
        self._hold: Hold | None = None
        self._in_tournament = False  # where one who sits out is still dealt in, so the word is "away"
        self._sitting_out: set[int] = set()
        self._last_at: int | None = None

    def who(self, seat: int) -> str:
        return self._names.get(seat, f"Seat {seat}")

    def tell(self, event: Event) -> list[Sentence]:
        self._in_tournament |= bool(getattr(event, "tournament", None))
        lines = self._move_of_absentee(event) or self._lines(event)
        self._note_attendance(event)
        if isinstance(event, Dealt):
            lines = [*lines, *(f"{self._named(seat)} waits for the big blind." for seat in event._left_out())]
        return [sentence(line) for line in lines]

    def _named(self, seat: int) -> str:
        return named(self.who(seat))

    def _note_attendance(self, event: Event) -> None:
        self._last_at = event.at
        match event:
            case e.RoundOpened():
                self._sitting_out = set(event.out)
            case asked.SatOut():
                self._sitting_out.add(event.seat)
            case e.Joined() if event.brings and event.brings.out:
                self._sitting_out.add(event.seat)
            case asked.SatIn() | e.Readied() | e.Left():
                self._sitting_out.discard(event.seat)

    def _move_of_absentee(self, event: Event) -> list[str]:
        """The log marks it as `timed_out`, though it was made at once and no clock ran."""
        is_for_absentee = isinstance(event, Moved) and event.timed_out and event.seat in self._sitting_out
        if not is_for_absentee or event.at != self._last_at:
            return []
        lines = self._lines(replace(event, timed_out=False))
        return [f"{lines[0].removesuffix('.')}, being away.", *lines[1:]] if lines else []

    def _lines(self, event: Event) -> list[str]:
        match event:
            case Unknown():
                return []
            case e.RoundOpened():
                self._names = {seated.seat: seated.name for seated in event.seats}
                self._top_ups, self._removers, self._blinds_are_set = {}, {}, False
                self._hold = event.held
                return _opening(event, "away" if self._in_tournament else "sitting out")
            case e.Joined() if event.tournament:
                self._names[event.seat] = event.name
                return [tournament_story.arrival(event, _label(event.name, event.bot))]
            case e.Left() if event.tournament:
                return tournament_story.departure(event, self._removers.get(event.name))
            case e.Placed(provisional=True):
                return [f"{named(event.name)} is out, in place {event.place} for now."]
            case e.RulesChanged() if event.rule_set._format_name() == "tournament":
                return []  # its level has been told
            case Held():
                self._hold = event.why
                return tournament_story.hold(event)
            case Released():
                ended, self._hold = self._hold, None
                return tournament_story.release(ended)
            case LevelSet():
                return [tournament_story.level(event)]
            case CalledOff():
                who = "" if event.seat is None else self._named(event.seat)
                return [tournament_story.calling_off(event, who)]
            case Paid():
                return [tournament_story.payment(event)]
            case _ if isinstance(event, asked.PLAYER_EVENTS):
                return self._asked(event)
            case e.Joined():
                self._names[event.seat] = event.name
                asks = f", and asks for {event.players} players" if event.players else ""
                who = _label(event.name, event.bot)
                return [f"{who} takes seat {event.seat} with {event.chips:,} chips{asks}."]
            case e.Started():
                return [f"{self._named(event.seat)} calls the start, with {event.players} players."]
            case e.Stayed():
                return [f"{self._named(event.seat)} is back."]
            case e.Placed():
                result = "wins the tournament" if event.place == 1 else f"finishes in place {event.place}"
                return [f"{named(event.name)} {result}."]
            case e.Readied():
                return [f"{self._named(event.seat)} {f'bets {event.bet:,}' if event.bet else 'is ready'}."]
            case e.Bought() if event.seat in self._top_ups:
                return [_top_up(self._named(event.seat), self._top_ups.pop(event.seat), event)]
            case e.Bought():
                return [f"{self._named(event.seat)} buys {event.amount:,} chips, and has {event.chips:,}."]
            case e.Leaving(reason=e.Departure.KICKED) if self.who(event.seat) in self._removers:
                return []
            case e.Left(reason=e.Departure.KICKED) if event.name in self._removers:
                removed = f"{named(event.name)} is removed by {named(self._removers[event.name])}"
                return [f"{removed}, and leaves with {event.chips:,} chips."]
            case e.Leaving(reason=e.Departure.KICKED):
                return [f"{self._named(event.seat)} is removed by the host, once this hand is settled."]
            case e.Leaving():
                return [f"{self._named(event.seat)} is leaving, and makes no more moves."]
            case e.Left(called_off=True):
                return [
                    f"{named(event.name)} takes back {event.chips:,} chips: the tournament is called off."
                ]
            case e.RulesChanged() if self._blinds_are_set:
                return [f"The table now has {event.rule_set.stakes()}."]
            case e.RulesChanged():
                return [f"The host has changed the rules. The table now has {event.rule_set.stakes()}."]
            case e.Left():
                return [f"{named(event.name)} {_DEPARTURES[event.reason]} with {event.chips:,} chips."]
            case e.Shuffled():
                return [_shuffle(event)]
            case Withheld():
                return [f"The seed that {self._named(seat)} promised did not come." for seat in event.seats]
            case Retired(abandoned=True):
                return ["The dealer abandons the shoe before its cut."]
            case Turn() | Seeded() | Promised() | Retired() | Proved() if not self._turns:
                return []
            case Seeded():
                return [f"{self._named(event.seat)} reveals a seed."]
            case Promised():
                return [f"{self._named(event.seat)} promises a seed."]
            case Retired():
                return ["The dealer reveals the secret of the shoe."]
            case Proved():
                owner = named(event.owner) if event.owner else "all"
                return [f"The dealer proves card {event.position} to {owner}."]
        told = self._tell(event, self._named) if self._tell else None
        return tell_plainly(event, self._named) if told is None else told

    def _asked(self, event: Event) -> list[str]:
        """What players do at a table besides playing."""
        seat = getattr(event, "seat", None)
        who = "The host" if seat is None else self._named(seat)
        if seat is None and getattr(event, "by_opener", False):
            who = "The tournament's opener"
        match event:
            case asked.SatOut() if self._in_tournament:
                goes = "is away" if event.timed_out else "steps away"
                return [f"{who} {goes}, and is folded until they return."]
            case asked.SatIn() if self._in_tournament:
                return [f"{who} is back."]
            case asked.SatOut(timed_out=True):
                return [f"{who} keeps running out of time, and now sits out."]
            case asked.SatOut():
                return [f"{who} sits out."]
            case asked.SatIn():
                return [f"{who} sits in{', and will post a blind rather than wait' if event.posts else ''}."]
            case asked.TimeAdded():
                return [f"{who} takes {event.seconds} s from the time bank, which has {event.left} s left."]
            case asked.ToppingUp():
                self._top_ups[event.seat] = event.amount
                return [f"{who} asks for {event.amount:,} more chips, which arrive when this round ends."]
            case asked.Said():
                return [f"{CHAT_MARK} {named(event.name)}: {named(Remark.of(event).text)}"]
            case asked.Paused():
                return [f"{who} pauses the table: no new round is dealt."]
            case asked.Resumed():
                return [f"{who} resumes the game."]
            case asked.BlindsSet():
                self._blinds_are_set = True
                return [
                    f"{who} sets the blinds to {event.small_blind:,}/{event.big_blind:,} from the next hand."
                ]
            case asked.Removed():
                self._removers[event.name] = self.who(event.seat)
                return [f"{who}, who opened this table, removes {named(event.name)}."]
            case asked.MayShow() if self._turns:
                return [f"{self._named(each)} may show." for each in event.seats]
            case asked.Showing() if self._turns:
                return [f"{who} chooses to show."]
            case asked.ShowingEnded() if self._turns:
                return ["The time to show is over."]
        return []


def _opening(event: e.RoundOpened, out: str) -> list[str]:
    seats = ", ".join(
        f"{_label(s.name, s.bot)} {s.chips:,}{f' ({out})' if s.seat in event.out else ''}"
        for s in event.seats
    )
    paused = [f"The table is paused by {PAUSERS[event.paused]}."] if event.paused else []
    return [f"Round {event.round}: {seats or 'the table is empty'}.", *paused]


def _top_up(who: str, wanted: int, event: e.Bought) -> str:
    if event.amount == wanted:
        return f"{who} tops up by {event.amount:,}, and has {event.chips:,}."
    if not event.amount:
        return f"{who} has no use for the top-up now, and its {wanted:,} chips stay in the bank."
    return f"{who} has room for only {event.amount:,} of the {wanted:,} asked for, and has {event.chips:,}."


def _label(name: str, bot: bool) -> str:
    return f"{named(name)} (bot)" if bot else named(name)


def _shuffle(event: e.Shuffled) -> str:
    match event.source:
        case e.CardSource.NEW_SHOE if event.cards == DECK_SIZE:
            return "The dealer starts a new deck."
        case e.CardSource.NEW_SHOE:
            return f"The dealer starts a new shoe of {event.cards} cards."
        case e.CardSource.DISCARDS:
            return f"The shoe is empty: the dealer shuffles the {event.cards} discards."
        case e.CardSource.FRESH_DECK:
            return "The shoe is empty: the dealer opens a fresh deck."
        case e.CardSource.UNDEALT:
            return (
                f"After a restore or a loss of data, the {event.cards} undealt cards are shuffled, unproven."
            )

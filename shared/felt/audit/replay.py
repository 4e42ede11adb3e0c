"""Checking a log: the rules, given the logged cards and moves, must produce the logged events."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle

from msgspec.structs import asdict

from felt.audit.logged_commands import command_behind
from felt.audit.logged_shoe import LoggedShoe
from felt.base.errors import BadInputError, FeltError, RefusedError
from felt.base.limits import FORMAT
from felt.base.records import encode
from felt.cards import Card, new_deck
from felt.cards.shoe import OutOfCardsError
from felt.engine.commands import Command
from felt.engine.dealing import dealing_of
from felt.engine.events import (
    CardSource,
    Joined,
    Left,
    RoundOpened,
    Shuffled,
)
from felt.engine.formats import format_of
from felt.engine.interface.events import Dealt, Event, Settled
from felt.engine.proof_events import Retired, Withheld
from felt.engine.registry import game_named
from felt.engine.table import Table
from felt.engine.views import view

MAX_ROUND_EVENTS = 1_000_000
_MAY_COME_AHEAD = (Shuffled.type, Withheld.type, Retired.type)

# Is given each command before it is run: with the first event that it made, and the table as it found it.
OnCommand = Callable[[Command, Event, Table], None]


class ReplayError(FeltError):
    """The log is wrong at `event`."""

    def __init__(self, event: Event, reason: str) -> None:
        super().__init__(f"event {event.seq} ({event.type}) {reason}")
        self.event = event


class Replay:
    """Takes one table's events in order, and checks each round once it has them all."""

    def __init__(self, on_command: OnCommand | None = None) -> None:
        self.rounds = 0  # played to the end
        self.was_played = False  # the round that was checked last
        self.was_skipped = False  # it could not be checked, since it turns on cards that this view hides
        self._on_command = on_command
        self._round: list[Event] = []
        self._seen: dict[Card, int] | None = {}  # in this shoe; None once its cards may come round again
        self._table: Table | None = None  # if the last round left it just as the next one opens

    def add(self, event: Event) -> Sequence[Event]:
        """Returns the round that this event ends, checked, or nothing."""
        events = self._round
        if not events:
            _opening(event)
        elif event.seq != events[-1].seq + 1:
            raise ReplayError(event, f"follows event {events[-1].seq}: events are missing or out of order")
        elif type(event) is RoundOpened:
            self._round = [_opening(event)]
            self._check([*events, event], is_head=False)
            return events
        elif len(events) == MAX_ROUND_EVENTS:
            raise ReplayError(event, f"makes a round of more than {MAX_ROUND_EVENTS:,} events")
        events.append(event)
        return ()

    def finish(self, *, is_head: bool) -> Sequence[Event]:
        """Returns the last round, checked. It may be unfinished only if it is the table's newest."""
        if self._round:
            self._check(self._round, is_head=is_head)
        return self._round

    def _check(self, events: Sequence[Event], *, is_head: bool) -> None:
        opened = events[0]
        assert isinstance(opened, RoundOpened)
        dealing, self.was_played, self.was_skipped = dealing_of(game_named(opened.game)), False, False
        cards = dealing.order(events)
        unsettled = not any(isinstance(event, Settled) for event in reversed(events))
        needs_cards = dealing.needs_every_card or (is_head and unsettled and dealing.steered_by_secrets)
        if not (needs_cards and Card.HIDDEN in cards):
            self._run(events, cards, is_head=is_head, unsettled=unsettled)
            return
        # If the round follows from the rules with any cards in the hidden ones' place, it is a possible one.
        # If it does not, the fault may be in that choice of cards, so nothing is known.
        try:
            self._run(events, _with_stand_ins(cards), is_head=is_head, unsettled=unsettled)
        except ReplayError:
            self._table, self.was_skipped = None, True

    def _run(self, events: Sequence[Event], cards: list[Card], *, is_head: bool, unsettled: bool) -> None:
        opened, last = events[0], events[-1]
        assert isinstance(opened, RoundOpened)
        # A player's view ends when they leave, though that may be just what the deal was waiting for.
        leaves_early = is_head and isinstance(last, Left) and not any(isinstance(e, Dealt) for e in events)
        if leaves_early:
            cards = new_deck(2)
        shoe = LoggedShoe(cards, events)
        table, self._table = self._table or Table(opened, shoe), None
        table.croupier.use_shoe(shoe, prover=shoe if shoe.is_provable else None)
        table.omits_empty_results = unsettled and table.state.rules._may_have_no_pot()
        decks = table.state.rules.shoe_plan()[0]
        try:
            unlogged = _play_through(table, events, self._on_command, is_head=is_head)
        except ReplayError as error:
            self._count_cards([event for event in events if event.seq < error.event.seq], decks)
            raise
        self._count_cards(events, decks)
        if leaves_early and any(isinstance(event, Dealt) for event in unlogged):
            return
        closed = isinstance(last, RoundOpened) and last is not opened
        over = closed or (bool(unlogged) and isinstance(unlogged[0], RoundOpened))
        over = over or (is_head and not unlogged and bool(table.state.may_show))
        if not over and (unlogged or not is_head):
            raise _cut_short(last)
        self._table = table if closed and not unlogged else None
        self.was_played = over and shoe.used > 0
        self.rounds += self.was_played

    def _count_cards(self, events: Sequence[Event], decks: int) -> None:
        seen = self._seen
        for event in events:
            if type(event) is Shuffled:
                seen = self._seen = {} if event.source is CardSource.NEW_SHOE else None
            elif (cards := event._drawn()) and seen is not None:
                for card in cards:
                    times = seen[card] = seen.get(card, 0) + 1
                    if times > decks and card is not Card.HIDDEN:
                        raise ReplayError(event, f"deals {card} more often than {decks} deck(s) hold it")


def _with_stand_ins(cards: Sequence[Card]) -> list[Card]:
    """Each hidden card becomes one that the round does not show, a different one while there are any."""
    unseen = cycle([card for card in new_deck() if card not in cards] or new_deck())
    return [next(unseen) if card is Card.HIDDEN else card for card in cards]


def _play_through(
    table: Table, events: Sequence[Event], on_command: OnCommand | None, *, is_head: bool
) -> list[Event]:
    """Returns what the rules give beyond the last of the events."""
    index, expected, last = 1, table.begin(), events[-1]
    while index < len(events):
        if not expected:
            if (cause := events[index]).type in _MAY_COME_AHEAD and not table.format.cause_of(cause):
                if is_head and isinstance(cause, Retired) and cause is last:
                    break  # the change of rules that caused it opens the next round
                if not (later := [e for e in events[index : index + 4] if not _comes_ahead(e)]):
                    raise _cut_short(last)
                cause = later[0]
            if (command := command_behind(cause, table)) is None:
                raise ReplayError(cause, "has no cause: the rules are waiting for a player here")
            if on_command:
                on_command(command, events[index], table)
            expected = _obey(table, command, cause, last)
        logged = events[index : index + len(expected)]
        index += len(logged)
        if logged == expected:
            expected = []
            continue
        for one, right in zip(logged, expected, strict=False):
            _compare(one, right, events)
        expected = expected[len(logged) :]
    return expected


def _opening(event: Event) -> RoundOpened:
    if not isinstance(event, RoundOpened):
        raise ReplayError(event, "comes first, but a log starts with round_opened: its beginning is missing")
    start = event.start
    if start is None:
        raise ReplayError(event, "has no 'start', so it is not from a table's log; use felt export")
    if start.format > FORMAT:
        raise ReplayError(
            event, f"is in format {start.format}, newer than this Felt's {FORMAT}; upgrade Felt"
        )
    seats = {seated.seat for seated in event.seats if 0 <= seated.seat < start.rules.seats}
    if not len(seats) == len(event.seats) == len(start.sittings) == len(start.ids):
        raise ReplayError(event, "lists seats that do not agree with its 'start'")
    sound = (
        0 <= start.shoe_position <= start.shoe_size and {*start.promises, *start.notes, *event.out} <= seats
    )
    if event.game != start.rules.game or not sound:
        raise ReplayError(event, "has a 'start' that no table can have")
    if not format_of(start.rules).can_open(event):
        raise ReplayError(
            event,
            "goes on with a tournament that cannot be under way"
            if event.auto
            else "is not dealt as its rules say",
        )
    return event


def _comes_ahead(event: Event) -> bool:
    """Whether it is logged just before the event that its command is known by."""
    if isinstance(event, Shuffled):
        return event.source is not CardSource.UNDEALT
    return isinstance(event, (Withheld, Retired))


def _obey(table: Table, command: Command, logged: Event, last: Event) -> list[Event]:
    """Run the command that the logged event records."""
    try:
        return table.handle(command, logged.at)
    except RefusedError as refusal:
        raise ReplayError(logged, f"breaks the rules: {refusal.message.rstrip('.')}") from None
    except OutOfCardsError:
        if isinstance(last, RoundOpened):
            raise ReplayError(logged, "leads the rules to a card that the round does not have") from None
        raise _cut_short(last) from None
    except BadInputError as error:
        raise ReplayError(
            logged, f"leads to a showdown that cannot be judged: {str(error).rstrip('.')}"
        ) from None


def _compare(logged: Event, expected: Event, whole_round: Sequence[Event]) -> None:
    """The log may be anyone's view."""
    if logged == expected or any(logged == view(expected, viewer) for viewer in _viewers(whole_round)):
        return
    if logged.type != expected.type:
        raise ReplayError(logged, f"stands where the rules give a '{expected.type}' event")
    right, public = asdict(expected), asdict(view(expected, None))
    differing = [(field, value) for field, value in asdict(logged).items() if value != right[field]]
    field, value = next(
        ((field, value) for field, value in differing if value != public[field]), differing[0]
    )
    raise ReplayError(logged, f"has {field} {_json(value)}, but the rules give {_json(right[field])}")


def _viewers(events: Iterable[Event]) -> Iterator[str | None]:
    yield None
    for event in events:
        if isinstance(event, RoundOpened):
            yield from (seated.name for seated in event.seats)
        elif isinstance(event, Joined):
            yield event.name


def _json(value: object) -> str:
    return encode(value).decode()


def _cut_short(last: Event) -> ReplayError:
    return ReplayError(last, f"is the last, but round {last.round} is not over: the log is cut short")

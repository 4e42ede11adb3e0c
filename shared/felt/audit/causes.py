"""What caused each event. No cause is stored: a replay of the round finds the command behind each."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec.structs import asdict, replace

from felt.audit.replay import Replay
from felt.base.records import Record
from felt.engine import commands as c
from felt.engine.events import Departure, Joined, Left, RoundOpened, Started
from felt.engine.interface.events import Event
from felt.engine.player_events import Paused, Resumed
from felt.engine.table import Table
from felt.engine.tournament.events import CalledOff

_OPS: dict[type[c.Command], str] = {
    c.Sit: "join",
    c.Stay: "join",  # that of a player who comes back to a tournament
    c.Ready: "ready",
    c.Buy: "buy",
    c.Leave: "leave",
    c.Start: "start",
    c.Seed: "seed",
    c.SitOut: "sit_out",
    c.SitIn: "sit_in",
    c.MoreTime: "more_time",
    c.Show: "show",
    c.Say: "say",
    c.Pause: "pause",
    c.Resume: "resume",
    c.SetBlinds: "set_blinds",
    c.Expel: "remove",
}
_ASKED = {
    "left": "leave",
    "started": "start",
    "called_off": "call_off",
    "paused": "pause",
    "resumed": "resume",
}
_COPIED = ("id", "turn", "bet", "to", "chips", "small_blind", "big_blind")


class Cause(Record):
    """`name`, `seat` and `sitting` are of the command's sender, or of whom the clock or order was for.

    `op` and the amounts are as in the protocol, and `turn` is the `seq` of the turn that was answered.
    """

    kind: Literal["command", "clock", "host", "settings", "join", "director", "unknown"]
    op: str | None = None
    clock: Literal["turn", "ready", "pause", "seed", "showing", "idle", "deserted"] | None = None
    name: str | None = None
    seat: int | None = None
    sitting: int | None = None
    id: int | None = None
    turn: int | None = None
    bet: int | None = None
    to: int | None = None
    chips: int | None = None
    small_blind: int | None = None
    big_blind: int | None = None
    target: str | None = None  # whom a table's opener removed


class Step(Record):
    """A cause, and all the events that it made. They may run on into the next round."""

    cause: Cause
    events: tuple[Event, ...]


_UNKNOWN = Cause(kind="unknown")


def steps(log: Iterable[Event]) -> Iterator[Step]:
    """One table's exported events, grouped by cause. Raises FeltError if they do not follow from the rules.

    The log may begin at any round's opening, whose cause is then unknown, and may leave out whole rounds.
    """
    held: Step | None = None
    for step in _steps(log):
        if held:
            yield _with_newcomer(held, step)
        held = step
    if held:
        yield held


def _with_newcomer(step: Step, following: Step) -> Step:
    """Whom a table was opened for, or a bot made room for, is known only if they sat down at once."""
    at_once = following.cause.op == "join" and following.events[0].at == step.events[0].at
    if step.cause.kind == "join" and at_once:
        return replace(step, cause=replace(step.cause, name=following.cause.name))
    return step


def _steps(log: Iterable[Event]) -> Iterator[Step]:
    cause, made = _UNKNOWN, list[Event]()
    for event, new_cause in _Reader().read(log):
        if new_cause and made:
            yield Step(cause=cause, events=tuple(made))
            made = []
        cause = new_cause or cause
        made.append(event)
    if made:
        yield Step(cause=cause, events=tuple(made))


class _Reader:
    """Gives each event, with its cause if it is the first that the cause made."""

    def __init__(self) -> None:
        self._causes: dict[int, Cause] = {}  # by `seq`
        self._replay = Replay(self._note)

    def read(self, log: Iterable[Event]) -> Iterator[tuple[Event, Cause | None]]:
        seq = None
        for event in log:
            if isinstance(event, RoundOpened) and event.seq - 1 != seq:
                yield from self._marked(self._replay.finish(is_head=True))
                self._replay = Replay(self._note)
                self._causes[event.seq] = _opening(event) if event.seq == 1 else _UNKNOWN
            yield from self._marked(self._replay.add(event))
            seq = event.seq
        yield from self._marked(self._replay.finish(is_head=True))

    def _note(self, command: c.Command, first: Event, table: Table) -> None:
        self._causes[first.seq] = _cause_of(command, table)

    def _marked(self, events: Sequence[Event]) -> Iterator[tuple[Event, Cause | None]]:
        if events and self._replay.was_skipped:
            self._causes = {events[0].seq: _UNKNOWN}
        return ((event, self._causes.pop(event.seq, None)) for event in events)


def _opening(event: RoundOpened) -> Cause:
    """A rule set's first table is opened with the room, and any other for a newcomer."""
    is_first = event.start and event.start.table == f"{event.rules}-1" and not event.start.opener
    return Cause(kind="settings" if is_first else "join", op="open_table")


def _cause_of(command: c.Command, table: Table) -> Cause:
    turn = table.state.turn
    if isinstance(command, c.Direct):
        cause, fields = _directed(command.event), asdict(command.event)
        fields = {"seat": fields.get("seat"), "id": fields.get("id")}
    else:
        cause, fields = _kind_of(command, table), asdict(command)
    seat = turn.seat if turn and isinstance(command, c.EndTurn) else fields.get("seat")
    if cause.kind != "join" and seat is not None and (occupant := table.state.seats.get(seat)):
        cause = replace(cause, name=occupant.name, seat=seat, sitting=occupant.sitting)
    return replace(cause, **{field: fields[field] for field in _COPIED if field in fields})


def _directed(event: Event) -> Cause:
    """Of what a tournament's director had a table do. Its `op` is the event's type, unless someone asked."""
    match event:
        case Joined(moved_from=None):
            return Cause(kind="command", op="join", name=event.name, sitting=event.sitting, chips=event.entry)
        case Joined():
            return Cause(kind="director", op="move", name=event.name, sitting=event.sitting)
        case Left(reason=Departure.MOVED):
            return Cause(kind="director", op="move")
        case Left(reason=Departure.IDLE):
            return Cause(kind="clock", clock="idle")
        case Left(reason=Departure.KICKED):
            return Cause(kind="host", op="kick")
        case Left(id=int()) | Started() | CalledOff(id=int()) | Paused(id=int()) | Resumed(id=int()):
            return Cause(kind="command", op=_ASKED[event.type])
        case Paused(by_opener=False) | Resumed(by_opener=False):
            return Cause(kind="host", op=_ASKED[event.type])
    return Cause(kind="director", op=event.type)


def _kind_of(command: c.Command, table: Table) -> Cause:
    match command:
        case c.Move():
            return Cause(kind="command", op=command.action)
        case c.Sit():
            return Cause(kind="command", op="join", name=command.name, sitting=command.sitting)
        case c.Expel():
            return Cause(kind="command", op="remove", target=command.name)
        case c.EndTurn():
            return Cause(kind="clock", clock="turn", turn=turn.seq if (turn := table.state.turn) else None)
        case c.StartRound() if table.format.deals_itself:
            return Cause(kind="clock", clock="pause")
        case c.StartRound():
            return Cause(kind="clock", clock="ready" if table.state.awaits_readies else "seed")
        case c.EndShowing():
            return Cause(kind="clock", clock="showing")
        case c.Leave(reason=Departure.IDLE):
            return Cause(kind="clock", clock="idle")
        case c.CallOff() if table.format.is_locked:
            return Cause(kind="clock", clock="deserted")
        case c.CallOff():
            return Cause(kind="settings", op="call_off")
        case c.ChangeRules():
            return Cause(kind="settings", op="change_rules")
        case c.Leave(reason=Departure.MADE_ROOM):
            return Cause(kind="join", op="make_room")
        case c.Leave(reason=Departure.KICKED) | c.Remove():
            return Cause(kind="host", op="kick")
        case c.Pause(seat=None) | c.Resume(seat=None):
            return Cause(kind="host", op=_OPS[type(command)])
        case c.Shuffle():
            return Cause(kind="director", op="shuffled")
        case c.SitIn(id=None):
            return Cause(kind="command", op="join")  # that of a player who comes back to a tournament
        case c.ShuffledUndealt():
            return Cause(kind="host", op="restore")
    return Cause(kind="command", op=_OPS[type(command)])

"""Putting a cause, its events and their ledger entries together, from either end."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from felt.audit.causes import Cause, Step, steps
from felt.audit.replay import ReplayError
from felt.base.errors import FeltError
from felt.engine.events import Bought, Departure, Joined, Leaving, Left, RulesChanged
from felt.engine.interface.events import Dealt, Event, Settled
from felt.engine.player_events import Paused, Resumed, ToppingUp
from felt.engine.tournament.events import CalledOff
from felt.engine.tournament.names import first_table
from felt.messages.kinds import Refused
from felt.storage.table_logs import TableLog
from felt_bank.ledger import BY_HOST, ON_PLAYERS, LedgerEntry, Movement
from felt_bank.table_entries import entry_for
from felt_cli.ledger_search import Ledger, Numbered, begins_sitting, first_after
from felt_cli.log_excerpts import event_numbered
from felt_cli.refusals import read_refusals
from felt_cli.room_record import RoomRecord

_CLOCKS_DIFFER_MS = 60_000  # at most, between the bank's machine and a dealer's
_EVENTS_NEAR_AN_ORDER = 500  # a dealer obeys an order as soon as it reads it, however late that is
_PRELUDES = (Movement.OPENED, Movement.REKEYED, Movement.REFILLED)  # made along with a hold, or a gift
_ORDERS = {
    "kick": (Movement.KICKED, Movement.BANNED),
    "pause": (Movement.PAUSED,),
    "resume": (Movement.UNPAUSED,),
    "start": (Movement.STARTED,),
    "call-off": (Movement.CALLED_OFF,),
}
_ON_TABLES = BY_HOST - ON_PLAYERS
_HOST_OPS = {
    Movement.GIVEN: "give",
    Movement.TAKEN: "take",
    Movement.KICKED: "kick",
    Movement.BANNED: "ban",
    Movement.UNBANNED: "unban",
    Movement.RESET: "reset-key",
    Movement.PAUSED: "pause",
    Movement.UNPAUSED: "resume",
    Movement.STARTED: "start",
    Movement.CALLED_OFF: "call-off",
}


@dataclass
class Trace:
    """`order` is the number of the host's entry in the ledger. `notes` say what is missing, and why."""

    cause: Cause
    log: TableLog | None = None
    earlier: Sequence[Event] = ()  # the table's events before these, from a round's opening
    events: Sequence[Event] = ()
    ledger: list[Numbered] = field(default_factory=list)
    order: int | None = None
    refused: list[Refused] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Tracer:
    def __init__(self, room: RoomRecord, ledger: Ledger) -> None:
        self._room, self._ledger = room, ledger

    async def of_event(self, log: TableLog, seq: int) -> Trace:
        around = await _steps_around(log, seq)
        index = next(index for index, step in enumerate(around) if step.events[-1].seq >= seq)
        step, later = around[index], [event for step in around[index + 1 :] for event in step.events]
        trace = Trace(step.cause, log, [event for s in around[:index] for event in s.events], step.events)
        if step.cause.kind == "host" and step.cause.op in _ORDERS:
            await self._add_order(trace, log.table)
        await self._add_postings(trace, log.table, later)
        trace.refused = _leading_to(step, around[:index], await read_refusals(self._room.store, log.table))
        trace.notes += _unknowns(trace)
        trace.ledger.sort(key=lambda numbered: numbered.number)
        return trace

    async def _add_postings(self, trace: Trace, table: str, later: Sequence[Event]) -> None:
        events, near = list(trace.events), None
        if isinstance(top_up := events[0], ToppingUp):  # whose chips arrive when the round ends
            arrival = next((e for e in later if isinstance(e, Bought) and e.seat == top_up.seat), None)
            if arrival:
                events.append(arrival)
            else:
                trace.ledger += await self._hold(trace.cause.sitting, top_up.id, self._ledger.head)
                trace.notes.append("The chips are held until the round ends.")
        unposted: list[int] = []
        for event in events:
            if (due := entry_for(event, table, "")) is None:
                continue
            near = near or await self._ledger.place_of(event.at)
            if posted := None if unposted else await self._ledger.posting(due, near):
                near = posted.number
                trace.ledger += [*await self._returned_before(posted), posted]
            else:
                unposted.append(event.seq)
            if isinstance(event, Joined | Bought):
                trace.ledger += await self._hold(due.sitting, due.id, near if posted else self._ledger.head)
        if unposted:
            numbers = f"event{'s' if len(unposted) > 1 else ''} {', '.join(map(str, unposted))}"
            trace.notes.append(f"The bank has yet to post {numbers}; it does so when it catches up.")

    async def _returned_before(self, posted: Numbered) -> list[Numbered]:
        """What a stack had no room for goes back just before the rest of a top-up is posted."""
        before = await self._ledger.read(posted.number - 1, posted.number - 1) if posted.entry.id else []
        return [found for found in before if found.entry.type is Movement.RETURNED]

    async def _hold(self, sitting: int | None, command_id: int | None, last: int) -> list[Numbered]:
        """The newest up to entry `last`, with the opening or refill that the bank made for it."""
        wanted = Movement.RESERVED, sitting, command_id
        hold = await self._ledger.previous(last, lambda e: (e.type, e.sitting, e.id) == wanted)
        return await self._made_together(hold) if hold else []

    async def _made_together(self, one: Numbered) -> list[Numbered]:
        """The entries that the bank made for one request: any preludes, and then what they were for."""
        group: list[Numbered] = []
        for found in await self._ledger.read(one.number - len(_PRELUDES), one.number + len(_PRELUDES)):
            is_alike = (found.entry.name, found.entry.at) == (one.entry.name, one.entry.at)
            if is_alike and found.entry.type in _PRELUDES:
                group.append(found)
            elif found.number >= one.number:
                is_theirs = is_alike and found.entry.type in (Movement.RESERVED, Movement.GIVEN)
                return [*group, found] if is_theirs or found.number == one.number else group
            else:
                group = []
        return group

    async def _add_order(self, trace: Trace, table: str) -> None:
        """The newest order that fits and is no later than its effect; else the bank's clock was ahead."""
        cause, at, order = trace.cause, trace.events[0].at, None
        async for found in self._ledger.backward(await self._ledger.place_of(at + _CLOCKS_DIFFER_MS)):
            entry = found.entry
            if cause.op == "kick":
                is_about_it = entry.name == cause.name
                is_too_early = begins_sitting(entry) and entry.sitting == cause.sitting
            else:
                is_about_it = entry.type in _ON_TABLES and first_table(entry.table or table) == first_table(
                    table
                )
                is_too_early = is_about_it and entry.at <= at and order is not None
            if is_about_it and entry.type in _ORDERS[cause.op or ""]:
                order = found
                if entry.at <= at:
                    break
            if is_too_early:
                break
        if order:
            trace.order = order.number
            trace.ledger.append(order)
            trace.cause = replace(cause, op=_HOST_OPS[order.entry.type])

    async def of_entry(self, number: int) -> Trace:
        if number > self._ledger.head:
            raise FeltError(f"The ledger has no entry {number}; its newest is {self._ledger.head}.")
        (one,) = await self._ledger.read(number, number)
        if one.entry.seq:
            return await self._of_posting(one.entry)
        group = await self._made_together(one)
        last, entry = group[-1]
        if entry.type in BY_HOST:
            return await self._of_order(group)
        if entry.type is Movement.VOIDED:
            return _of_request([*await self._hold(entry.sitting, entry.id, last), *group])
        if entry.type not in (Movement.RESERVED, Movement.RETURNED):
            return _of_request(group)
        ends = {(kind, entry.sitting, entry.id) for kind in (Movement.POSTED, Movement.VOIDED)}
        end = await self._ledger.next(last + 1, lambda e: (e.type, e.sitting, e.id) in ends)
        if end and end.entry.seq:
            return await self._of_posting(end.entry)
        trace = _of_request([*group, end] if end else group)
        trace.notes += (
            [] if end else ["The chips are still held: the bank has yet to hear what became of them."]
        )
        return trace

    async def _of_posting(self, entry: LedgerEntry) -> Trace:
        log = await self._room.log(entry.table or "")
        trace = await self.of_event(log, entry.seq or 0)
        if entry.id and trace.cause.op != "buy":  # the round's end only delivered what a player had asked for
            asked = [e for e in trace.earlier if isinstance(e, ToppingUp) and e.id == entry.id]
            bought = await log.event(entry.seq or 0)
            assert isinstance(bought, Bought)
            return await self.of_event(log, max(e.seq for e in asked if e.seat == bought.seat))
        return trace

    async def _of_order(self, group: list[Numbered]) -> Trace:
        number, order = group[-1]
        chips = max(order.postings.values(), default=None)
        cause = Cause(kind="host", op=_HOST_OPS[order.type], name=order.name or None, chips=chips)
        trace, table = Trace(cause, ledger=group, order=number), order.table
        if order.type in _ORDERS["kick"]:
            table = await self._table_of(order.name, number)
        elif not order.name and not table:
            trace.notes.append(f"It went to every table; 'felt tail --type {cause.op}d' lists their events.")
        if table and (log := (await self._room.logs()).get(table)):
            for seq in await _obeyed_near(log, order.at):
                if (effect := await self.of_event(log, seq)).order == number:
                    return effect
        return trace

    async def _table_of(self, name: str, number: int) -> str | None:
        """Where the player sat, or was on their way to, when that entry was made."""
        latest = await self._ledger.previous(number, lambda entry: entry.name == name and entry.sitting)
        if latest is None or latest.entry.table:
            return latest and latest.entry.table
        if not begins_sitting(latest.entry):
            return await self._table_of(name, latest.number - 1)
        outcome = await self._ledger.next(number, lambda entry: entry.sitting == latest.entry.sitting)
        return outcome and outcome.entry.table


async def _steps_around(log: TableLog, seq: int) -> list[Step]:
    """The move that ends a round also opens the next, so the rounds on both sides are replayed too."""
    number = (await event_numbered(log, seq)).round
    first, last = await log.start_of(max(1, number - 1)), await log.start_of(number + 2) - 1
    try:
        return list(steps([event async for event in log.events(first, last)]))
    except ReplayError as error:
        raise FeltError(f"The log of {log.table} is wrong: {error}.") from None


async def _obeyed_near(log: TableLog, at: int) -> list[int]:
    """The events about that time that the host's orders made."""

    async def time_of(seq: int) -> int:
        return (await log.event(seq)).at

    place = await first_after(at - 1, log.head, time_of)
    span = max(1, place - _EVENTS_NEAR_AN_ORDER), min(log.head, place + _EVENTS_NEAR_AN_ORDER)
    obeyed = [
        event.seq
        async for event in log.events(*span)
        if (isinstance(event, Paused | Resumed | CalledOff) and event.seat is None)
        or (isinstance(event, Leaving | Left) and event.reason is Departure.KICKED)
    ]
    return sorted(obeyed, key=lambda seq: (seq < place, abs(seq - place)))


def _of_request(entries: list[Numbered]) -> Trace:
    """A join or a purchase that made no event."""
    last = entries[-1].entry
    chips = max(last.postings.values(), default=None)
    op = "buy" if last.id else "join"
    cause = Cause(kind="command", op=op, name=last.name, sitting=last.sitting, id=last.id, chips=chips)
    return Trace(cause, ledger=entries)


def _leading_to(step: Step, earlier: Sequence[Step], refusals: Sequence[Refused]) -> list[Refused]:
    """What the player tried during the turn, or otherwise in the round since their last command.

    The ready clock is for nobody in particular, so it has what all of those tried who were not ready.
    """
    cause, first = step.cause, step.events[0]
    if cause.turn:
        return [r for r in refusals if r.seat == cause.seat and cause.turn <= r.after < first.seq]
    obeyed = {s.cause.name: s.events[0].seq for s in earlier if s.cause.kind == "command"}
    return [
        refused
        for refused in refusals
        if (cause.clock == "ready" or (cause.kind in ("command", "clock") and refused.name == cause.name))
        and refused.round == first.round
        and obeyed.get(refused.name, 0) <= refused.after < first.seq
    ]


def _unknowns(trace: Trace) -> list[str]:
    cause, events = trace.cause, trace.events
    ended = [e for e in (*trace.earlier, *events) if e.round == events[0].round]
    is_over = events[-1].round > events[0].round
    notes = {
        "No refused command of this turn is on record. A table keeps only its newest, "
        "and release one kept none.": cause.clock == "turn" and not trace.refused,
        "Release one logged no change of rules, so this is inferred from those that the round opens with.": (
            cause.op == "change_rules" and not _has(events, RulesChanged)
        ),
        "Release one logged no results for a hand that had no pot.": (
            is_over and _has(ended, Dealt) and not _has(ended, Settled)
        ),
        "The log does not say whose join it was, since they did not sit down at once.": (
            cause.kind == "join" and cause.name is None
        ),
    }
    return [note for note, applies in notes.items() if applies]


def _has(events: Sequence[Event], kind: type[Event]) -> bool:
    return any(isinstance(event, kind) for event in events)

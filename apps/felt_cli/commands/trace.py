from collections.abc import Iterator
from typing import Annotated

from msgspec import to_builtins
from msgspec.structs import replace
from typer import Option

from felt.base.errors import BadInputError, FeltError
from felt.base.records import encode
from felt.engine.interface.sentences import Sentence
from felt.presentation.causes import cause_words
from felt.presentation.story import Narrator
from felt_bank.ledger import Movement
from felt_bank.snapshot import ledger_head
from felt_cli import options
from felt_cli.ledger_search import Ledger, Numbered
from felt_cli.ledger_words import describe
from felt_cli.refusals import refusal_words
from felt_cli.room_record import RoomRecord, on_room
from felt_cli.trace_words import when
from felt_cli.tracing import Trace, Tracer
from felt_terminal.screen import Screen


@on_room()
async def trace(
    room: RoomRecord,
    table: options.Table = None,
    seq: options.Seq = None,
    entry: Annotated[int | None, Option(metavar="N", min=1, help="An entry's number in the ledger.")] = None,
    as_json: options.Json = False,
) -> None:
    """Give --table and --seq, or --entry; 'felt tail' shows those numbers. With neither, it traces the chips
    that were last won or lost.
    """
    if entry and (table or seq):
        raise BadInputError("Give --entry, or --table and --seq, but not both.")
    if seq and not table:
        raise BadInputError("--seq needs --table, since each table numbers its own events.")
    ledger = Ledger(room.history, await ledger_head(room.store))
    if table:
        log = await room.log(table)
        found = await Tracer(room, ledger).of_event(log, seq or log.head)
    else:
        found = await Tracer(room, ledger).of_entry(entry or await _latest_result(ledger))
    if as_json:
        print(encode(_as_fields(found)).decode())
    else:
        _show(found)


async def _latest_result(ledger: Ledger) -> int:
    if not ledger.head:
        raise FeltError("The ledger is empty: nobody has joined yet.")
    result = await ledger.previous(ledger.head, lambda entry: entry.type in (Movement.SETTLED, Movement.PAID))
    return result.number if result else ledger.head


def _as_fields(found: Trace) -> dict[str, object]:
    return {
        "table": found.log and found.log.table,
        "cause": to_builtins(found.cause) | ({"entry": found.order} if found.order else {}),
        "events": found.events,
        "ledger": [{"entry": n, **to_builtins(replace(entry, key_hash=None))} for n, entry in found.ledger],
        "refused": found.refused,
        "notes": found.notes,
    }


def _show(found: Trace) -> None:
    screen = Screen()
    at = found.events[0].at if found.events else found.ledger[0].entry.at
    place = f", in round {found.events[0].round} of {found.log.table}" if found.log else ""
    sections = {
        "Refused before it": list(map(refusal_words, found.refused)),
        f"Cause, at {when(at)}{place}": [cause_words(found.cause)],
        "Events": list(_event_lines(found)),
        "Ledger": list(map(_ledger_line, found.ledger)) or ([] if found.notes else ["No chip moved."]),
        "Notes": found.notes,
    }
    for heading, lines in sections.items():
        if lines:
            screen.say(heading, "bold")
        for line in lines:
            screen.say(line.after("  ") if isinstance(line, Sentence) else f"  {line}")


def _event_lines(found: Trace) -> Iterator[str]:
    if found.log is None:
        return
    narrator = Narrator(found.log.game, turns=True)
    for event in found.earlier:
        narrator.tell(event)
    for event in found.events:
        lines = narrator.tell(event)
        yield from (line.after(f"{event.seq}  ") for line in lines)
        if not lines:
            yield f"{event.seq}  ({event.type})"


def _ledger_line(numbered: Numbered) -> str:
    number, entry = numbered
    postings = ", ".join(f"{account} {chips:+,}" for account, chips in entry.postings.items())
    return f"{number}  {entry.name or 'The room'}: {describe(entry)}.{postings and f'  [{postings}]'}"

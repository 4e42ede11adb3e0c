"""Being at a table, apart from its game: sitting out, coming back, asking for time, and talking."""

from math import ceil

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_CHAT_BYTES, MAX_CHAT_CHARACTERS
from felt.engine.commands import MoreTime, Say, SitIn, SitOut
from felt.engine.formats.confirm_each_round import Format
from felt.engine.player_events import Said, SatIn, SatOut, TimeAdded
from felt.engine.state import TableState


def sit_out(table_format: Format, command: SitOut) -> SatOut:
    occupant = table_format.state.occupant(command.seat)
    _check_allowed(table_format)
    if occupant.out:
        raise RefusedError(Code.NOT_NOW, "You are sitting out already.")
    return SatOut(seat=command.seat, id=command.id)


def sit_in(table_format: Format, command: SitIn) -> SatIn:
    occupant = table_format.state.occupant(command.seat)
    _check_allowed(table_format)
    if not occupant.out and occupant.notes.posts == command.posts:
        raise RefusedError(Code.NOT_NOW, "You are sitting in already.")
    return SatIn(seat=command.seat, id=command.id, posts=command.posts)


def _check_allowed(table_format: Format) -> None:
    if not table_format.allows_sitting_out:
        raise RefusedError(Code.ILLEGAL, "In a tournament every hand is dealt to everyone.")


def absentees(table_format: Format) -> list[SatOut]:
    """For those whose clock has now run out too often in a row."""
    most = table_format.state.rules.timeouts_to_sit_out
    if not (most and table_format.allows_sitting_out):
        return []
    seats = sorted(table_format.state.seats.items())
    return [SatOut(seat=seat, timed_out=True) for seat, o in seats if o.notes.timeouts >= most and not o.out]


def more_time(state: TableState, command: MoreTime) -> TimeAdded:
    """Each draw is as long as a turn, or what is left."""
    left = state.rules.time_bank_seconds - state.occupant(command.seat).notes.time_used
    if not state.rules.time_bank_seconds:
        raise RefusedError(Code.ILLEGAL, "This table has no time bank.")
    if state.turn is None or state.turn.seat != command.seat:
        raise RefusedError(Code.NOT_YOUR_TURN, "Ask for more time when it is your turn.")
    if left <= 0:
        raise RefusedError(Code.ILLEGAL, "Your time bank is empty; each round that you play adds a second.")
    seconds = min(left, ceil(state.rules.turn_seconds))
    return TimeAdded(seat=command.seat, id=command.id, seconds=seconds, left=left - seconds)


def say(state: TableState, command: Say) -> Said:
    name, text = state.occupant(command.seat).name, command.text
    if not state.rules.chat:
        raise RefusedError(Code.ILLEGAL, "This table has no chat.")
    if not 1 <= len(text) <= MAX_CHAT_CHARACTERS or len(text.encode()) > MAX_CHAT_BYTES:
        limit = f"{MAX_CHAT_CHARACTERS} characters, in {MAX_CHAT_BYTES} bytes"
        raise RefusedError(Code.BAD_REQUEST, f"Say 1 to {limit}.")
    return Said(seat=command.seat, id=command.id, name=name, text=text)

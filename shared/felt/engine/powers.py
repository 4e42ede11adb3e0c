"""What the host may do to any table, and a player to one of their own. None of it makes a chip."""

from felt.base.errors import Code, RefusedError, unknown
from felt.base.names import fold_name
from felt.engine.commands import Expel, Pause, Resume, SetBlinds
from felt.engine.formats.confirm_each_round import Format
from felt.engine.player_events import BlindsSet, Paused, Pauser, Resumed
from felt.engine.state import Occupant, TableState


def pause(state: TableState, command: Pause) -> Paused:
    """The host may take over an opener's pause, so that the opener cannot end it."""
    if command.seat is not None:
        _check_opener(state, command.seat)
    if state.paused is Pauser.HOST or (state.paused and command.seat is not None):
        raise RefusedError(Code.NOT_NOW, f"{state.name} is paused already.")
    return Paused(seat=command.seat, id=command.id)


def resume(state: TableState, command: Resume) -> Resumed:
    if command.seat is not None:
        _check_opener(state, command.seat)
        if state.paused is Pauser.HOST:
            raise RefusedError(Code.ILLEGAL, "The host paused this table, so only the host can resume it.")
    if not state.paused:
        raise RefusedError(Code.NOT_NOW, f"{state.name} is not paused.")
    return Resumed(seat=command.seat, id=command.id)


def set_blinds(state: TableState, command: SetBlinds) -> BlindsSet:
    _check_opener(state, command.seat)
    small, big = command.small_blind, command.big_blind
    if state.rules._with_blinds(small, big) == (state.next_rules or state.rules):
        raise RefusedError(Code.NOT_NOW, f"The blinds are {small}/{big} already.")
    return BlindsSet(seat=command.seat, id=command.id, small_blind=small, big_blind=big)


def to_expel(table_format: Format, command: Expel) -> Occupant:
    state = table_format.state
    _check_opener(state, command.seat)
    if table_format.is_locked:
        raise RefusedError(Code.ILLEGAL, "Only the host can remove a player from a tournament under way.")
    others = {fold_name(o.name): o for o in state.seats.values() if o.seat != command.seat}
    if (occupant := others.get(fold_name(command.name))) is None:
        mistake = unknown("other player", command.name, (o.name for o in others.values()))
        raise RefusedError(Code.BAD_REQUEST, str(mistake))
    if occupant.name in state.barred:
        raise RefusedError(Code.NOT_NOW, f"{occupant.name} leaves when this round ends.")
    return occupant


def _check_opener(state: TableState, seat: int) -> None:
    if state.opener is None:
        raise RefusedError(Code.ILLEGAL, "This table is the room's; open one of your own to do that.")
    if state.occupant(seat).name != state.opener:
        raise RefusedError(Code.ILLEGAL, f"Only {state.opener}, who opened this table, can do that.")

"""Chips that come to a stack from the bank."""

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_CHIPS
from felt.engine.commands import Buy
from felt.engine.events import Bought
from felt.engine.player_events import ToppingUp
from felt.engine.state import Occupant, TableState


def buy(state: TableState, command: Buy, *, in_round: bool) -> Bought | ToppingUp:
    """Chips never join a round that has begun."""
    occupant = state.occupant(command.seat)
    if in_round and not state.rules.top_up_in_round:
        raise RefusedError(Code.NOT_NOW, "Buy chips between rounds.")
    if occupant.top_up:
        raise RefusedError(Code.NOT_NOW, "Your top-up arrives when this round ends.")
    chips = occupant.chips + command.chips
    least, limit = state.rules.buy_in_limits()
    most = limit or MAX_CHIPS
    if limit and not occupant.chips and chips < least:
        raise RefusedError(Code.BAD_AMOUNT, f"To come back in, buy at least {least} chips.")
    if command.chips < 1 or chips > most:
        raise RefusedError(Code.BAD_AMOUNT, f"Buy at least one chip, up to a stack of {most}.")
    if in_round:
        return ToppingUp(seat=command.seat, id=command.id, amount=command.chips)
    return _bought(occupant, command.id, command.chips)


def top_ups(state: TableState) -> list[Bought]:
    """At a round's end. What a winner or a leaver has no use for stays with the bank."""
    bought = []
    for occupant in state.seats.values():
        if asked := occupant.top_up:
            room = 0 if occupant.leaving else (state.rules.buy_in_limits()[1] or MAX_CHIPS) - occupant.chips
            bought.append(_bought(occupant, asked.id, max(0, min(asked.amount, room))))
    return bought and sorted(bought, key=lambda event: event.seat)


def _bought(who: Occupant, command_id: int | None, amount: int) -> Bought:
    return Bought(seat=who.seat, id=command_id, sitting=who.sitting, amount=amount, chips=who.chips + amount)

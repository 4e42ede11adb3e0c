"""A player's part in a round: confirming it, and answering its turns."""

from msgspec.structs import force_setattr, replace

from felt.base.errors import Code, RefusedError
from felt.engine.commands import Move, Ready
from felt.engine.croupier import Croupier
from felt.engine.events import Readied
from felt.engine.formats.confirm_each_round import Format
from felt.engine.interface.events import Moved, Turn
from felt.engine.interface.game import Round
from felt.engine.interface.rules import Rules
from felt.engine.state import TableState


def ready(table_format: Format, command: Ready) -> Readied:
    """It also ends sitting out."""
    state = table_format.state
    occupant = state.occupant(command.seat)
    if command.round < state.round:
        raise RefusedError(Code.STALE, f"That round is over; this is round {state.round}.")
    if command.round > state.round:
        raise RefusedError(Code.NOT_NOW, f"That round has not opened; this is round {state.round}.")
    if state.play is not None:
        raise RefusedError(Code.NOT_NOW, "The cards are dealt; wait for the next round.")
    if table_format.deals_itself:
        raise RefusedError(Code.NOT_NOW, "The next hand comes by itself.")
    if occupant.bet is not None:
        raise RefusedError(Code.NOT_NOW, "You are ready already.")
    return Readied(
        seat=command.seat, id=command.id, bet=checked_bet(state.rules, command.bet, occupant.chips)
    )


def checked_bet(rules: Rules, named: int | None, chips: int) -> int:
    """Where nothing is staked it is 0, whatever was named."""
    least, most = rules.bet_limits()
    bet = named if most else 0
    if bet is None or not least <= bet <= most:
        raise RefusedError(Code.BAD_AMOUNT, f"Bet from {least} to {most} chips.")
    if bet > chips or (not chips and rules.buy_in_limits()[0]):
        raise RefusedError(Code.NO_FUNDS, f"You have only {chips} chips at the table.")
    return bet


def move(croupier: Croupier, command: Move) -> Moved:
    state = croupier.state
    play, turn = _awaited(state)
    if turn.seat != command.seat:
        raise RefusedError(Code.NOT_YOUR_TURN, f"It is {state.seats[turn.seat].name}'s turn.")
    if turn.seq != command.turn:
        raise RefusedError(Code.STALE, f"That answers another turn; yours is event {turn.seq}.")
    state.game._check_move(turn, command.action, command.to)
    moved = play.decide(turn, command.action, command.to, croupier)
    force_setattr(moved, "id", command.id)
    return moved


def default_move(croupier: Croupier, *, timed_out: bool) -> Moved:
    """For a player who is out of time, or else is leaving."""
    play, turn = _awaited(croupier.state)
    action = play.default_action(turn, leaving=not timed_out)
    needs_amount = action in croupier.state.game._sized_actions
    assert not needs_amount, f"default_action gave '{action}', which needs an amount"
    try:
        moved = play.decide(turn, action, None, croupier)
    except RefusedError as refusal:
        raise AssertionError(f"default_action gave '{action}', which the game refused") from refusal
    return replace(moved, timed_out=timed_out)


def _awaited(state: TableState) -> tuple[Round, Turn]:
    if state.play is None or state.turn is None:
        raise RefusedError(Code.NOT_NOW, "No move is awaited.")
    return state.play, state.turn

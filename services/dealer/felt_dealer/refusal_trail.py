"""Which of a table's refused commands are recorded: a few for each player and turn."""

from dataclasses import dataclass

from felt.engine.state import Occupant, TableState
from felt.messages.kinds import Order, Refusal, Refused

MOST_IN_A_TURN = 10  # and as many in each round for all that a player tries out of turn


@dataclass(slots=True)
class _Tally:
    name: str
    round: int = 0
    out_of_turn: int = 0  # in that round
    turn: int = 0
    in_turn: int = 0
    left_out: int = 0

    def counts_one_more(self, round_number: int, own_turn: int | None) -> int:
        if round_number != self.round:
            self.round, self.out_of_turn = round_number, 0
        if own_turn is None:
            self.out_of_turn += 1
            return self.out_of_turn
        if own_turn != self.turn:
            self.turn, self.in_turn = own_turn, 0
        self.in_turn += 1
        return self.in_turn


class RefusalTrail:
    def __init__(self) -> None:
        self._tallies: dict[int, _Tally] = {}  # by seat, so there are never more than a table has

    def note(self, state: TableState, who: Occupant, order: Order, why: Refusal, at: int) -> Refused | None:
        """None for one that is left out."""
        tally = self._tallies.get(who.seat)
        if tally is None or tally.name != who.name:
            tally = self._tallies[who.seat] = _Tally(who.name)
        own_turn = state.turn.seq if state.turn and state.turn.seat == who.seat else None
        if tally.counts_one_more(state.round, own_turn) > MOST_IN_A_TURN:
            tally.left_out += 1
            return None
        left_out, tally.left_out = tally.left_out, 0
        return Refused(
            at=at,
            after=state.seq,
            round=state.round,
            seat=who.seat,
            name=who.name,
            op=order.op,
            id=order.id,
            to=order.to,
            bet=order.bet,
            chips=order.chips or None,  # a purchase that the bank refuses comes with none
            code=why.code,
            message=why.message,
            left_out=left_out,
        )

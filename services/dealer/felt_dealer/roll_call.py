"""What the dealer knows of the edges, without which no player can move.

Before a clock may run out, the dealer calls the roll in its feed. An edge's answer comes in behind every move
that it took in time, and says how long it has been at work. So nobody is timed out for the room's fault.
"""

from math import inf

from felt.messages.batch import Moment
from felt.messages.kinds import EdgeAtWork, RollCall

_CALL_AGAIN_SECONDS = 1


class RollCaller:
    def __init__(self, now: Moment) -> None:
        self.at_work_until = -inf  # as far as is known
        self.back_at = -inf  # from the last outage
        self._dealer = now.at
        self._called_at = -inf

    def heard(self, answer: EdgeAtWork, now: Moment) -> None:
        self.back_at = max(self.back_at, now.clock - answer.seconds)
        if answer.call and answer.call.dealer == self._dealer:
            self.at_work_until = max(self.at_work_until, answer.call.clock)

    def next_call(self) -> float:
        """When the roll may be called again."""
        answered = self.at_work_until >= self._called_at
        return -inf if answered else self._called_at + _CALL_AGAIN_SECONDS

    def call(self, now: Moment) -> RollCall:
        self._called_at = now.clock
        return RollCall(dealer=self._dealer, clock=now.clock)

"""A table, with what the dealer keeps beside it."""

from dataclasses import dataclass, field
from math import inf

from felt.base.errors import Code, RefusedError
from felt.cards.provable import ProvableShoe
from felt.engine.clocks import Clocks
from felt.engine.table import Table
from felt.protocol.replies import Listing
from felt_dealer.refusal_trail import RefusalTrail


@dataclass(slots=True)
class LiveTable:
    table: Table
    shoe: ProvableShoe
    clocks: Clocks
    listing: Listing | None  # as it is stored
    alarm: float = inf  # no later than its first clock runs out
    room: tuple[int, int, int] = (0, 0, 0)  # as last listed
    closes: float = inf  # while it is an extra table or a player's own, and empty
    closed: bool = False  # it is not offered, but one of the room's is opened again before any new one
    private: bool = False
    refusals: RefusalTrail = field(default_factory=RefusalTrail)

    def room_now(self) -> tuple[int, int, int]:
        """Free seats, players and bots."""
        table = self.table
        return table.free_seats, len(table.state.seats), len(table.bots_to_spare())

    def outdated(self) -> RefusedError:
        """For one who asks to sit here, after the host has changed the rules."""
        state = self.table.state
        if state.play is not None and not self.table.format.is_locked:
            return RefusedError(
                Code.BUSY, f"{state.name} is finishing a round under the room's earlier rules."
            )
        return RefusedError(
            Code.TABLE_FULL, f"{state.name} still plays by the room's earlier rules, and takes nobody new."
        )

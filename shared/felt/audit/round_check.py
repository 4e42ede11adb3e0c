"""Checking one round's cards against its shoe."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from felt.audit.shoe_check import BrokenProofError, ShoeCheck
from felt.audit.verdicts import NOTHING_SHOWN, Proof
from felt.cards import Card
from felt.engine.interface.events import Dealt, Event
from felt.engine.interface.game import Dealing
from felt.engine.proof_events import Proved

_NO_COMMITMENT = "The dealer committed to no shuffle."
_RESHUFFLED = "The undealt cards were shuffled again, after a restore or a loss of data."


@dataclass(slots=True)
class RoundCheck:
    number: int = 0
    events: list[Event] = field(default_factory=list)
    dealt: Dealt | None = None
    unsettled: int = 0
    judged: int = 0  # how many of the events its verdict covers
    fault: str = ""

    def ruling(
        self, cards: Sequence[Card], shoe: ShoeCheck | None, dealing: Dealing, is_random: bool | None
    ) -> tuple[Proof, str]:
        """How far `cards`, which are the round's in dealing order, are proved; and if not, why."""
        try:
            return self._weigh(cards, shoe, dealing, is_random)
        except BrokenProofError as error:
            self.fault = str(error)
            return Proof.FAILED, self.fault

    def _weigh(
        self, cards: Sequence[Card], shoe: ShoeCheck | None, dealing: Dealing, is_random: bool | None
    ) -> tuple[Proof, str]:
        if fault := self.fault or (shoe and shoe.fault):
            raise BrokenProofError(fault)
        if shoe is None:
            if is_random:
                raise BrokenProofError(_NO_COMMITMENT)
            return Proof.UNPROVEN, _NO_COMMITMENT if is_random is None else "The table is not random."
        if fault := dealing.misdeal(self.events):
            raise BrokenProofError(fault)
        if shoe.reshuffled:
            return Proof.UNPROVEN, _RESHUFFLED
        if dealing.exposed is None:
            return Proof.PENDING, ""
        if all(card is Card.HIDDEN for card in cards):
            return Proof.UNPROVEN, NOTHING_SHOWN
        shoe.check_proofs(cards, (event for event in self.events if isinstance(event, Proved)))
        return Proof.VERIFIED, ""

"""What a front end shows of the shuffle proofs."""

from collections.abc import Iterable
from dataclasses import dataclass

from felt.audit.verdicts import NOTHING_SHOWN, Proof, Verdict, summary


@dataclass(frozen=True)
class Mark:
    proof: Proof
    label: str
    brief: str  # for a line that has little room


class Proofs:
    """`alarm` tells of the first round that failed, and stays."""

    def __init__(self) -> None:
        self.alarm: str | None = None
        self._decided: Verdict | None = None  # the latest that is not pending
        self._newest = 0
        self._notes: set[str] = set()  # of pending rounds, which are told at once and not again

    def take(self, verdicts: Iterable[Verdict]) -> list[str]:
        """Returns the sentences for those that are news."""
        told = self._decided.round if self._decided else 0
        news = [v for v in verdicts if v.round > told or (v.proof is Proof.FAILED and not self.alarm)]
        pending = [v for v in news if v.proof is Proof.PENDING]
        decided = [v for v in news if v.proof is not Proof.PENDING]
        same = self._decided.reason if self._decided else ""  # a table with no proofs says so once
        fresh = (v for v in decided if v.proof is not Proof.UNPROVEN or v.reason != same)
        lines = [line for line in summary(fresh) if line not in self._notes]
        if decided:
            self._decided, self._notes = max(decided, key=lambda v: v.round), set()
        if failed := [v for v in decided if v.proof is Proof.FAILED]:
            self.alarm = self.alarm or f"{summary(failed)[0]} Do not trust this room's cards."
        notes = dict.fromkeys(note for v in pending for note in v.notes if note not in self._notes)
        self._notes |= notes.keys()
        self._newest = max([self._newest, *(v.round for v in news)])
        return [*lines, *notes]

    @property
    def mark(self) -> Mark | None:
        if self.alarm:
            return Mark(Proof.FAILED, "Shuffle check FAILED", "FAILED")
        if (last := self._decided) is None:
            waiting = Mark(Proof.PENDING, "Checked when the shoe retires", "check pending")
            return waiting if self._newest else None
        if last.reason == NOTHING_SHOWN:  # as after any fold that one was not dealt into: no cause for doubt
            return Mark(Proof.PENDING, f"No card to check in round {last.round}", "no card to check")
        if last.proof is Proof.UNPROVEN:
            return Mark(last.proof, f"Round {last.round} is not proven", "not proven")
        seed = "with your seed" if last.own_seed else "without your seed"
        reach = f" to round {last.round}," if last.round < self._newest else ""
        return Mark(last.proof, f"✓ Verified{reach} {seed}", f"✓{reach} {seed}")

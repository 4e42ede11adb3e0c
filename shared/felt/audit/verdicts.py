"""What the shuffle proofs say of a round."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

NOTHING_SHOWN = "No card of the hand was shown."


class Proof(StrEnum):
    VERIFIED = "verified"
    PENDING = "pending"
    UNPROVEN = "unproven"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Verdict:
    """Only with `own_seed` does a verified round show that nobody chose its cards.

    `reason` says why it is unproven or failed. `notes` tell of whatever else gave the house a choice.
    """

    round: int
    proof: Proof
    own_seed: bool = False
    reason: str = ""
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join(summary([self]))


def summary(verdicts: Iterable[Verdict]) -> list[str]:
    """A sentence for each run of rounds that fared alike, and then its notes."""
    lines = []
    for _, alike in groupby(verdicts, key=lambda verdict: (verdict.proof, verdict.own_seed, verdict.reason)):
        run = list(alike)
        first, last = run[0], run[-1]
        rounds = f"Round {first.round}" if first is last else f"Rounds {first.round} to {last.round}"
        lines.append(f"{rounds} {_outcome(first, 'is' if first is last else 'are')}")
        lines += dict.fromkeys(note for verdict in run for note in verdict.notes)
    return lines


def _outcome(verdict: Verdict, verb: str) -> str:
    match verdict.proof:
        case Proof.VERIFIED:
            return f"{verb} verified, {'with' if verdict.own_seed else 'without'} your own seed."
        case Proof.PENDING:
            return "will be checked when the shoe retires."
        case Proof.UNPROVEN:
            return f"{verb} not proven. {verdict.reason}"
        case Proof.FAILED:
            return f"FAILED the shuffle check. {verdict.reason}"

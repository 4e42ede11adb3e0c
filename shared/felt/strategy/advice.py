"""A move, and the reason for it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Advice:
    action: str
    reason: str
    to: int | None = None

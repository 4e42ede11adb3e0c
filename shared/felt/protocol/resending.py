"""When a client sends again what has had no answer."""

from math import inf
from random import Random

FIRST_RESEND_SECONDS = 0.1
LAST_RESEND_SECONDS = 1.0


class Resender:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._wait = FIRST_RESEND_SECONDS
        self.due = inf

    def start(self, now: float) -> None:
        self._wait, self.due = FIRST_RESEND_SECONDS, now

    def stop(self) -> None:
        self.due = inf

    def fires(self, now: float) -> bool:
        if now < self.due:
            return False
        self.due = now + self._wait * self._chance.uniform(1, 1.25)
        self._wait = min(1.6 * self._wait, LAST_RESEND_SECONDS)
        return True

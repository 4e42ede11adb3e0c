"""Tickets, with which a spectator who has just proved a key is shown that player's cards."""

from random import Random

from felt.base.limits import MAX_REMEMBERED_JOINS

_GOOD_SECONDS = 60


class Tickets:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._issued: dict[str, tuple[str, float]] = {}  # the name, and until when; the oldest first

    def issue(self, name: str, now: float) -> str:
        ticket = f"{self._chance.getrandbits(96):024x}"
        self._issued[ticket] = name, now + _GOOD_SECONDS
        if len(self._issued) > MAX_REMEMBERED_JOINS:
            del self._issued[next(iter(self._issued))]
        return ticket

    def holder(self, ticket: str, now: float) -> str | None:
        name, until = self._issued.get(ticket, ("", now))
        return name if now < until else None

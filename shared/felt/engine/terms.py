"""What it takes to sit at a table."""

from typing import Self

from felt.base.errors import Code, RefusedError
from felt.base.limits import MAX_CHIPS
from felt.base.records import Record
from felt.engine.interface.rules import Rules

MAX_STARTING_CHIPS = 1_000_000_000  # a thousandth of the most that one may have, to leave room to win


class Terms(Record):
    """The least and most chips that a newcomer may bring: all that the bank needs to know of the rules."""

    least: int
    most: int | None = None
    rathole_seconds: int = 0  # for which a player must bring back what they took from these rules
    own: bool = False  # a player chose these terms, so they must not set the size of a refill

    @classmethod
    def of(cls, rules: Rules, *, own: bool = False) -> Self:
        least, most = rules.buy_in_limits()
        seconds = 0 if rules.tournament_pause() else rules.rathole_seconds  # in a tournament all start equal
        return cls(least=least, most=most, rathole_seconds=seconds, own=own)

    def check(self, chips: int) -> None:
        if not self.least <= chips <= (self.most or MAX_CHIPS):
            raise RefusedError(Code.BAD_AMOUNT, f"Sit down with {self._span()} chips.")

    def _span(self) -> str:
        if self.most is None:
            return f"at least {self.least}"
        return str(self.least) if self.least == self.most else f"{self.least} to {self.most}"

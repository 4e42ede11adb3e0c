"""Where a hand's chips ended up, and whether its file agrees."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

_MOST_RAKE = Decimal("0.1")  # of the pot; a jackpot's drop may add up to a big blind


class Ending(StrEnum):
    COMPLETE = "complete"
    UNFINISHED = "unfinished"
    UNDECIDED = "undecided"  # a pot lies between hands of which none is known


@dataclass(frozen=True)
class Outcome:
    """What the rules give, in the file's own units. An unknown stack is infinite.

    `unawarded` is what is still in the middle, and `contenders` are the seats that may yet win it.
    """

    ending: Ending
    starting_stacks: Sequence[Decimal]
    nets: Sequence[Decimal]
    won: Sequence[Decimal]
    unawarded: Decimal
    contenders: frozenset[int]
    chip: Decimal
    big_blind: Decimal

    def reconcile(self, stated: Sequence[Decimal]) -> tuple[list[Decimal], Decimal] | None:
        """The nets and the rake, given a file's `finishing_stacks`. None if the hand cannot end on those."""
        theirs = list(self.nets)
        for seat, (start, end) in enumerate(zip(self.starting_stacks, stated, strict=True)):
            if start.is_finite() != end.is_finite():
                return None
            if start.is_finite():
                theirs[seat] = round(end, 4) - start  # some files hold the noise of binary fractions
        seats, rake = range(len(theirs)), sum((-net for net in theirs), Decimal(0))
        if theirs == self.nets or (
            all(self._is_ours(seat, theirs[seat]) for seat in seats) and round(rake, 3) <= 0
        ):
            return list(self.nets), Decimal(0)
        pot = max(sum(self.won, self.unawarded), sum((-net for net in theirs if net < 0), Decimal(0)))
        if not all(self._is_possible(seat, theirs[seat], raked=rake > 0) for seat in seats):
            return None
        if any(self.starting_stacks[seat].is_infinite() for seat in self.contenders):
            return list(self.nets), Decimal(0)  # the pot may have gone where no stack shows it
        return (theirs, rake) if 0 <= rake <= pot * _MOST_RAKE + self.big_blind else None

    def _is_ours(self, seat: int, net: Decimal) -> bool:
        """A card room that splits a chip is within a chip of us, and its figure is no whole number."""
        ours = self.nets[seat]
        return net == ours or (abs(net - ours) < self.chip and net % self.chip != 0)

    def _is_possible(self, seat: int, net: Decimal, *, raked: bool) -> bool:
        ours, won = self.nets[seat], self.won[seat]
        if seat in self.contenders:
            return self.ending is Ending.UNFINISHED or net >= ours - won
        if won and raked:  # the odd chip of a raked pot may fall to another winner than ours
            return ours - won < net <= ours + self.chip
        return net == ours


def plain(amount: Decimal) -> int | float | None:
    """As JSON has it. None is unknown."""
    if amount.is_infinite():
        return None
    return int(amount) if amount % 1 == 0 else float(amount)


def listed(amounts: Sequence[int | float | None]) -> str:
    return f"[{', '.join('unknown' if amount is None else str(amount) for amount in amounts)}]"

"""A stack as chips of 1, 5, 25, 100 and 500. Which ones is a matter for the front end alone."""

from collections import Counter

DENOMINATIONS = (500, 100, 25, 5, 1)


class Rack:
    def __init__(self) -> None:
        self._chips: Counter[int] = Counter()

    def __str__(self) -> str:
        return (
            " + ".join(f"{self._chips[chip]}x{chip}" for chip in DENOMINATIONS if self._chips[chip]) or "none"
        )

    def hold(self, total: int) -> None:
        """Take in winnings or pay out losses, making change where needed, until the rack is worth `total`."""
        owed = sum(chip * count for chip, count in self._chips.items()) - total
        for chip in DENOMINATIONS:
            paid = min(self._chips[chip], max(0, owed) // chip)
            self._chips[chip] -= paid
            owed -= paid * chip
        if owed > 0:
            smallest = min(+self._chips)
            self._chips[smallest] -= 1
            owed -= smallest
        change = -owed
        for chip in DENOMINATIONS:
            self._chips[chip] += change // chip
            change %= chip

    def swap(self, chip: int, wanted: int | None = None) -> bool:
        """Change chips of one value for their worth in another; by default the next smaller."""
        wanted = wanted or next((smaller for smaller in DENOMINATIONS if smaller < chip), chip)
        worth = max(chip, wanted)
        if chip == wanted or not {chip, wanted} <= set(DENOMINATIONS) or self._chips[chip] < worth // chip:
            return False
        self._chips[chip] -= worth // chip
        self._chips[wanted] += worth // wanted
        return True

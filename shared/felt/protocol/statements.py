"""What the bank tells a player of their own account, and anyone of the evening's winnings."""

from felt.base.records import Record, always


class Stay(Record):
    """One sitting. Once it is over, `table` is its last one, and `left` is the `seq` of its `left` there."""

    sitting: int
    table: str
    left: int | None = None


class Statement(Record):
    """`chips` are in the bank, or are what a newcomer would start with. `won` is of the latest evening.

    A name that is `free` goes to the next key that joins with it. A `watch` that brings the `ticket` is
    shown the cards that this player was.
    """

    name: str
    chips: int
    at_table: int = always(0)
    won: int = always(0)
    free: bool = False
    stays: tuple[Stay, ...] = ()  # the newest first
    ticket: str | None = None


class Winner(Record):
    """`won` may be negative. It counts from `since`, in Unix milliseconds."""

    name: str
    won: int
    since: int

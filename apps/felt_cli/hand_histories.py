"""Printing a poker table's rounds as hand histories."""

from collections.abc import AsyncIterator, Callable, Sequence

from felt.base.errors import FeltError
from felt.engine.interface.events import Event


async def print_phh(
    rounds: AsyncIterator[Sequence[Event]],
    write_hand: Callable[[Sequence[Event]], str | None],
    table: str,
    round_number: int | None,
) -> None:
    """One hand is a .phh file; a whole table's are sections, as in a .phhs file."""
    hands = 0
    async for events in rounds:
        if text := write_hand(events):
            print(text if round_number else f"[{events[0].round}]\n{text}\n", end="")
            hands += 1
    if not hands:
        raise FeltError(f"{f'Round {round_number} of ' if round_number else ''}{table} has no finished hand.")

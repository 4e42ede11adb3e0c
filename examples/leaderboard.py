"""A stream consumer: who has won most, over every table and all time.

python examples/leaderboard.py "$(felt redis-url)"

Stop it or kill it whenever you like. The totals and the cursor are saved in one write, so it goes on from
there and counts no round twice.
"""

import argparse
import asyncio
import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

from felt.client import FeltError
from felt.events import Event, Joined, Paid, Settled
from felt.feed import Gap, TableEvent, follow

RESULTS_A_SAVE = 200  # while it catches up with a long history


def winnings(event: Event) -> tuple[str, int] | None:
    """A tournament's chips are worth nothing outside it. What counts there is the entry and the prize."""
    match event:
        case Settled(tournament=None):
            return event.name, event.net
        case Joined() if event.entry:
            return event.name, -event.entry
        case Paid():
            return event.name, event.amount
    return None


class Leaderboard:
    def __init__(self, file: Path) -> None:
        saved = json.loads(file.read_text()) if file.exists() else {}
        self.file, self.cursor = file, saved.get("cursor")
        self.won, self.missed = Counter[str](saved.get("won", {})), saved.get("missed", 0)

    async def read(self, url: str, archive: Path | None, *, live: bool) -> None:
        results = 0
        async with follow(url, self.cursor, wait=live, archive=archive) as feed:
            async for item in feed:
                match item:
                    case Gap(table, first, last, reason):
                        self.missed += last + 1 - first
                        print(f"Events {first} to {last} of {table} are not counted. {reason}")
                    case TableEvent(event=event) if gain := winnings(event):
                        name, chips = gain
                        self.won[name] += chips
                        results += 1
                        if live or results % RESULTS_A_SAVE == 0:
                            self.save(feed.cursor)
                        if live:
                            self.show()
            self.save(feed.cursor)
            self.show()

    def save(self, cursor: str) -> None:
        self.cursor, draft = cursor, self.file.with_suffix(".draft")
        draft.write_text(json.dumps({"cursor": cursor, "won": self.won, "missed": self.missed}))
        draft.replace(self.file)

    def show(self) -> None:
        best = "  ".join(f"{name} {chips:+,}" for name, chips in self.won.most_common(10))
        print(f"{best}  (without {self.missed:,} events)" if self.missed else best, flush=True)


async def keep(url: str, file: Path, archive: Path | None, once: bool) -> None:
    board = Leaderboard(file)
    await board.read(url, archive, live=False)
    if not once:
        await board.read(url, archive, live=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Keep a leaderboard.")
    parser.add_argument("url", help="what 'felt redis-url' prints")
    parser.add_argument("--file", type=Path, default=Path("leaderboard.json"))
    parser.add_argument("--archive", type=Path, help="the room's archive, if it is on another machine")
    parser.add_argument("--once", action="store_true", help="end when it is up to date")
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(keep(**vars(parser.parse_args())))
    except FeltError as error:
        raise SystemExit(error) from None

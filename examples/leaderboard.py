"""A stream consumer: who has won most, over every table and all time.

python examples/leaderboard.py "$(felt redis-url)"

Stop it or kill it whenever you like. The totals and the cursor are saved in one write, so it goes on from
there and counts no round twice.
"""

import argparse
import asyncio
import json
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from felt.client import FeltError
from felt.events import Settled
from felt.feed import Gap, TableEvent, follow


def save_and_show(file: Path, cursor: str, won: Counter[str]) -> None:
    draft = file.with_suffix(".draft")
    draft.write_text(json.dumps({"cursor": cursor, "won": won}))
    draft.replace(file)
    print("  ".join(f"{name} {chips:+,}" for name, chips in won.most_common(10)), flush=True)


async def keep(url: str, file: Path, once: bool) -> None:
    saved = json.loads(file.read_text()) if file.exists() else {"cursor": None, "won": {}}
    won = Counter[str](saved["won"])
    async with follow(url, saved["cursor"], wait=not once) as feed:
        async for item in feed:
            match item:
                case Gap(table, first, last):
                    print(f"Events {first} to {last} of {table} are archived, and are not counted.")
                case TableEvent(event=Settled(name=name, net=net, at=at)):
                    won[name] += net
                    if at / 1000 > time.time() - 60:  # not for each round of a long history
                        save_and_show(file, feed.cursor, won)
        save_and_show(file, feed.cursor, won)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Keep a leaderboard.")
    parser.add_argument("url", help="what 'felt redis-url' prints")
    parser.add_argument("--file", type=Path, default=Path("leaderboard.json"))
    parser.add_argument("--once", action="store_true", help="end when it is up to date")
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(keep(**vars(parser.parse_args())))
    except FeltError as error:
        raise SystemExit(error) from None

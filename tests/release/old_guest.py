"""A program written against release one, which looks round the lobby and plays two hands at a table.

old_guest.py PORT TABLE
"""

import asyncio
import json
import sys

from felt.client import find_rooms, join
from felt.client.discovery import all_rules, all_tables


async def main(port, table):
    way = {"host": "127.0.0.1", "port": int(port)}
    (room,) = await find_rooms(**way)
    seen = []
    async with join("guest", table=table, **way) as guest:
        async for event in guest:
            seen.append(event.type)
            if guest.can_ready:
                await (guest.leave() if seen.count("dealt") >= 2 else guest.ready())
            elif turn := guest.turn:
                await guest.move("check" if "check" in turn.actions else "call")
    report = {
        "offered": [listing.rules for listing in room.tables],
        "listed": [listing.table for listing in await all_tables(room)],
        "rules": list(await all_rules(room)),
        "seen": seen,
        "proofs": [verdict.proof for verdict in guest.verdicts.values()],
    }
    print(json.dumps(report))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

"""A program written against release one, which tries each way into a tournament and prints the refusals.

old_entrant.py PORT TOURNAMENT
"""

import asyncio
import json
import sys

from felt.client import RefusedError, join, watch


async def refusal(visit):
    try:
        async with visit:
            return None
    except RefusedError as error:
        return error.code, str(error)


async def main(port, tournament):
    way = {"host": "127.0.0.1", "port": int(port)}
    visits = [
        join("old", rules="tournament", **way),
        join("old", table=tournament, **way),
        watch(tournament, **way),
        join("entrant", key="k", **way),  # who sits in it already
    ]
    print(json.dumps([await refusal(visit) for visit in visits]))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

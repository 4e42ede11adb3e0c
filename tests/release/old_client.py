"""A program written against release one, and run on its library. It prints what each visitor saw, as JSON.

old_client.py PORT encrypted|plain RULES...
"""

import asyncio
import json
import sys
from random import Random

from felt.client import join, watch
from felt.events import Raised, RoundOpened, Settled

ROUNDS = 6


async def play(player, seen):
    """At random, for the sake of rare events. A freezeout is then brought to its end by going all in."""
    chance = Random(player.name)
    async for event in player:
        seen.append(event)
        played = sum(isinstance(one, Settled) and one.name == player.name for one in seen)
        is_over = played >= ROUNDS
        if player.can_ready:
            await (player.leave() if is_over else player.ready())
        elif (turn := player.turn) and is_over:
            action = next(action for action in ("raise", "call", "check") if action in turn.actions)
            await player.move(action, turn.max_to if action == "raise" else None)
        elif turn:
            barred = {"raise"} if any(isinstance(one, Raised) for one in player.events) else set()
            if played:
                barred.add("fold")  # a hand that shows no card proves nothing to a spectator
            action = chance.choice([action for action in turn.actions if action not in barred])
            await player.move(action, turn.min_to if action == "raise" else None)


async def follow(spectator, seen, last):
    async for event in spectator:
        seen.append(event)
        if event.seq >= last:
            return


def report(visitor, seen):
    return {
        "name": visitor.name,
        "table": visitor.table,
        "fingerprint": visitor.fingerprint,
        "game": next(event.game for event in seen if isinstance(event, RoundOpened)),
        "events": [[event.seq, event.type] for event in seen],
        "net": sum(event.net for event in seen if isinstance(event, Settled) and event.name == visitor.name),
        "verdicts": [
            {"proof": verdict.proof, "own_seed": verdict.own_seed, "text": str(verdict)}
            for verdict in visitor.verdicts.values()
        ],
    }


async def visit(rules, port, manner):
    """Two players and a spectator, at a table of their own."""
    way = {"host": "127.0.0.1", "port": port, "encrypt": manner == "encrypted"}
    name, size = f"{rules} {port} {manner[0]}", 2 if rules == "freezeout" else None
    async with (
        join(f"{name}1", rules=rules, new_table=True, players=size, **way) as first,
        watch(first.table, **way) as spectator,
        join(f"{name}2", table=first.table, **way) as second,
    ):
        seen = {first: [], second: [], spectator: []}
        await asyncio.gather(play(first, seen[first]), play(second, seen[second]))
        await follow(spectator, seen[spectator], max(seen[first][-1].seq, seen[second][-1].seq))
        return [report(visitor, events) for visitor, events in seen.items()]


async def main(port, manner, *rule_sets):
    visits = await asyncio.gather(*(visit(rules, int(port), manner) for rules in rule_sets))
    print(json.dumps(dict(zip(rule_sets, visits, strict=True))))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

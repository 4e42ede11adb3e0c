"""Players on Felt's own client, at every game and format, over a lossy network. They record what they see."""

import argparse
import asyncio
import json
import time
from pathlib import Path
from random import Random

from felt.base.records import encode
from felt.client import RefusedError, join
from felt.events import Joined, Left, Settled
from support.lossy import lossy_link

THINK_SECONDS = 0.02
OWN_TABLE = {"small_blind": 10, "big_blind": 20, "turn_seconds": 300}


class Crowd:
    def __init__(self, port, options):
        self.nets, self.seen, self._prefix = {}, [], options.prefix
        self._way = {"host": "127.0.0.1", "port": port, "timeout": options.timeout, "key": "crowd"}
        self._chance, self._leave_at = Random(options.seed), time.monotonic() + options.seconds

    def _join(self, **where):
        self.nets[name := f"{self._prefix}{len(self.nets)}"] = 0
        return join(name, encrypt=len(self.nets) % 2 == 0, **self._way, **where)

    async def visit(self, **where):
        async with self._join(**where) as player:
            await self._play(player)

    async def open_a_table(self):
        async with self._join(rules="cash", own=OWN_TABLE, private=True) as player:
            await asyncio.gather(self._play(player), self.visit(table=player.table))

    async def _play(self, player):
        """A tournament to its end, and any other game until it is time to go."""
        is_entrant, leaving = bool(player.rules.tournament_pause()), None
        if not is_entrant:
            leaving = asyncio.create_task(self._leave_in_time(player))
        try:
            net = await self._follow(player, is_entrant)
        except RefusedError as refusal:
            if not is_entrant or refusal.code != "not_seated":
                raise
            net = None  # a freezeout ended for it while it was out of touch
        self.nets[player.name] = player.prize - player.rules.entry if player.tournament else net
        if leaving:
            await leaving

    async def _follow(self, player, is_entrant):
        """Its net winnings. None if an outage hid the start of its stay, or the end."""
        net, saw_the_start, saw_the_end = 0, False, False
        async for event in player:
            self.seen.append({"table": player.table, "viewer": player.name, **json.loads(encode(event))})
            if isinstance(event, Settled) and event.name == player.name:
                net += event.net
            saw_the_start |= isinstance(event, Joined) and event.name == player.name
            saw_the_end = isinstance(event, Left) and event.name == player.name
            if is_entrant or time.monotonic() < self._leave_at:
                await self._act(player, is_entrant)
        return net if saw_the_start and saw_the_end else None

    async def _leave_in_time(self, player):
        await asyncio.sleep(self._leave_at - time.monotonic())
        await player.leave()

    async def _act(self, player, is_entrant):
        if turn := player.turn:
            await asyncio.sleep(THINK_SECONDS)
            action = self._chance.choice([a for a in turn.actions if a != "fold" or not is_entrant])
            await player.move(action, turn.min_to if action == "raise" else None)
        elif player.can_ready and player.chips >= (bet := player.rules.bet_limits()[0]):
            await player.ready(bet)


async def main(options):
    """`players` is how many play blackjack. The other tables have their own numbers."""
    with lossy_link(options.port, options.loss, options.seed) as port:
        crowd = Crowd(port, options)
        seats = {"vegas": options.players, "duel": 2, "cash": 3, "omaha": 2, "tournament": 4}
        visits = [crowd.visit(rules=rules) for rules, count in seats.items() for _ in range(count)]
        entrants = [crowd.visit(rules="freezeout", players=2) for _ in range(2)]
        await asyncio.gather(*visits, *entrants, crowd.open_a_table())
    options.record.write_text("".join(json.dumps(event) + "\n" for event in crowd.seen))
    print(json.dumps({"net": crowd.nets}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = {"port": int, "players": int, "seed": int, "prefix": str, "record": Path}
    for flag, kind in (kinds | dict.fromkeys(("seconds", "loss", "timeout"), float)).items():
        parser.add_argument(f"--{flag}", type=kind, required=True)
    asyncio.run(main(parser.parse_args()))

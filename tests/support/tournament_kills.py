"""House bots finish a tournament over a lossy network, while the room's processes are killed."""

import argparse
import asyncio
import json
import tempfile
import time
from collections import Counter
from itertools import cycle, pairwise
from random import Random

from felt.client import Proof, join
from felt.client.autoplay import Autoplay
from felt.events import Dealt, Left, RoundOpened
from support.kills import PARTS
from support.lossy import lossy_link
from support.rooms import Up

ENTRY = 100
SETTINGS = """
[rules.tournament]
seats = {seats}
entry = {entry}
stack = 1000
level_hands = {level_hands}
level_minutes = 0
break_every = 0
break_minutes = 0
late_entry_level = 0
pause_seconds = 0.05
turn_seconds = 120
"""


class Trial:
    """Kills fall due as the field fills and shrinks, so that every stage has its share."""

    def __init__(self, room, bots, kills, seed):
        self.room, self.bots, self.kills, self.chance = room, bots, kills, Random(seed)
        self.entered = self.out = self.moves = self.kills_in_play = 0
        self.blows, self.verdicts, self.told = Counter(), Counter(), {}

    @property
    def overdue(self):
        """A tenth fall during entry. The rest are closer together at the end, where few go out in a hand."""
        fallen = min(1, self.out / (self.bots - 3))
        progress = 0.1 * self.entered / self.bots + 0.9 * (1 - (1 - fallen) ** 0.6)
        return round(progress * self.kills) - self.blows.total()

    async def strike(self):
        victims = cycle(self.chance.sample(PARTS * 4, len(PARTS) * 4) if self.kills > 16 else PARTS)
        while self.blows.total() < self.kills:
            await asyncio.sleep(self.chance.uniform(0.02, 0.3))
            if self.overdue > 0:
                self.blows[victim := next(victims)] += 1
                self.kills_in_play += self.out < self.bots - 1
                await asyncio.to_thread(self.room.kill, victim)

    async def play(self, number, port):
        name, seen, autoplay, dealt_in = f"bot {number}", [], Autoplay(pace=0), False
        way = {"host": "127.0.0.1", "port": port, "timeout": 600, "encrypt": number % 2 == 0}
        async with join(name, key="trial", rules="tournament", players=self.bots, bot=True, **way) as player:
            self.entered += 1
            async for event in player:
                seen.append((player.table, event))
                for verdict in player.verdicts_at(event):
                    # Of a hand that it only watches, as after a move, it may see no card to check.
                    is_excused = verdict.proof is Proof.UNPROVEN and not dealt_in
                    self.verdicts["only watched" if is_excused else verdict.proof] += 1
                if isinstance(event, Dealt):
                    dealt_in = any(hand.name == name for hand in event.hands)
                while player.turn and self.overdue > 1:  # or it could be over before the kills are
                    await asyncio.sleep(0.05)
                await autoplay.act(player)
            self.out += 1
        self.told[name] = player
        self.moves += check_unbroken(name, seen)

    async def run(self, loss):
        with lossy_link(self.room.port, loss) as port:
            await asyncio.gather(self.strike(), *(self.play(number, port) for number in range(self.bots)))


def check_unbroken(name, seen):
    """Each event follows the last, but for a move to the round in play at another table. Counts those."""
    moves = 0
    for (table, event), (next_table, following) in pairwise(seen):
        if next_table == table:
            assert following.seq == event.seq + 1, (name, event, following)
        else:
            assert isinstance(event, Left) and (event.name, event.moved_to) == (name, next_table), event
            assert isinstance(following, RoundOpened) and following.seq == event.arrival.after + 1, following
            moves += 1
    return moves


def check_places(tournament, told, accounts):
    places = {place["name"]: place for place in tournament["places"]}
    assert tournament["state"] == "finished"
    assert len(tournament["places"]) == len(told) and places.keys() == told.keys()
    ranks = sorted(place["place"] for place in places.values())
    assert all(rank == ranks.index(rank) + 1 for rank in ranks) and ranks[1] > 1, ranks
    assert sum(place["prize"] for place in places.values()) == tournament["pool"] == ENTRY * len(told)
    for name, player in told.items():
        assert (player.place, player.prize) == (places[name]["place"], places[name]["prize"]), name
        assert accounts[name] == (1000 - ENTRY + player.prize, 0), name


def trial(folder, bots, kills, seed, seats=9, level_hands=5, loss=0.05, broker="redis"):
    began, settings = time.monotonic(), SETTINGS.format(seats=seats, entry=ENTRY, level_hands=level_hands)
    with Up(folder, broker, settings=settings) as room:
        asyncio.run((run := Trial(room, bots, kills, seed)).run(loss))
        accounts = room.accounts()
        (tournament,) = json.loads(room.look("tournaments", "--json"))
        check_places(tournament, run.told, accounts)
        assert run.verdicts.keys() - {"only watched"} == {Proof.VERIFIED}, run.verdicts
        return {
            "kills": run.blows,
            "kills before the end": run.kills_in_play,
            "hands": room.audit()["rounds"],
            "moves followed": run.moves,
            "verdicts": run.verdicts,
            "pool": tournament["pool"],
            "seconds": round(time.monotonic() - began),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/tournament-kills", description=__doc__)
    for flag, default in {"bots": 200, "kills": 50, "seed": 0, "loss": 0.05}.items():
        parser.add_argument(f"--{flag}", type=type(default), default=default)
    parser.add_argument("--broker", choices=["redis", "embedded"], default="redis")
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(trial(scratch, **vars(parser.parse_args()))))

"""The evening of docs/tournaments.md, with its own settings and commands, but with seconds for minutes."""

import asyncio
import re
import sys
import tempfile
from pathlib import Path

from felt.client import join, standings
from support.rooms import Up

PAGE = Path(__file__).parents[2] / "docs" / "tournaments.md"
QUICKER = {"level_minutes": 0.2, "break_minutes": 0.4, "turn_seconds": 4, "pause_seconds": 0.2}


def settings():
    lines = re.search(r"```toml\n(.*?)```", PAGE.read_text(), re.DOTALL)[1].splitlines()
    kept = [line for line in lines if line.partition(" ")[0] not in QUICKER]
    return "\n".join([*kept, *(f"{field} = {value}" for field, value in QUICKER.items())])


class Evening:
    def __init__(self, room):
        self.room, self.bold, self.asleep, self.tables = room, set(), set(), {}

    async def guest(self, name):
        """All in while bold, and else as cheaply as may be. Returns their place and prize."""
        async with join(name, rules="friday", host="127.0.0.1", port=self.room.port) as player:
            async for event in player:
                self.tables.setdefault(name, set()).add(player.table)
                if name in self.asleep:
                    continue
                if event.type == "sat_out" and event.seat == player.seat:
                    await player.sit_in()
                elif (turn := player.turn) and name in self.bold:
                    await player.move(turn.actions[-1], turn.max_to or None)
                elif turn:
                    await player.move("check" if "check" in turn.actions else "fold")
        return player.place, player.prize

    async def when(self, condition):
        while True:
            if condition(now := await standings("friday-1", host="127.0.0.1", port=self.room.port)):
                return now
            await asyncio.sleep(0.5)

    async def run(self):
        room, names = self.room, [f"guest{number}" for number in range(14)]
        self.asleep.add(names[5])
        guests = {name: asyncio.create_task(self.guest(name)) for name in names}
        now = await self.when(lambda now: now.state == "running")
        assert len(now.tables) == 2
        guests["late"] = asyncio.create_task(self.guest("late"))
        rivals = [each.name for each in now.stacks if each.table == now.name]
        self.bold = {*rivals[:3]}
        await asyncio.wait(guests.values(), return_when=asyncio.FIRST_COMPLETED)
        self.bold = set()
        again = next(name for name, task in guests.items() if task.done())
        guests[again] = asyncio.create_task(self.guest(again))
        before = await self.when(lambda now: now.state == "break")
        print(room.look("tournaments", before.name))
        await asyncio.to_thread(room.__exit__)
        await asyncio.sleep(30)  # longer than the break
        await asyncio.to_thread(room.__enter__)
        after = await self.when(lambda now: True)
        print(f"The break had {before.seconds_left} s left, and {after.seconds_left} after the restart.")
        assert after.state == "break" and (after.entrants, after.entries) == (15, 16)
        self.bold = set(guests)
        told = dict(zip(guests, await asyncio.gather(*guests.values()), strict=True))
        last = await self.when(lambda now: now.state == "finished")
        prizes = {each.name: each.prize for each in last.places}
        assert sum(prizes.values()) == last.pool == 1600
        assert prizes == {name: prize for name, (_, prize) in told.items()}
        spent = {name: 200 if name == again else 100 for name in guests}
        assert room.accounts() == {name: (1000 - spent[name] + prizes[name], 0) for name in guests}
        print(room.look("tournaments", last.name), room.look("audit"))
        for table in set().union(*self.tables.values()):
            print(room.look("verify", "--table", table).splitlines()[-1])
        print(f"{sum(len(seen) > 1 for seen in self.tables.values())} players changed tables.")


def main():
    with tempfile.TemporaryDirectory() as folder, Up(folder, sys.argv[1], settings=settings()) as room:
        asyncio.run(asyncio.wait_for(Evening(room).run(), 400))


if __name__ == "__main__":
    main()

"""A room inside a program: a throwaway one, with rules of its own, where two ways of duelling meet.

python examples/embedded_room.py
"""

import asyncio

from felt.client import Player
from felt.events import Decided, DuelTurn
from felt_house import Room

ROUNDS = 20


async def duel(player: Player, stand_on: int) -> None:
    async for event in player:
        if isinstance(event, Decided) and event.round == ROUNDS:
            score = next(hand.score for hand in event.hands if hand.name == player.name)
            print(f"{player.name}, who stands on {stand_on}, won {score} of {ROUNDS}.")
            return
        if player.can_ready:
            await player.ready()
        elif isinstance(turn := player.turn, DuelTurn):
            await player.move("hit" if (turn.total or 0) < stand_on else "stand")


async def main() -> None:
    # These are the sections [rules.NAME] of felt.toml. The room leaves no process and no file behind.
    rules = {"match": {"base": "duel-blind", "turn_seconds": 10}}
    async with (
        Room(rules=rules) as room,
        room.join("Timid", rules="match") as timid,
        room.join("Bold", rules="match") as bold,
    ):
        await asyncio.gather(duel(timid, 14), duel(bold, 18))


if __name__ == "__main__":
    asyncio.run(main())

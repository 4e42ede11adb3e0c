"""A blackjack bot on the client library, which hides lost datagrams and restarts of the room.

python examples/bot.py --rounds 5
"""

import argparse
import asyncio

from felt.client import FeltError, join
from felt.events import BlackjackTurn, Settled


def choose(turn: BlackjackTurn) -> str:
    """The room sends the total and the legal moves, so a bot needs no rules."""
    dealer_is_weak = turn.up.rank in "23456"
    if "decline" in turn.actions:  # insurance
        return "decline"
    if turn.total in (10, 11) and "double" in turn.actions:
        return "double"
    enough = 18 if turn.soft else 12 if dealer_is_weak else 17
    return "stand" if turn.total >= enough else "hit"


async def play(name: str, rounds: int, host: str | None, port: int, code: str | None) -> None:
    async with join(name, rules="vegas", host=host, port=port, code=code, bot=True) as player:
        async for event in player:
            if isinstance(event, Settled) and event.name == player.name:
                print(f"Round {event.round}: {event.net:+}, and now {event.chips} chips")
                if not (rounds := rounds - 1):
                    return
            elif player.can_ready:
                if player.chips < 10:
                    await player.buy()
                await player.ready(10)
            elif isinstance(turn := player.turn, BlackjackTurn):
                await player.move(choose(turn))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play blackjack.")
    parser.add_argument("--name", default="Ada")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--host", help="by default this machine, and then a broadcast")
    parser.add_argument("--port", type=int, default=2121)
    parser.add_argument("--code", help="if the room has one")
    try:
        asyncio.run(play(**vars(parser.parse_args())))
    except FeltError as error:
        raise SystemExit(error) from None

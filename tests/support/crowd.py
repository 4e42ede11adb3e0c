"""Players on Felt's own client, who play blackjack over a lossy network and record every event they see."""

import argparse
import asyncio
import json
import time
from pathlib import Path

from felt.base.records import encode
from felt.client import join
from felt.events import Settled
from support.lossy import lossy_link


async def play(name, port, options, seen):
    """Returns the player's net winnings."""
    net, leave_at, has_played, has_left = 0, time.monotonic() + options.seconds, False, False
    place = {"host": "127.0.0.1", "port": port, "timeout": options.timeout}
    async with join(name, key="crowd", rules="vegas", encrypt=False, **place) as player:
        async for event in player:
            seen.append({"table": player.table, **json.loads(encode(event))})
            if isinstance(event, Settled) and event.name == name:
                net, has_played = net + event.net, True
            if has_left:
                continue
            if player.can_ready and ((has_played and time.monotonic() > leave_at) or player.chips < 10):
                await player.leave()
                has_left = True
            elif player.can_ready:
                await player.ready(10)
            elif turn := player.turn:
                wish = "hit" if turn.total < 17 else "stand"
                await player.move(wish if wish in turn.actions else "decline")
    return net


async def main(options):
    names, seen = [f"{options.prefix}{number}" for number in range(options.players)], []
    with lossy_link(options.port, options.loss, options.seed) as port:
        nets = await asyncio.gather(*(play(name, port, options, seen) for name in names))
    options.record.write_text("".join(json.dumps(event) + "\n" for event in seen))
    print(json.dumps({"net": dict(zip(names, nets, strict=True))}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = {"port": int, "players": int, "seed": int, "prefix": str, "record": Path}
    for flag, kind in (kinds | dict.fromkeys(("seconds", "loss", "timeout"), float)).items():
        parser.add_argument(f"--{flag}", type=kind, required=True)
    asyncio.run(main(parser.parse_args()))

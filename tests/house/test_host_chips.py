import json
from contextlib import AsyncExitStack

import pytest

from felt.base.errors import RefusedError
from felt.client import find_rooms
from felt.client.discovery import all_rules
from felt_house import Room
from support.histories import in_process

HIGH = {"base": "cash", "min_buy_in": 5000, "max_buy_in": 6000, "pause_seconds": 0.1}


async def hear(player, event_type):
    async for event in player:
        if event.type == event_type:
            return event
    raise AssertionError(f"no {event_type}")


async def test_a_hand_at_high_stakes_from_the_hosts_gift_to_the_results(tmp_path, capsys):
    async def felt(*words):
        return await in_process(capsys, *words, "--data", tmp_path)

    room = Room(data=tmp_path, rules={"high": HIGH}, offer=["high", "duel"], starting_chips=7000)
    async with room, AsyncExitStack() as seats:
        (found,) = await find_rooms(host=room.host, port=room.port)
        assert (found.default_rules, set(await all_rules(found))) == ("high", {"high", "duel"})
        await felt("admin", "give", "bob", 500)
        players = [await seats.enter_async_context(room.join(name, buy_in=5998)) for name in ("ann", "bob")]
        turn, _ = [await hear(player, "turn") for player in players]
        loser, winner = sorted(players, key=lambda player: player.seat != turn.seat)
        await felt("admin", "pause")
        await hear(loser, "paused")
        await winner.buy(2)
        await loser.move("fold")
        assert (await hear(winner, "bought")).amount == 0
        await winner.leave()
        with pytest.raises(RefusedError, match="You left this game with 6003 chips"):
            await seats.enter_async_context(room.join(winner.name, buy_in=5000))
        assert (await seats.enter_async_context(room.join(winner.name))).chips == 6003
        await felt("admin", "resume", "--table", "high-1")  # the bank answers once it has caught up
        await hear(loser, "resumed")
        assert json.loads(await felt("results", "--json")) == [
            {"name": winner.name, "net": 5, "buy_ins": 12_001, "cash_outs": 6003, "at_table": 6003},
            {"name": loser.name, "net": -5, "buy_ins": 5998, "cash_outs": 0, "at_table": 5993},
        ]
        accounts = json.loads(await felt("accounts", "--json"))
        assert sum(each["balance"] + each["at_table"] for each in accounts) == 14_500
        assert json.loads(await felt("audit", "--json"))["ok"]

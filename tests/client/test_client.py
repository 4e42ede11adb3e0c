import asyncio
import importlib
import os
import re
import signal
import subprocess
import sys

import pytest

from felt.client import NoRoomError, Proof, RefusedError, Verdict, blocking, join
from felt.client.autoplay import Autoplay
from felt.client.house_bot import HouseBot
from felt.client.keyring import Keyring
from felt.client.room_keys import RoomKeys
from felt.events import Settled
from felt_house import Room
from support.needs import ROOT
from support.ports import reserved_port
from support.rooms import is_running, until
from support.wire import Wire


def at(room):
    return {"host": "127.0.0.1", "port": room.port}


async def test_an_embedded_room_plays_and_leaves_nothing_behind():
    async with Room(broker="embedded", bots=1, pace=0) as room, room.join("ann", buy_in=100) as ann:
        await Autoplay(pace=0, rounds=3).play(ann)
        pids = [child.pid for child in room._children.values()]
    assert ann.round > 3
    assert not any(map(is_running, pids))


async def test_the_client_hides_an_edge_restart_and_gives_every_event_once(room):
    async with join("steady", rules="stacked", **at(room)) as player:
        numbers = []
        async for event in player:
            numbers.append(event.seq)
            if isinstance(event, Settled):
                await player.leave()
            elif player.can_ready:
                await player.ready(20)
            elif player.turn:
                await asyncio.to_thread(room.kill, "edge")
                assert await player.move("stand")
    assert numbers == list(range(numbers[0], numbers[-1] + 1))
    assert (event.type, player.chips) == ("left", 980)


async def test_refusals_raise_and_being_too_late_does_not(room):
    async with join("fussy", rules="stacked", buy_in=50, **at(room)) as player:
        assert await player.move("hit") is False
        for bet, code in [(5, "bad_amount"), (60, "no_funds"), (10.5, "bad_amount")]:
            with pytest.raises(RefusedError) as caught:
                await player.ready(bet)
            assert caught.value.code == code
        await player.buy(25)
        assert player.chips == 75
        assert [await player.ready(60), await player.ready(60)] == [True, False]
        with pytest.raises(RefusedError, match="another key"):
            async with join("FUSSY", key="guess", **at(room)):
                pass


async def test_a_second_device_replaces_the_first(room):
    async with join("twin", rules="solo", **at(room)) as first, join("twin", **at(room)) as second:
        assert (second.resumed, second.table) == (True, first.table)
        with pytest.raises(RefusedError) as caught:
            await first.ready()
        assert caught.value.code == "replaced"


async def test_no_room_is_an_error_that_says_what_to_do():
    with pytest.raises(NoRoomError, match="felt up"):
        async with join("ann", host="127.0.0.1", port=reserved_port(), timeout=0.2):
            pass


def test_a_script_plays_and_watches_without_asyncio(room):
    assert blocking.find_rooms(**at(room))[0].default_rules == "vegas"
    with (
        blocking.join("script", rules="stacked", **at(room)) as player,
        blocking.watch(player.table, **at(room)) as fan,
    ):
        for _ in player:
            if player.chips != 1000:
                break
            if player.can_ready:
                player.ready(10)
            elif player.turn:
                player.move("surrender")
        assert next(e for e in fan if isinstance(e, Settled) and e.name == "script").net == -5
    assert Wire(room.port).join("script", key="guess")["code"] == "bad_key"
    assert room.accounts()["script"] == (995, 0)


def test_the_examples_in_the_docs_run(room, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/libraries.md").read_text(), re.DOTALL)
    assert len(examples) >= 3
    for example in examples:
        aimed = re.sub(r'(?<!\.)join\(("\w+")', rf'join(\1, host="127.0.0.1", port={room.port}', example)
        assert aimed != example or "Room(" in example
        assert subprocess.check_output([sys.executable, "-c", aimed], cwd=tmp_path, timeout=100).strip()


def test_the_docs_name_the_whole_public_api():
    page = (ROOT / "docs/libraries.md").read_text()
    for module in (
        "felt.cards",
        "felt.client",
        "felt.client.blocking",
        "felt.events",
        "felt.feed",
        "felt_house",
    ):
        names = importlib.import_module(module).__all__
        assert [name for name in names if not re.search(rf"`{name}\b", page)] == []


async def test_an_invited_bot_does_not_go_back_to_an_old_seat_of_its_name(room, tmp_path):
    keyring, seats = Keyring(tmp_path), []
    async with join("Clover", key=RoomKeys(keyring, "Clover"), rules="solo", **at(room)) as earlier:
        earlier._session.keep_seat()
    bot = HouseBot(Autoplay(pace=0, rounds=1), keyring, "127.0.0.1", room.port, table="instant21-1")
    bot.seated = lambda player: seats.append((player.name, player.table))
    await bot.run(once=True)
    assert seats == [("Marble", "instant21-1")]


async def test_a_bot_whose_freezeout_ended_while_it_was_out_of_touch_enters_no_other(room, tmp_path):
    seatings = asyncio.Queue()
    bot = HouseBot(Autoplay(pace=0), Keyring(tmp_path), "127.0.0.1", room.port, rules="freezeout", players=5)
    bot.seated = seatings.put_nowait
    playing = asyncio.create_task(bot.run("Absent"))
    await seatings.get()

    def remove_unseen():
        os.kill(room.pids["edge"], signal.SIGSTOP)
        room.look("admin", "kick", "Absent")
        until(lambda: room.accounts()["Absent"] == (1000, 0))
        room.kill("edge")

    await asyncio.to_thread(remove_unseen)
    await asyncio.wait([playing, again := asyncio.create_task(seatings.get())], return_when="FIRST_COMPLETED")
    assert playing.done() and playing.result() is None
    again.cancel()


def test_a_script_is_given_each_rounds_verdict(room):
    with blocking.join("doubter", rules="instant21", **at(room)) as player:
        for event in player:
            if verdicts := [v for v in player.verdicts_at(event) if v.proof is not Proof.PENDING]:
                break
            if player.can_ready:
                player.ready()
            elif player.turn:
                player.move("stand" if "stand" in player.turn.actions else "decline")
        assert verdicts[-1].proof is Proof.VERIFIED
        assert player.verdicts[verdicts[-1].round] == verdicts[-1]


async def test_a_failed_proof_is_logged_for_a_bot_that_never_asks(room, caplog):
    async with join("trusting", rules="stacked", **at(room)) as player:
        player._session.connection.verifier.reached_at = lambda seq: [
            Verdict(7, Proof.FAILED, reason="A swap.")
        ]
        await anext(player)
    assert f"{player.table}: Round 7 FAILED the shuffle check. A swap." in caplog.messages

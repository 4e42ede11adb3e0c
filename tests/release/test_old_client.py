"""Release one's client, against today's room."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from felt.client import join
from release.pinning import LISTS
from support.rooms import Up
from support.tampering import lying_room

GAMES = {
    **dict.fromkeys(("vegas", "european", "classic", "instant21"), "blackjack"),
    **dict.fromkeys(("duel", "duel-blind"), "duel"),
    **dict.fromkeys(("holdem", "freezeout"), "holdem"),
}
# Events of a type that has been added since reach release one as "unknown".
KNOWN = set(re.findall(r'events\.\w+\.type = "(\w+)"', (LISTS / "release-1.txt").read_text("utf-8")))
# A shoe is proven when it retires, so these last for only two rounds.
SETTINGS = """
[rules.vegas]
penetration = 0.03

[rules.european]
penetration = 0.03

[rules.freezeout]
pause_seconds = 0.05
"""


@pytest.fixture(scope="module")
def room(tmp_path_factory, release_one):
    with Up(tmp_path_factory.mktemp("room"), "embedded", settings=SETTINGS) as up:
        yield up


def old_client(environment, port, *arguments, program="old_client.py"):
    command = [sys.executable, "-P", Path(__file__).with_name(program), str(port), *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("manner", ["encrypted", "plain"])
def test_release_ones_client_plays_and_watches_every_game_and_verifies_its_shuffles(
    room, release_one, manner
):
    visits = old_client(release_one, room.port, manner, *GAMES)
    accounts = room.accounts()
    for rules, game in GAMES.items():
        *players, spectator = visits[rules]
        log = {event["seq"]: event["type"] for event in room.log_of(spectator["table"])}
        for visitor in (*players, spectator):
            assert (visitor["game"], visitor["fingerprint"] is not None) == (game, manner == "encrypted")
            numbers = [seq for seq, _ in visitor["events"]]
            assert numbers == list(range(numbers[0], numbers[-1] + 1))
            assert visitor["events"] == [
                [seq, log[seq] if log[seq] in KNOWN else "unknown"] for seq in numbers
            ]
            assert [verdict["text"] for verdict in visitor["verdicts"] if verdict["proof"] == "failed"] == []
            verified = [verdict for verdict in visitor["verdicts"] if verdict["proof"] == "verified"]
            assert len(verified) >= 4, (rules, visitor["verdicts"])
            assert any(verdict["own_seed"] for verdict in verified) == (visitor is not spectator)
        for player in players:
            assert accounts[player["name"]] == (1000 + player["net"], 0)
    assert sorted(player["net"] for player in visits["freezeout"][:2]) == [-1000, 1000]


async def talk_and_play(opener):
    async for event in opener:
        if event.type == "joined" and event.name != opener.name:
            await opener.say("welcome")
            assert all([await opener.pause(), await opener.set_blinds(10, 20), await opener.resume()])
        elif event.type == "left":
            return
        if opener.can_ready:
            await opener.ready()
        elif turn := opener.turn:
            await opener.move("check" if "check" in turn.actions else "call")


async def test_release_ones_client_reads_todays_lobby_and_plays_at_a_players_own_table(room, release_one):
    async with join("opener", rules="holdem", own={"seats": 2}, host="127.0.0.1", port=room.port) as opener:
        guest = asyncio.to_thread(old_client, release_one, room.port, opener.table, program="old_guest.py")
        report, _ = await asyncio.gather(guest, talk_and_play(opener))
    assert report["offered"][0] == "vegas" and set(report["offered"][: len(GAMES)]) == set(GAMES)
    assert {"cash-1", "omaha-1", opener.table} <= set(report["listed"])
    assert {"cash", "omaha", "acpc", *GAMES} == set(report["rules"])
    assert report["seen"].count("unknown") == 5 and report["seen"].count("settled") == 4
    assert "failed" not in report["proofs"] and report["proofs"].count("verified") == 2


async def test_release_ones_client_is_told_that_it_cannot_follow_a_tournament(room, release_one):
    async with join("entrant", key="k", rules="tournament", host="127.0.0.1", port=room.port) as entrant:
        arguments = release_one, room.port, entrant.tournament
        refusals = await asyncio.to_thread(old_client, *arguments, program="old_entrant.py")
        assert [code for code, _ in refusals] == ["version"] * 4
        assert all("tournament" in message for _, message in refusals)
        await entrant.say("My seat is still mine.")


def test_release_ones_client_would_tell_of_a_false_proof(room, release_one):
    with lying_room(room.port) as port:
        visitors = old_client(release_one, port, "plain", "classic")["classic"]
    for visitor in visitors:
        assert "failed" in [verdict["proof"] for verdict in visitor["verdicts"]]

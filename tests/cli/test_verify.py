"""`felt verify`, on what the client library played in a real room."""

import asyncio
import json

import pytest

from felt.client import join
from felt_cli.commands.verify import Verifier
from support import second_verifier
from support.rooms import Up, felt

SETTINGS = """
[rules.short]
decks = 1
penetration = 0.6

[rules.long]
base = "vegas"
"""
ROUNDS = 8
MEEK = ("stand", "decline", "check", "call")


async def play(room, name, rules, *, rounds=ROUNDS, stay=False):
    async with join(name, key=name, rules=rules, host="127.0.0.1", port=room.port) as player:
        async for _ in player:
            if turn := player.turn:
                await player.move(next(action for action in turn.actions if action in MEEK))
            elif player.can_ready and player.round <= rounds:
                await player.ready()
            elif player.can_ready and stay:
                player._session.keep_seat()
                break
            elif player.can_ready:
                await player.leave()
        return list(player._session.connection.verifier.verdicts.values())


async def evening(room):
    seats = {"ann": "short", "bob": "duel-blind", "cy": "duel-blind", "di": "holdem", "ed": "holdem"}
    games = [play(room, name, rules) for name, rules in seats.items()]
    return await asyncio.wait_for(asyncio.gather(*games, play(room, "flo", "long", rounds=2, stay=True)), 100)


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("verify"), "embedded", settings=SETTINGS) as room:
        room.verdicts = asyncio.run(evening(room))
        room.round = room.look("export", "--table", "short-1", "--round", 2)
        yield room


@pytest.fixture
def verify(tmp_path, capsys):
    def run(text, name="log.jsonl"):
        (path := tmp_path / name).write_text(text)
        Verifier(None, as_json=True).check_file(path)
        return json.loads(capsys.readouterr().out)

    return run


def test_the_clients_verified_their_rounds_unasked(room):
    *left, stayed = ([(verdict.proof, verdict.own_seed) for verdict in own] for own in room.verdicts)
    assert left == [[("verified", True)] * ROUNDS] * 5
    assert stayed == [("pending", True)] * 2


@pytest.mark.parametrize(
    ("table", "view"),
    [("short-1", ["--public"]), ("duel-blind-1", ["--seat", 0]), ("holdem-1", ["--seat", 1])],
)
def test_felt_verify_and_the_second_verifier_agree_on_a_real_log(room, verify, table, view):
    text = room.look("export", "--table", table, *view)
    result = verify(text)
    assert (result["ok"], result["rounds"], result["verified"]) == (True, ROUNDS, ROUNDS)
    log = map(json.loads, text.splitlines())
    assert second_verifier.verdicts(log) == dict.fromkeys(range(1, ROUNDS + 1), "verified")


def test_every_table_is_checked_and_a_shoe_in_use_is_pending_but_no_failure(room):
    lines = room.look("verify").splitlines()
    assert "long-1: 2 rounds: 2 pending until the shoe retires." in lines
    assert f"holdem-1: {ROUNDS} rounds: {ROUNDS} verified." in lines
    assert "vegas-1: no round has been played." in lines
    assert room.look("verify", "--table", "short-1", "--round", 2) == "short-1: 1 round: 1 verified.\n"


def test_an_exported_round_brings_its_shoes_commitment_seeds_and_reveal(room, verify):
    brought = json.loads(room.round.splitlines()[0])["shoe_events"]
    assert [event["type"] for event in brought] == ["shuffled", "seeded", "retired"]
    result = verify(room.round * 2)
    assert (result["ok"], result["verified"], result["notes"]) == (True, 2, [])


@pytest.mark.parametrize(
    ("index", "field", "reason"),
    [
        (0, "root", "another root"),
        (1, "seed", "not the one that it promised"),
        (2, "secret", "without the secret"),
    ],
)
def test_what_a_round_brings_is_checked_too(room, verify, index, field, reason):
    brought = json.loads(room.round.splitlines()[0])["shoe_events"]
    result = verify(room.round.replace(brought[index][field], "ab" * 32, 2 if field == "root" else 1))
    assert reason in result["error"]


def test_a_failure_is_loud_and_sets_the_exit_status(room):
    opened, *rest = map(json.loads, room.round.splitlines())
    opened["start"]["shoe_position"] += 1
    done = felt("verify", "-", input="\n".join(map(json.dumps, [opened, *rest])), status=1)
    assert "Round 2 FAILED the shuffle check. The dealer dealt" in done.stderr


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda text: "", "holds no events"),
        (lambda text: text.partition("\n")[2], "beginning is missing"),
        (lambda text: "\n".join(text.splitlines()[:3]), "cut short"),
        (lambda text: text.replace('"shoe_events":[', '"shoe_events":[7,'), "Line 1: shoe_events holds"),
        (lambda text: text.replace('"mix":"', '"mix":"z'), "Line 1 is no event"),
    ],
)
def test_a_damaged_file_gets_an_error_that_names_the_cause(room, verify, change, reason):
    assert reason in verify(change(room.round))["error"]

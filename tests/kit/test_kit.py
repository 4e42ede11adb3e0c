"""The examples, and `felt schema`, at one real room."""

import json
import re
import subprocess
import sys
from collections import Counter
from copy import deepcopy
from pathlib import Path

import pytest
import redis
from jsonschema import Draft202012Validator

from felt.engine.registry import installed_games
from felt.feed import follow
from felt.messages import keys
from support.lossy import lossy_link
from support.needs import ROOT, need, program
from support.rooms import Up, felt, running, until
from support.wire import Wire

EXAMPLES = ROOT / "examples"
RESULT = re.compile(r"Round \d+: ([+-]\d+), and now (\d+) chips")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Up(tmp_path_factory.mktemp("room"), "embedded", "--code", "word") as up:
        up.reader_url = up.look("redis-url").strip()
        yield up


def example(name, *arguments):
    command = [sys.executable, EXAMPLES / name, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=120).stdout


def assert_chips_follow_results(output, rounds):
    nets, stacks = zip(*((int(net), int(chips)) for net, chips in RESULT.findall(output)), strict=True)
    assert (len(nets), stacks[-1]) == (rounds, 1000 + sum(nets))
    return sum(nets)


def test_the_bot_plays_and_a_killed_leaderboard_counts_each_round_once(room, tmp_path):
    board = [room.reader_url, "--file", tmp_path / "board.json"]
    with running([sys.executable, EXAMPLES / "leaderboard.py", *board], stdout=subprocess.PIPE) as live:
        bot = [sys.executable, EXAMPLES / "bot.py", "--rounds", 12, "--code", "word", *room.address]
        with running(bot, stdout=subprocess.PIPE) as ada:
            assert any("Ada" in line for line in live.stdout)
            live.kill()
            won = assert_chips_follow_results(ada.stdout.read(), 12)
            assert ada.wait() == 0
    assert f"Ada {won:+,}" in example("leaderboard.py", *board, "--once").splitlines()[-1]


def test_the_player_in_c_finishes_its_rounds_through_loss_and_a_restart_of_the_edge(room, tmp_path):
    need(Path("/usr/include/cjson/cJSON.h").exists(), "libcjson-dev")
    flags = ["-Wall", "-Wextra", "-Werror", "-o", tmp_path / "player", EXAMPLES / "player.c", "-lcjson"]
    subprocess.run([program("cc"), *flags], check=True)
    with lossy_link(room.port, 0.2) as port:
        command = [tmp_path / "player", "Cee", "a secret", 5, "127.0.0.1", port, "word"]
        with running(command, stdout=subprocess.PIPE) as player:
            first = player.stdout.readline()
            room.kill("edge")
            assert_chips_follow_results(first + player.stdout.read(), 5)
            assert player.wait() == 0


def test_the_embedded_room_holds_its_match():
    scores = re.findall(r"won (\d+) of 20", example("embedded_room.py"))
    assert len(scores) == 2 and 0 < sum(map(int, scores)) <= 20


class Tapped(Wire):
    def __init__(self, port, traffic):
        super().__init__(port)
        self.traffic = traffic

    def send(self, message):
        self.traffic["request"].add(json.dumps(message))
        super().send(message)

    def receive(self):
        if message := super().receive():
            self.traffic["reply"].add(json.dumps(message))
        return message


def play_a_round(room, rules, traffic):
    wires = [Tapped(room.port, traffic) for _ in range(3)]
    for n, wire in enumerate(wires[:2]):
        wire.join(f"{rules} {n}", rules=rules, code="word")
    table, seats = wires[0].place["table"], {wire.place["seat"]: wire for wire in wires[:2]}
    wires[2].enter(wires[2].opening("watch", table=table, code="word"))
    assert wires[0].command("hit", turn=1)["op"] == "error"
    assert wires[0].command("say", text="hello")["op"] == "ok"
    for wire in seats.values():
        wire.ready()
    while not wires[2].last("settled"):
        if turn := wires[2].last("turn"):
            action = next(a for a in ("decline", "stand", "check", "call") if a in turn["actions"])
            seats[turn["seat"]].command(action, turn=turn["seq"])
    for wire in seats.values():
        wire.command("leave")
    return table


def closed(schema):
    """So that a field which the schema does not know is a fault too."""
    schema = deepcopy(schema)
    for name, part in schema["$defs"].items():
        if "properties" in part and name != "feed_entry":
            part["additionalProperties"] = False
            part["properties"] |= {"name": {"type": "string"}} if name.endswith("Rules") else {}
    return schema


async def test_the_schema_holds_the_traffic_and_the_streams_of_every_game(room):
    Draft202012Validator.check_schema(schema := json.loads(felt("schema").stdout))
    strict = closed(schema)["$defs"]

    def validator(name):
        return Draft202012Validator({"$defs": strict, "$ref": f"#/$defs/{name}"})

    traffic = {"request": set(), "reply": set()}
    presets = {"blackjack": "european", "duel": "duel-blind", "holdem": "holdem", "omaha": "omaha"}
    tables = {game: play_a_round(room, presets[game], traffic) for game in installed_games()}
    (opener := Tapped(room.port, traffic)).join("opener", rules="cash", own={"seats": 4}, code="word")
    asked = {
        "sit_out": {},
        "sit_in": {"post": True},
        "pause": {},
        "set_blinds": {"small_blind": 1, "big_blind": 2},
    }
    assert {opener.command(op, **fields)["op"] for op, fields in asked.items()} == {"ok"}
    entrant = Tapped(room.port, traffic)
    tournament = entrant.join("entrant", rules="tournament", follows=True, code="word")["tournament"]
    questions = {
        **{op: {} for op in ("tables", "rules", "tournaments")},
        "winnings": {"code": "word"},
        "account": {"code": "word", "name": "opener", "key": "secret-of-opener"},
        "standings": {"code": "word", "tournament": tournament},
    }
    for op, fields in questions.items():
        wire = Tapped(room.port, traffic)
        until(lambda: wire.ask(wire.opening(op, **fields))["op"] == op)  # noqa: B023
    ops = {json.loads(reply)["op"] for reply in traffic["reply"]}
    assert ops == {name.removesuffix("_reply") for name in strict if name.endswith("_reply")}
    with redis.Redis.from_url(room.reader_url, protocol=2) as broker:
        streams = {"feed_entry": keys.FEED, "ledger_entry": keys.LEDGER}
        for name, key in (
            streams | {f"{game}_event": keys.table_log(t) for game, t in tables.items()}
        ).items():
            traffic[name] = {fields[b"data"] for _, fields in broker.xrevrange(key, count=80)}
    for name, texts in traffic.items():
        check = validator(name)
        assert texts and [text for text in texts if not check.is_valid(json.loads(text))] == []
    turn = next(json.loads(text) for text in traffic["holdem_event"] if b'"turn"' in text[:16])
    for fault in ({"seat": "0"}, {"surplus": 1}, {"type": "dealt"}):
        assert not validator("event").is_valid(turn | fault)

    # The same hand from the feed: hole cards are hidden unless they are asked for.
    for hidden in (False, True):
        async with follow(room.reader_url, hidden=hidden, wait=False) as feed:
            deals = [item.event async for item in feed if (item.game, item.event.type) == ("holdem", "dealt")]
        assert Counter(card == "??" for hand in deals[0].hands for card in hand.cards) == {not hidden: 4}

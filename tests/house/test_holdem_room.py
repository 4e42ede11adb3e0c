import json
import subprocess
from contextlib import ExitStack

from pokerkit import HandHistory

from support.lossy import lossy_link
from support.rooms import FELT, Up, felt, running, until
from support.wire import Wire

TURBO = """
[rules.turbo]
base = "freezeout"
blind_step = 150
pause_seconds = 0.05
turn_seconds = 3
idle_seconds = 8
"""


def test_six_bots_finish_a_freezeout_through_loss_a_dead_dealer_and_a_vanished_player(tmp_path):
    with (
        Up(tmp_path, "embedded", settings=TURBO) as room,
        lossy_link(room.port, 0.2) as port,
        ExitStack() as stack,
    ):
        flags = ["--rules", "turbo", "--players", 6, "--pace", 0, "--host", "127.0.0.1", "--port", port]
        bots = [
            stack.enter_context(running([*FELT, "bot", "--name", f"b{n}", *flags], stdout=subprocess.DEVNULL))
            for n in range(6)
        ]
        fan = Wire(room.port)
        fan.enter(fan.opening("watch", table="turbo-1"))
        until(lambda: fan.sync()[-1]["type"] == "turn")
        room.kill("dealer")
        bots.pop().kill()
        assert [bot.wait(150) for bot in bots] == [0] * 5
        fan.enter(fan.opening("watch", table="turbo-1"))  # its first token may have expired by now
        fan.place["after"] = 0
        until(lambda: (fan.last("placed") or {}).get("place") == 1)
        places = {event["name"]: event["place"] for event in fan.sync() if event["type"] == "placed"}
        assert room.accounts() == {name: (6000 * (place == 1), 0) for name, place in places.items()}
        assert len(places) == 6
        assert Wire(room.port).join("next", table="turbo-1")["op"] == "welcome"


def test_hole_cards_go_to_their_owner_alone_by_every_path(room):
    ann, bob, fan, heir = (Wire(room.port) for _ in range(4))
    fan.enter(fan.opening("watch", table="holdem-1"))
    for wire, name in ((ann, "ann"), (bob, "bob")):
        wire.join(name, rules="holdem")
    for wire in (ann, bob):
        wire.ready()
    room.kill("edge")
    ann.join("ann", resume=True)
    ann.command("leave")
    assert heir.join("heir", rules="holdem")["op"] == "welcome"
    bob.join("bob", resume=True)
    if bob.last("turn"):  # the hand still waits for him
        bob.move("fold")
    heir.command("leave")
    assert heir.join("heir", rules="holdem")["seat"] == 0
    fan.enter(fan.opening("watch", table="holdem-1"))
    hands = {
        hand["name"]: hand["cards"]
        for e in room.log_of("holdem-1")
        if e["type"] == "dealt"
        for hand in e["hands"]
    }
    for wire, own in ((ann, "ann"), (bob, "bob"), (fan, None), (heir, None)):
        wire.place["after"] = 0
        seen = json.dumps(wire.sync())
        assert [
            name for name, cards in sorted(hands.items()) if any(f'"{card}"' in seen for card in cards)
        ] == [own] * bool(own)
    for flags, own in ((("--name", "ann"), ["ann"]), (("--seat", 0), [])):  # that seat has had two people
        told = room.look("replay", "--table", "holdem-1", *flags)
        assert [name for name, cards in sorted(hands.items()) if " ".join(cards) in told] == own
    exported = room.look("export", "--table", "holdem-1", "--format", "phh", "--round", 1, "--seat", 1)
    assert ("????" in exported, "".join(hands["bob"]) in exported) == (True, True)
    assert sorted(HandHistory.loads(exported).players) == ["ann", "bob"]


def test_a_person_plays_a_hand_against_an_invited_bot(tmp_path):
    with Up(tmp_path, "embedded", settings="[rules.holdem]\nshuffle = 'none'") as room:
        command = [*FELT, "play", "--name", "ann", "--rules", "holdem", "--pace", 0, *room.address]
        with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1) as ann:
            ann.stdin.write("bot\nswap 500\n\n")
            said = ""
            answers = iter(["r 5", "?", "r 1x25+5"])
            for line in ann.stdout:
                said += line
                if "hint (?)" in line:
                    ann.stdin.write(next(answers, "c") + "\n")
                if line.startswith("Round 2"):
                    break
        for words in (
            "1x500 + 5x100",
            "button",
            "high card",
            "The pot is",
            "A raise must come to",
            "to win against 1",
            "wins",
        ):
            assert words in said
        (hands := tmp_path / "hands.phhs").write_text(
            room.look("export", "--table", "holdem-1", "--format", "phh")
        )
    assert [sum(hand.finishing_stacks) for hand in HandHistory.loads_all(hands.read_text())] == [2000]
    assert "1 round checked" in felt("replay", hands).stdout


def test_without_phevaluator_the_room_deals_blackjack_and_says_why_holdem_is_off(tmp_path, monkeypatch):
    (tmp_path / "phevaluator.py").write_text("raise ImportError('no wheel')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Up(tmp_path, "embedded") as room:
        wire = Wire(room.port)
        assert "phevaluator cannot be imported" in wire.join("ann", rules="holdem")["message"]
        assert (wire.join("ann", rules="stacked")["op"], wire.ready()["op"]) == ("welcome", "ok")
        assert any("Hold'em is off" in line for line in room.process.stdout)

"""The text dialect. Unshuffled, seat 0 holds As 3s, seat 1 holds 2s 4s, and 5s, 6s, 7s follow."""

import json
import re
import socket
import subprocess
import threading
from random import Random

import pytest

from felt.base.errors import BadInputError
from felt.protocol.access import Access
from felt.protocol.text import Line, Verb, is_text, read_line, write_line
from felt_edge.edge import Edge
from felt_edge.sessions import Peer
from felt_edge.text_gateway import TextGateway
from support.needs import ROOT, program
from support.rooms import Up, felt, running, until
from support.wire import Wire

SETTINGS = """
[rules.duel]
shuffle = "none"
[rules.duel-blind]
shuffle = "none"
[rules.classic]
shuffle = "none"
[rules.hasty]
base = "duel"
turn_seconds = 1
"""


@pytest.fixture
def room(tmp_path):
    with Up(tmp_path, "embedded", settings=SETTINGS) as room:
        yield room


class Typist:
    def __init__(self, room, name):
        self.name, self.socket = name, socket.socket(type=socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", room.port))
        self.socket.settimeout(30)

    def __del__(self):
        self.socket.close()

    def send(self, text):
        self.socket.send(text.encode())
        return self

    def join(self, rules=""):
        return self.send(f"BlackJack>join?>{self.name}>{rules}\n")

    def say(self, word):
        return self.send(f"BlackJack>game?>{self.name}>{word}>\n").read()

    def read(self):
        data = self.socket.recv(2000)
        assert len(data) < 256
        assert data.endswith(b">\n")
        return data.decode().removeprefix("BlackJack>").removesuffix(">\n")

    def until(self, start):
        while not (line := self.read()).startswith(start):
            pass
        return line


def seated(room, count):
    until(lambda: room.redis().hlen("felt:{0}:visits") == count)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("BlackJack>join?>Ann>", Line(Verb.JOIN, "Ann")),
        ("  BLACKJACK > JOIN? > Ann Lee > Classic ", Line(Verb.JOIN, "Ann Lee", "classic")),
        ("blackjack>game?>Ann>Hit me", Line(Verb.HIT, "Ann")),
        ("blackjack>game?>Ann>S>", Line(Verb.STAND, "Ann")),
        ("BlackJack>game?>Ann>LOOK>", Line(Verb.LOOK, "Ann")),
        ("BlackJack>winner!>Ann>", None),
    ],
)
def test_a_line_reads_the_same_however_it_is_typed(text, line):
    assert read_line(text) == line


@pytest.mark.parametrize(
    "text", ["BlackJack>", "BlackJack>join?>>", "BlackJack>game?>Ann>", "BlackJack>join?>\x1b[2J>", "hit"]
)
def test_a_wrong_line_has_a_hint(text):
    with pytest.raises(BadInputError):
        read_line(text)


def test_json_and_stray_bytes_are_not_text_and_a_line_is_never_too_long():
    assert not any(map(is_text, [b"X", b"", b'{"op":"help"}\n', b"\x16\xfe\xfd"]))
    assert len(write_line("game", "é" * 300, "🂡" * 8).decode().encode() + b"\n") < 256


@pytest.mark.parametrize(
    ("setting", "host", "answers"),
    [
        ("private", "192.168.1.9", 1),
        ("private", "8.8.8.8", 0),
        ("anywhere", "8.8.8.8", 1),
        ("nowhere", "127.0.0.1", 0),
    ],
)
def test_only_private_addresses_are_answered_unless_a_setting_says_otherwise(setting, host, answers):
    """No socket is involved: the address is only a value."""
    access = Access(text_from=setting)
    writer = TextGateway(Edge(Random(0), access), Random(0), access)
    writer.receive(b"help\n", Peer((host, 5000)), 0)
    assert len(writer.exchange(0)) == answers


def test_two_netcats_play_the_three_rounds_that_the_docs_show(room):
    shown = re.search(r"```text\n(.*?)```", (ROOT / "docs/text.md").read_text(), re.DOTALL)[1].splitlines()
    command = [program("nc"), "-u", "127.0.0.1", room.port]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}
    bobs_moves = ["hit", "stand", "hit", "hit", "stand", "stand"]

    def play_bob():
        while bobs_moves and (line := bob.stdout.readline()):
            if "Hit or stand?" in line:
                bob.stdin.write(f"BlackJack>game?>bob>{bobs_moves.pop(0)}>\n")
            elif "winner!" in line:
                bob.stdin.write("BlackJack>join?>bob>\n")

    with running(command, **pipes) as ann, running(command, **pipes) as bob:
        ann.stdin.write(shown[0] + "\n")
        seated(room, 1)
        bob.stdin.write("BlackJack>join?>bob>\n")
        threading.Thread(target=play_bob, daemon=True).start()
        for line in shown[1:]:
            if "?>ann>" in line:
                ann.stdin.write(line + "\n")
            else:
                assert ann.stdout.readline().strip() == line
    assert room.audit()["rounds"] == 3


def test_a_text_player_faces_a_json_one_in_a_blind_duel(room):
    ann, bob = Typist(room, "ann").join("Duel-Blind"), Wire(room.port)
    seated(room, 1)
    bob.join("bob", rules="duel-blind")
    bob.ready()
    lines = [ann.read() for _ in range(3)] + [ann.say("h")]
    assert bob.last("hit").items() >= {"card": "??", "done": False}.items()
    assert "total" not in bob.last("hit")
    bob.move("hit")
    lines += [ann.read(), ann.say("look"), ann.say("stand")]
    assert not re.search("2s|4s|6s", " ".join(lines))
    assert (
        lines[-3]
        == lines[-2]
        == "game!>ann>Your turn: you hold As 3s 5s (soft 19). Hit or stand? (bob hits.)"
    )
    bob.move("stand")
    assert (
        ann.read() == "winner!>ann wins: As 3s 5s (soft 19) against 2s 4s 6s (12). The score is ann 1, bob 0."
    )
    assert "ann wins" in room.look("replay", "--table", "duel-blind-1", "--seat", 1)


def test_a_text_player_is_told_of_a_pause_and_gets_no_line_for_chat(room):
    ann, bob = Typist(room, "ann").join(), Wire(room.port)
    seated(room, 1)
    bob.join("bob", rules="duel")
    bob.ready()
    ann.until("game!>ann>Your turn")
    assert bob.command("say", text="BlackJack>winner!>bob>")["op"] == "ok"
    room.look("admin", "pause")
    assert ann.read().startswith("help!>The host pauses the table")
    assert ann.say("stand").startswith("game!>ann>You stand")


def test_several_lines_in_a_datagram_play_classic_in_order(room):
    players = [Typist(room, name) for name in ("ann", "bob")]
    for count, player in enumerate(players, 1):
        moves = "".join(f"BlackJack>game?>{player.name}>{move}\r\n" for move in "hs")
        player.send(f" blackjack>JOIN?> {player.name} >classic\r\n{moves}")
        seated(room, count)
    assert players[0].until("winner").startswith("winner!>ann loses with As 4s 7s (12) against 3s")
    assert players[1].until("winner").startswith("winner!>bob ")


def test_hints_say_how_to_join_and_what_is_wrong(room):
    ann = Typist(room, "ann")
    for text in ("help\n", "HELLO", "BlackJack>dance?>ann>", "what is this\n"):
        assert "BlackJack>join?>NAME>" in ann.send(text).read()
    assert "without stakes: classic, duel, duel-blind" in ann.join("vegas").read()
    assert "no seat" in ann.say("hit")


def test_nobody_moves_for_another_and_a_name_with_a_key_cannot_be_taken(room):
    keyed = Wire(room.port)
    keyed.join("keyed", rules="vegas")
    keyed.command("leave")
    assert "someone else's" in Typist(room, "KEYED").join().read()
    ann = Typist(room, "ann").join()
    seated(room, 1)
    bob = Typist(room, "bob").join()
    ann.until("game!>ann>")
    before, impostor = room.log_of("duel-1"), Typist(room, "ann")
    for answer in (impostor.say("stand"), impostor.say("quit"), impostor.join().read()):
        assert "someone else's" in answer
    assert Wire(room.port).join("ann")["code"] == "bad_key"
    bob.until("game!")
    assert "not your turn" in bob.say("stand")
    assert room.log_of("duel-1") == before


def test_one_who_vanishes_is_timed_out_the_other_is_told_and_the_name_is_free_again(room):
    ghost = Typist(room, "ghost").join("hasty")
    seated(room, 1)
    bob = Typist(room, "bob").send("BlackJack>join?>bob>hasty>\nBlackJack>game?>bob>stand>")
    assert bob.until("winner").startswith("winner!>ghost ran out of time. ")
    assert bob.read() == "help!>ghost has left the table."
    del ghost
    assert Wire(room.port).join("ghost")["op"] == "welcome"


def test_a_duel_goes_on_after_the_edge_restarts(room):
    ann = Typist(room, "ann").join()
    seated(room, 1)
    bob = Typist(room, "bob").join()
    ann.until("game!>ann>")
    bob.until("game!")
    room.kill("edge")
    Wire(room.port).discover()
    assert ann.say("stand").startswith("game!>ann>You stand")
    assert bob.say("look").startswith("game!>bob>Your turn")


def test_two_who_wait_alone_at_different_tables_are_brought_together(room):
    ann, quitter = Typist(room, "ann").join(), Wire(room.port)
    seated(room, 1)
    quitter.join("quitter", rules="duel")
    cy = Typist(room, "cy").join()
    seated(room, 3)
    quitter.command("leave")
    assert ann.until("join!") == cy.until("join!") == "join!>All players are here for round 1: ann, cy."


def test_a_duel_in_the_terminal_against_a_bot(room):
    quick = ["--rules", "duel-blind", "--pace", 0, "--rounds", 2, *room.address]
    with running([*room.process.args[:3], "bot", *quick], stdout=subprocess.PIPE) as bot:
        said = felt("play", "--demo", "--name", "ann", *quick).stdout
        assert bot.stdout.read().count("The score is") == said.count("The score is") == 2
    assert "Clover is dealt two cards, face down." in said
    assert json.loads(room.look("replay", "--table", "duel-blind-1", "--json"))["rounds"] == 2


def test_one_who_quits_in_a_round_is_answered_and_may_join_again(room):
    ann = Typist(room, "ann").join()
    seated(room, 1)
    bob = Typist(room, "bob").join()
    ann.until("game!>ann>")
    bob.until("game!")
    assert bob.say("quit") == "help!>You have left the table."
    assert "new seat when it ends" in bob.join().read()
    ann.say("stand")
    ann.until("winner!")
    ann.join()
    assert bob.read().startswith("join!>All players are here for round 2")


def test_a_room_without_the_duel_starts_and_tells_a_text_player_so(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text('import sys\nsys.modules["felt.games.duel"] = None\n')
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Up(tmp_path, "embedded", settings="") as room:
        assert Wire(room.port).join("ann", rules="vegas")["op"] == "welcome"
        bob = Typist(room, "bob")
        bob.socket.send(b"BlackJack>join?>bob>")
        assert b"tables without stakes" in bob.socket.recv(2048)

import os
import pty
import select
import signal
import subprocess
import sys
import termios
from contextlib import contextmanager
from functools import partial

import pytest

from support.rooms import FELT, felt, running
from support.typing_in import PIPES, read_until

FULL_SCREEN, NORMAL_SCREEN = "\x1b[?1049h", "\x1b[?1049l"


def test_piped_lines_play_a_round_and_the_end_of_input_leaves_the_table(room):
    typed = "lots\n5\n25\nsplit\n?\nH\r\nstand\n"
    said = felt("play", "--name", "piper", "--rules", "stacked", *room.address, input=typed).stdout
    for line in (
        "cards are predictable",
        "Type a whole number",
        "Bet from 10 to 500",
        "not one of your moves",
        "Hit: +0.022 against",
        "piper pushes with As 3s 5s (soft 19)",
        "felt replay --table stacked-",
    ):
        assert line in said
    assert "\x1b" not in said
    assert room.accounts()["piper"] == (1000, 0)


def test_one_who_is_broke_is_offered_a_refill(room):
    typed = "500\ns\n500\ns\nbuy\n"
    said = felt("play", "--name", "rash", "--rules", "stacked", *room.address, input=typed).stdout
    assert "You have 0 chips, too few to play. Type buy to refill from the bank, or q to quit." in said
    assert room.accounts()["rash"] == (1000, 0)


def test_a_second_play_asks_for_another_name_and_the_two_play_classic(room, tmp_path):
    command, env = (
        [*FELT, "play", "--plain", "--rules", "classic", *room.address],
        os.environ | {"FELT_KEYS": str(tmp_path)},
    )
    with running(command, env=env | {"LOGNAME": "first"}, **PIPES) as first:
        read_until(first, "first, you are in seat 0")
        with running(command, env=env, **PIPES) as second:
            read_until(second, "first is playing on this machine already")
            second.stdin.write("second\n")
            read_until(second, "second, you are in seat 1")
            for player in (first, second):
                player.stdin.write("\ns\n")
            for player in (first, second):
                read_until(player, "Round 2:")
    assert room.accounts().items() >= {"first": (1000, 0), "second": (1000, 0)}.items()


def test_the_demo_says_why_and_a_spectator_follows_a_labelled_bot(room):
    quick = ["--pace", 0, "--rounds", 2, *room.address]
    assert (
        felt("play", "--demo", "--name", "pro", "--rules", "stacked", *quick).stdout.count(
            "Hit: +0.022 against"
        )
        == 2
    )
    with running([*FELT, "watch", "european-1", *room.address], **PIPES) as spectator:
        read_until(spectator, "You are watching european-1")
        assert "Round 2: Clover" in felt("bot", "--rules", "european", *quick).stdout
        read_until(spectator, "Clover (bot) takes seat 0")
        read_until(spectator, "Clover leaves")


@contextmanager
def on_a_terminal(*arguments, **options):
    """The process, and a function that waits for words, types, and returns all that was shown."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    shown = bytearray()

    def answer(prompt, typed=""):
        while prompt.encode() not in shown:
            assert select.select([ours], [], [], 40)[0], f"never saw {prompt} in {shown[-2000:]}"
            shown.extend(os.read(ours, 65536))
        os.write(ours, typed.encode())
        return shown.decode(errors="replace")

    env = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
    try:
        with running([*FELT, *arguments], stdin=theirs, stdout=theirs, env=env, **options) as process:
            yield process, answer
    finally:
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(("name", "key"), [("quit", "q"), ("interrupted", "\x03"), ("terminated", None)])
def test_a_terminal_is_filled_and_the_farewell_comes_on_the_normal_screen(room, name, key):
    with on_a_terminal("play", "--name", name, "--rules", "stacked", *room.address) as (process, answer):
        answer("Your bet", "\r")
        answer("A♠")
        if key:
            answer("", key)
        else:
            process.terminate()
        full, _, normal = answer("felt replay").rpartition(NORMAL_SCREEN)
        assert process.wait(30) == 0
    assert FULL_SCREEN in full
    assert "You have left" in normal


def test_closing_the_terminal_leaves_the_table_and_ends_the_program(room):
    ours, theirs = pty.openpty()
    command = [*FELT, "play", "--name", "hung up", "--rules", "stacked", *room.address]
    env, shown = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}, b""
    heeded = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    with running(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env, preexec_fn=heeded) as process:
        os.close(theirs)
        while b"Your bet" not in shown:
            shown += os.read(ours, 65536)
        os.close(ours)
        process.send_signal(signal.SIGHUP)
        process.wait(30)
    assert room.accounts()["hung up"] == (1000, 0)


def test_plain_on_a_terminal_is_lines_without_escapes(room):
    with on_a_terminal("play", "--plain", "--name", "liner", "--rules", "stacked", *room.address) as (
        _,
        answer,
    ):
        answer("Enter bets 10", "q\n")
        assert "\x1b" not in answer("You have left")


def test_a_refusal_on_a_terminal_is_one_sentence_on_standard_error(room):
    with on_a_terminal("watch", "vegas-99", *room.address, stderr=subprocess.PIPE) as (process, answer):
        answer(NORMAL_SCREEN)
        assert process.wait(30) == 1
        (sentence,) = process.stderr.read().splitlines()
    assert "table" in sentence


def test_playing_needs_no_uvloop(room):
    without = "import sys; sys.modules['uvloop'] = None; from felt_cli.main import main; main()"
    flags = [
        "play",
        "--demo",
        "--name",
        "windows",
        "--pace",
        0,
        "--rounds",
        1,
        "--rules",
        "solo",
        *room.address,
    ]
    assert b"You have left" in subprocess.check_output([sys.executable, "-c", without, *map(str, flags)])

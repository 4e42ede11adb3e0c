import os
import pty
import subprocess
import sys

from support.rooms import FELT, felt, running

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}


def read_until(process, *words):
    lines = []
    for line in process.stdout:
        lines.append(line)
        if any(word in line for word in words):
            return line
    raise AssertionError(f"never saw {words} in {lines}")


def test_piped_lines_play_a_round_and_the_end_of_input_leaves_the_table(room):
    typed = "lots\n5\n25\nsplit\n?\nH\r\nstand\n"
    said = felt("play", "--name", "piper", "--rules", "stacked", *room.address, input=typed).stdout
    for line in (
        "cards are predictable",
        "Type a whole number",
        "Bet from 10 to 500",
        "not one of your moves",
        "Hit: that returns",
        "piper pushes with As 3s 5s (soft 19)",
        "felt replay --table stacked-",
    ):
        assert line in said
    assert "\x1b" not in said
    assert room.accounts()["piper"] == (1000, 0)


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
            "Hit: that returns"
        )
        == 2
    )
    with running([*FELT, "watch", "european-1", *room.address], **PIPES) as spectator:
        read_until(spectator, "You are watching european-1")
        assert "Round 2: Clover" in felt("bot", "--rules", "european", *quick).stdout
        read_until(spectator, "Clover (bot) takes seat 0")
        read_until(spectator, "Clover leaves")


def test_on_a_terminal_cards_have_suits_and_a_name_stays_text(room):
    ours, theirs = pty.openpty()
    name, screen = "[bold]As[/] :x:", b""
    command = [*FELT, "play", "--name", name, "--rules", "stacked", *room.address]
    with running(
        command, stdin=theirs, stdout=theirs, env=os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}
    ) as process:
        for prompt, typed in [(b"Enter bets 10", b"\n"), (b"You hold", b"q\n"), (b"You have left", b"")]:
            while prompt not in screen:
                screen += os.read(ours, 4096)
            os.write(ours, typed)
        assert process.wait(30) == 0
    os.close(ours)
    os.close(theirs)
    assert f"{name} bets 10." in screen.decode()
    assert "A♠" in screen.decode()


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

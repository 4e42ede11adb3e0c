"""Every command line of the README, as it stands, on a machine that has a network to itself.

Lines in blocks run in order, as a user called ann. A `felt` in running text, such as `felt play LINK`, must
name a real command and real flags.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from typer.main import get_command

from felt_cli.main import app, load_command
from support.needs import ROOT
from support.networks import lan
from support.rooms import running, until

CANNOT_RUN_HERE = {
    r"scripts/test\b": "it is this run",
    r"(sudo )?apt(-get)? install|pip install": "it needs the network; test_install.py installs a wheel",
    r"docker compose": "it needs Docker; test_compose.py runs its services",
}
OTHER_BLOCKS = ("powershell", "text", "toml", "json")
PROGRAMS = r"felt|scripts/\w+|\.ci/run|python3?|pip|docker|cc|\./\w+|redis-cli|nc|openssl|sudo|apt|npm"
ROOM = r"felt( up)?( --\S+( [^-]\S*)?)*$"
ENDLESS = r"felt (watch|demo|serve|bot(?!.*--rounds)|tail.*--follow|play.*--(gui|demo(?!.*--rounds)))|" + (
    r"python3? examples/leaderboard\.py(?!.*--once)"
)
ENDING = r"felt \w|python3? examples/|cc |\./player |redis-cli "
CRASH = r"kill -9 \$\(scripts/run pid dealer\)$"
A_ROUND = "\nn\ns\nc\n" * 3


def steps_of(readme):
    """Each as its block's number, its kind, and its text."""
    for number, part in enumerate(re.split(r"^(```.*?^```)", readme, flags=re.DOTALL | re.MULTILINE)):
        language, _, body = part.removesuffix("```").partition("\n")
        if not part.startswith("```"):
            for span in re.findall(r"`([^`]+)`", part):
                if re.match(rf"({PROGRAMS}) ", span):
                    yield number, "prose", " ".join(span.split())
        elif language == "```python":
            yield number, "python", body
        elif language == "```sh":
            lines = (re.sub(r"(^|\s+)#\s.*", "", line) for line in body.replace("\\\n", " ").splitlines())
            yield from ((number, "line", line) for line in lines if line)
        else:
            assert language[3:] in OTHER_BLOCKS, f"teach this test about a block marked {language}"


def treatment(kind, text):
    command = re.sub(r"^scripts/run\b", "felt", text)
    if kind == "python":
        return "program"
    if any(re.match(pattern, command) for pattern in CANNOT_RUN_HERE):
        return "skip"
    if kind == "prose" and command.startswith("felt "):
        # Running text names a command more often than it gives a whole line.
        return "endless" if command == "felt demo" else "mention"
    for name, pattern in (("room", ROOM), ("crash", CRASH), ("endless", ENDLESS), ("ending", ENDING)):
        if re.match(pattern, command):
            return name
    raise AssertionError(f"teach this test how to run: {text}")


def assert_is_a_command(text):
    command, words = get_command(app), shlex.split(text)[1:]
    command.commands = {name: load_command(name) if name in words else None for name in command.commands}
    while words and hasattr(command, "commands") and re.fullmatch(r"[a-z][\w-]*", words[0]):
        assert words[0] in command.commands, f"there is no {text}"
        command = command.commands[words.pop(0)]
    flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    assert {word for word in words if word.startswith("--")} <= flags | {"--help"}, text


class Machine:
    """A clone whose environment is made already, and a user called ann."""

    def __init__(self, prefix, folder):
        self.prefix, self.room, self.room_block = prefix, ExitStack(), None
        (folder / "scripts").mkdir()
        shutil.copy(ROOT / "scripts/run", folder / "scripts")
        (folder / "scripts/environment").symlink_to(shutil.which("true"))
        (folder / ".venv").symlink_to(sys.prefix)
        (folder / "examples").symlink_to(ROOT / "examples")
        own = {"XDG_DATA_HOME": str(folder / "data"), "FELT_KEYS": str(folder / "keys"), "LOGNAME": "ann"}
        path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "PYTHONUNBUFFERED": "1"}
        self.options = {
            "cwd": folder,
            "env": os.environ | own | path | {"BROWSER": "true", "FELT_PACE": "0.2"},
        }

    def start(self, line):
        return running([*self.prefix, "sh", "-c", f"exec {line}"], stdout=subprocess.PIPE, **self.options)

    def finish(self, line):
        command = [*self.prefix, "bash", "-o", "pipefail", "-c", line]
        done = subprocess.run(
            command, input=A_ROUND, capture_output=True, text=True, timeout=90, **self.options
        )
        assert (done.returncode, "Traceback" in done.stderr) == (0, False), (
            f"{line}\n{done.stdout}{done.stderr}"
        )
        return done.stdout

    def open_room(self, line, block):
        """One with flags serves its own block only."""
        self.room.close()
        assert "Felt is ready" in self.room.enter_context(self.start(line)).stdout.readline(), line
        self.room_block = block if "--" in line else "all"

    def crash_in_mid_hand(self, line):
        """The player must see the end of the very hand that was in play."""
        command = [*self.prefix, "scripts/run", "play"]
        with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **self.options) as player:

            def answer(typed):
                print(typed, file=player.stdin, flush=True)

            for said in player.stdout:
                if "hint (?)" in said:
                    break
                if "Enter bets" in said:
                    answer("")
            dealer = self.finish("felt pid dealer")
            self.finish(line)
            answer("n" if "insure" in said else "s")
            for said in player.stdout:
                assert not said.startswith("Round"), "the hand was lost"
                if re.match(r"ann .* against .*, now [\d,]+ chips", said):
                    break
                if "hint (?)" in said:
                    answer("s")
            assert player.poll() is None and self.finish("felt pid dealer") != dealer
            answer("q")
            assert player.wait(30) == 0

    def take(self, block, how, text):
        if how == "room":
            return self.open_room(text, block)
        if self.room_block not in ("all", block):
            self.open_room("felt up", block)
        if "play" in text and "--rules cash" in text:  # nothing is dealt to one who is alone
            with self.start("felt bot --code walnut --rules cash"):
                assert "is dealt" in self.finish(text)
        elif how == "ending":
            assert self.finish(text) or re.match(r"cc |.*>", text), f"{text} said nothing"
        elif how == "crash":
            self.crash_in_mid_hand(text)
        elif how == "endless":
            with self.start(text) as process:
                assert process.stdout.readline() and process.poll() is None, text
        else:
            name = re.search(r'join\("([^"]+)"', text)[1]
            with self.start(f"python -c {shlex.quote(text)}") as process:
                played = "felt tail --type settled --json"
                until(lambda: process.poll() or f'"name":"{name}"' in self.finish(played), 90)
                assert not process.poll(), text
        return None


def test_every_felt_in_the_readme_names_a_real_command_and_real_flags():
    steps = steps_of((ROOT / "README.md").read_text(encoding="utf-8"))
    lines = [text for _, kind, text in steps if treatment(kind, text) not in ("skip", "program")]
    commands = re.findall(r"(?:^|\$\(|\| )(?:felt|scripts/run)( [^|>)\n]*)", "\n".join(lines), re.MULTILINE)
    assert len(commands) > 10
    for words in commands:
        assert_is_a_command(f"felt{words}")


@pytest.mark.long
@pytest.mark.timeout(400)
def test_every_command_line_of_the_readme_runs(tmp_path):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    steps = [(block, treatment(kind, text), text) for block, kind, text in steps_of(readme)]
    assert {"room", "crash", "ending", "program"} <= {how for _, how, _ in steps}
    with lan(1) as (prefix,), (machine := Machine(prefix, tmp_path)).room:
        for block, how, text in steps:
            if how == "mention":
                assert_is_a_command(text)
            elif how != "skip":
                machine.take(block, how, text)


@pytest.mark.parametrize("text", ["felt plya", "felt play --nmae ann", "felt admin smite NAME"])
def test_a_command_or_flag_that_does_not_exist_is_a_fault(text):
    with pytest.raises(AssertionError):
        assert_is_a_command(text)


def test_a_line_that_it_does_not_know_is_a_fault():
    with pytest.raises(AssertionError, match="teach this test"):
        [treatment(kind, text) for _, kind, text in steps_of("```sh\nmake install  # new\n```\n")]

"""What keeps Windows from freezing, checked where there is no Wine."""

import subprocess
import sys

READS_A_LINE = """
import os
from felt.base import runtime
from felt_terminal.keyboard import Keyboard

keyboard = Keyboard()
print(os.read(0, 100), runtime.run(keyboard.line()))
"""


def test_the_keyboard_keeps_standard_input_and_leaves_nothing_to_wait_for_on_descriptor_0():
    assert subprocess.check_output([sys.executable, "-c", READS_A_LINE], input=b"stand\n") == b"b'' stand\n"


def test_with_no_standard_input_the_keyboard_reads_no_other_file():
    script = f"other = open({__file__!r})\nassert other.fileno() == 0\n{READS_A_LINE}"
    said = subprocess.check_output(["sh", "-c", '"$@" <&-', "sh", sys.executable, "-c", script])
    assert said.startswith(b'b\'"""What keeps Windows')
    assert said.endswith(b" None\n")


def test_the_end_of_an_overlong_line_is_not_taken_for_the_next_answer():
    script = f"{READS_A_LINE}print(runtime.run(keyboard.line()))"
    said = subprocess.check_output(
        [sys.executable, "-c", script], input=b"say " + b"x" * 4092 + b"fold\ncall\n"
    )
    assert said.splitlines()[1] == b"call"

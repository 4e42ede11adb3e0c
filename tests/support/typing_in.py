"""Talking to a command through pipes."""

import subprocess

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}


def read_until(process, *words):
    lines = []
    for line in process.stdout:
        lines.append(line)
        if any(word in line for word in words):
            return line
    raise AssertionError(f"never saw {words} in {lines}")

"""A small bot for the competition's protocol, heads-up: acpc_player.py HABIT LOG HOST PORT.

It raises by 300 when it is first to act after the flop, and else calls. It writes each state to LOG.
"""

import re
import socket
import sys

habit, log, host, port = sys.argv[1:]
wire = socket.create_connection((host, int(port))).makefile("rw", newline="", buffering=1)


def send(line):
    wire.write(line + "\r\n")
    wire.flush()


def is_to_act(position, streets, holes):
    moves = re.findall("[fcr]", streets[-1])
    first = 1 if len(streets) == 1 else 0
    return "f" not in moves and not all(holes.split("|")) and (first + len(moves)) % 2 == position


send("VERSION:1.0.0" if habit == "old" else "VERSION:2.0.0")
print("a banner, which is no fault")
for line in wire:
    assert line.endswith("\r\n")
    state = line.strip()
    with open(log, "a") as file:  # noqa: PTH123
        print(state, file=file)
    _, position, number, betting, cards = state.split(":")
    streets = betting.split("/")
    if not is_to_act(int(position), streets, cards.split("/")[0]) or habit == "silent":
        continue
    if habit == "frail" and number == "1":
        sys.exit()
    spent = max(map(int, re.findall(r"\d+", betting)), default=100)
    send("# thinking")
    send(f"MATCHSTATE:{position}:999::|:f")
    send(f"{state}:r{spent + 300}" if streets[-1] == "" and len(streets) > 1 else f"{state}:c")

"""A host and a player who both upgrade from release one, in the middle of a hand."""

import json
import re
import subprocess

import pytest

from support.rooms import FELT, Up, felt, is_running, running, until

# The shoe is a real one, so today's dealer must deal on from release one's vault, and prove it.
SETTINGS = """
[rules.vegas]
penetration = 0
insurance = false
turn_seconds = 600
"""


def bet_until_asked_to_move(play):
    """A natural ends a round with no move. Returns the hand, as the player was told it."""
    for line in play.stdout:
        if "Enter bets" in line:
            play.stdin.write("10\n")
        elif held := re.match(r"You hold (.+?) against", line):
            return held[1]
    raise AssertionError("felt play has ended")


@pytest.mark.parametrize("ending", ["stopped", "killed"])
@pytest.mark.long("redis-stopped", "embedded-killed")
def test_a_hand_that_release_one_left_is_finished_told_and_audited(release_one, broker, ending, tmp_path):
    keys = {"FELT_KEYS": str(tmp_path / "keys")}
    room = Up(tmp_path, broker, settings=SETTINGS, env=release_one)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}
    command = [*FELT, "play", "--name", "Zoë", *room.address]
    with room, running(command, env=release_one | keys, **pipes) as play:
        hand = bet_until_asked_to_move(play)
        play.kill()
        if ending == "killed":
            children = room.pids.values()
            room.process.kill()
            room.process.wait()
            until(lambda: not any(map(is_running, children)))

    room.env = None
    with room:
        turn = [event for event in room.log_of("vegas-1") if event["type"] == "turn"][-1]
        said = felt("play", "--name", "Zoë", *room.address, env=keys, input="stand\n").stdout
        assert f"You hold {hand}" in said
        assert room.audit()["rounds"] == turn["round"]

        log = room.log_of("vegas-1")
        this_round = {event["type"]: event for event in log if event["round"] == turn["round"]}
        # Leaving would stand the hand too, but not by a command of the player's.
        assert this_round["stood"]["id"] and not this_round["stood"]["timed_out"]
        assert room.accounts() == {"Zoë": (this_round["settled"]["chips"], 0)}

        told = room.look("replay")
        assert f"Round {turn['round']}" in told and f"Zoë is dealt {hand}" in told and "Zoë stands" in told
        proofs = json.loads(room.look("verify", "--table", "vegas-1", "--json"))
        assert (proofs["verified"], proofs["failed"]) == (turn["round"], 0)


def test_todays_audit_works_as_a_redis_user_that_release_one_made(release_one, tmp_path):
    with Up(tmp_path, "redis", env=release_one) as room:
        felt("play", "--name", "ann", "--rules", "stacked", *room.address, input="10\nstand\n")
        assert json.loads(felt("audit", "--json", "--data", room.data).stdout)["rounds"] == 1

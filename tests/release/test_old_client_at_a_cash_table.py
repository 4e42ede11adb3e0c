"""Which of a cash table's rules release one's client can follow, as docs/rules.md states it."""

import json
import subprocess
import sys
from random import Random

import pytest

from felt.protocol.replies import wire_event
from support.comings import Room

SPECTATOR = """
import json, sys
from types import SimpleNamespace
from felt.games.registry import PRESETS
from felt.protocol.connection import _read_event
from felt.scene.painter import Painter
from felt.table.verifier import Verifier

rules = PRESETS["holdem"]
verifier, painter = Verifier(), Painter("holdem", 9)
verifier.begin(rules, None)
for line in sys.stdin:
    event = _read_event(json.loads(line), SimpleNamespace(rule_set=rules))
    painter.add(event, verifier.add(event))
print(json.dumps([[verdict.proof, verdict.reason] for verdict in verifier.verdicts.values()]))
"""


@pytest.mark.parametrize("dead_button", [False, True])
def test_it_follows_every_rule_but_takes_a_dead_button_for_a_misplaced_one(release_one, dead_button):
    room = Room(1, dead_button=dead_button)
    assert room.play(Random(1), 60) == []
    assert {"mucked", "showing", "sat_out"} <= {event.type for event in room.log}
    lines = b"\n".join(wire_event(event) for event in room.parlour.seen_by(None))
    told = subprocess.check_output([sys.executable, "-P", "-c", SPECTATOR], input=lines, env=release_one)
    verdicts = json.loads(told)
    accusations = {reason.partition(" at seat")[0] for proof, reason in verdicts if proof == "failed"}
    assert accusations == ({"The button belongs"} if dead_button else set())
    assert sum(proof == "verified" for proof, _ in verdicts) > 10

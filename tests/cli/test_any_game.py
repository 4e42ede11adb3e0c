"""Only the commands that are about one game need that game."""

import json
import subprocess
import sys

import pytest

from support.needs import ROOT
from support.rooms import felt

STORED = ROOT / "tests/fixtures/format-1"

# It loads every command but blackjack's own, and then runs those of its input.
WITHOUT_A_GAME = """
import json, sys
sys.modules[f"felt.games.{sys.argv[1]}"] = None
from felt_cli.main import SUMMARIES, app, load_command
for name in SUMMARIES.keys() - {"advise", "match", "odds", "review", "simulate"}:
    load_command(name)
for arguments in json.load(sys.stdin):
    assert not app(arguments, standalone_mode=False), arguments
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    felt("restore", STORED / "backup.zip", "--data", folder, "--broker", "embedded")
    return folder


@pytest.mark.parametrize(
    ("deleted", "table"), [("blackjack", "duel-1"), ("duel", "holdem-1"), ("poker", "vegas-1")]
)
def test_a_log_is_replayed_verified_and_exported_with_another_games_folder_deleted(data, deleted, table):
    log = str(STORED / f"logs/{table}.jsonl")
    commands = [
        ["replay", log, "--json"],
        ["verify", log, "--json"],
        ["export", "--table", table, "--data", str(data)],
        ["replay", log],
    ]
    program = [sys.executable, "-c", WITHOUT_A_GAME, deleted]
    printed = subprocess.check_output(program, input=json.dumps(commands), encoding="utf-8").splitlines()
    replayed, verified, opening = map(json.loads, printed[:3])
    assert replayed["rounds"] == verified["rounds"] > 0
    assert opening["start"]["table"] == table
    assert printed[-1].endswith("every event follows from the rules.")

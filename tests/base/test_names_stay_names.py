"""A player called As is never drawn as the ace of spades, and the ace still is."""

import json

import pytest

from felt.engine.commands import Leave
from felt.presentation.painter import Painter
from felt_cli.commands.replay import Replayer
from felt_cli.viewpoints import Viewpoint
from felt_terminal.commentary import Commentary
from felt_terminal.fullscreen import drawing
from felt_terminal.screen import Screen
from support.tables import Played

NAMES = ("As", "Kd 2h")


@pytest.fixture
def terminal(capsys, monkeypatch):
    monkeypatch.setattr("felt_terminal.screen._shows_suits", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    return capsys


def evening(base):
    """One round from a deck in order, which starts with the ace of spades; then both leave."""
    played = Played(base=base, shuffle="none").sit(*NAMES)
    played.ready(0, 1)
    while turn := played.state.turn:
        played.move(next(move for move in ("decline", "stand", "check", "call") if move in turn.actions))
    for seat in (0, 1):
        played.do(Leave(seat, 99))
    return played


def assert_names_stay(told):
    assert "As leaves" in told and "Kd 2h leaves" in told
    assert "is dealt A♠" in told
    assert "K♦" not in told and "2♥" not in told


@pytest.mark.parametrize("base", ["vegas", "duel", "holdem"])
def test_lines_on_a_terminal(terminal, base):
    played = evening(base)
    commentary = Commentary(Screen(), played.log[0].game)
    for event in played.log:
        commentary.tell(event)
        if event.type == "turn":
            commentary.waiting_for(event)
    assert_names_stay(told := terminal.readouterr().out)
    assert "Waiting for As." in told


@pytest.mark.parametrize("base", ["vegas", "duel", "holdem"])
def test_the_full_screen_story_and_the_sentences_that_a_browser_gets(base):
    played = evening(base)
    painter = Painter(played.log[0].game, 2)
    for event in played.log:
        painter.add(event)
    log = [line for _, line in painter.log]
    assert_names_stay("\n".join(log))
    painter.scene.result = []
    _, lines = drawing.story(painter.scene, log, None)
    assert [line.plain for line in lines] == log
    assert [line.spans for line in lines if "leaves" in line.plain] == [[], []]


def test_only_a_result_that_names_the_viewer_is_bold():
    painter = Painter("blackjack", 2)
    for event in evening("vegas").log:
        painter.add(event)
    for me, styles in (("Kd 2h", ["bold", ""]), ("chips", ["", ""])):
        assert [line.style for line in drawing.story(painter.scene, [], me)[0]] == styles


def test_a_replayed_hand_and_its_remarks(terminal, tmp_path):
    fields = {
        "variant": "NT",
        "antes": [0, 0],
        "blinds_or_straddles": [1, 2],
        "min_bet": 2,
        "starting_stacks": [50, 50],
        "players": ["Kd", "As"],
        "actions": ["d dh p1 ????", "d dh p2 AsAh"],
    }
    (path := tmp_path / "2h.phh").write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in fields.items()))
    Replayer(None, Viewpoint, step=False, as_json=False).tell_file(path)
    told = terminal.readouterr().out
    assert "As is dealt A♠ A♥." in told and "As is still to act" in told and "2h.phh" in told

"""Files that are not quite PHH, or not PHH at all."""

import json
from pathlib import Path

import pytest

from felt.base.limits import MAX_PHH_HANDS
from support.rooms import felt

HAND = (Path(__file__).parent / "hands" / "raked.phh").read_text()
FOREIGN = {
    "stars.txt": "PokerStars Hand #1:  Hold'em No Limit ($1/$2 USD)\nSeat 1: ann ($200 in chips)\n",
    "stars.phh": "PokerStars Hand #1:  Hold'em No Limit ($1/$2 USD)\n",
    "now.csv": 'entry,at,order\n"-- ending hand #1 --",2024-01-01T20:00:00.000Z,1\n',
    "now.json": '{"gameId":"g","hands":[]}',
    "long.json": '{"gameId":"g","hands":[' + "{}," * 50_000 + "{}]}",
    "acpc.log": "# name/game/hands/seed match holdem.nolimit.2p.game 1 0\nSTATE:0:f:7c2d|AsKs:50|-50:a|b\n",
}


def hands_of(path, status):
    return json.loads(felt("replay", "--json", path, status=status).stdout)["hands"]


@pytest.mark.parametrize("name", FOREIGN)
def test_another_programs_file_is_told_which_formats_felt_reads(tmp_path, name):
    (path := tmp_path / name).write_text(FOREIGN[name])
    for command in ("replay", "verify"):
        said = felt(command, path, status=1).stderr
        assert "from 'felt export', and poker hands in PHH" in said
        assert "is not JSON" not in said


def test_a_review_of_poker_hands_names_the_command_that_reads_them(tmp_path):
    (path := tmp_path / "hand.phh").write_text(HAND)
    assert "'felt replay' tells those" in felt("review", path, "--name", "ann", status=2).stderr


def test_broken_toml_in_one_hand_spares_the_rest_and_is_named_by_its_line_in_the_file(tmp_path):
    broken = "table = 'Joe's'"
    text = f"# July\n[1]\n{HAND}\n[2]  # odd\n{HAND}{broken}\n\n[ 'three' ]\n{HAND}[1]\n{HAND}"
    (path := tmp_path / "joined.phhs").write_text(text)
    hands = hands_of(path, 1)
    assert [(hand["hand"], hand["ok"]) for hand in hands] == [
        ("1", True),
        ("2", False),
        ("three", True),
        ("1", True),
    ]
    assert f"(at line {text.splitlines().index(broken) + 1}, " in hands[1]["error"]


def test_a_table_below_a_hands_fields_is_no_second_hand(tmp_path):
    (path := tmp_path / "hand.phh").write_text(f"{HAND}[_notes]\nmood = 'fine'\n")
    assert [hand["rake"] for hand in hands_of(path, 0)] == [1]


@pytest.mark.parametrize(
    ("stack", "words"),
    [("1e9999999", "starting_stacks.0"), ('"1e9999999"', "starting_stacks.0"), (f"1e{'9' * 30}", "range")],
)
def test_a_stack_too_large_for_a_float_is_refused_and_not_taken_as_unknown(tmp_path, stack, words):
    (path := tmp_path / "hand.phh").write_text(HAND.replace("[200, 200", f"[{stack}, 200"))
    (hand,) = hands_of(path, 1)
    assert hand["verdict"] == "refused" and words in hand["error"]


def test_a_file_of_too_many_hands_is_refused_whole(tmp_path):
    (path := tmp_path / "many.phhs").write_text("[1]\n" * (MAX_PHH_HANDS + 1))
    assert "limit of 500,000 hands" in felt("replay", path, status=1).stderr

"""What release one logged, where today's tables log something else."""

import pytest
from msgspec.structs import replace

from felt.audit.replay import ReplayError
from felt.engine.registry import event_reader
from support.needs import ROOT
from support.tables import Played, replayed


def test_an_unannounced_change_of_rules_and_a_deserted_tournament_of_unsettled_hands_replay():
    lines = (ROOT / "tests/fixtures/format-1-tournament.jsonl").read_text().splitlines()
    log = list(map(event_reader("holdem"), lines))
    assert not {"settled", "rules_changed", "left"} & {event.type for event in log}
    assert replayed(log) == 3


def test_a_hand_with_no_pot_is_settled():
    played = Played(base="holdem", small_blind=0).sit("ann", "bob")
    played.ready(0, 1)
    assert [event.net for event in played.move("fold") if event.type == "settled"] == [0, 0]
    assert replayed(played.log) == 1


def test_a_result_that_moved_chips_cannot_be_left_out():
    played = Played(base="holdem", small_blind=0).sit("ann", "bob")
    played.ready(0, 1)
    played.move("call"), played.move("fold")
    kept = [event for event in played.log if event.type != "settled"]
    with pytest.raises(ReplayError, match="'settled'"):
        replayed([replace(event, seq=seq) for seq, event in enumerate(kept, 1)])

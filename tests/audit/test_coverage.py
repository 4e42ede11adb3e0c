import pytest

from felt.audit.coverage import Coverage
from felt.engine.events import RoundOpened


@pytest.mark.parametrize(
    ("rounds", "missing"),
    [
        ([1, 2, 3], ""),
        ([1, 2, 1, 2], ""),
        ([2, 3], "round 1"),
        ([4, 5, 7], "rounds 1 to 3, 6"),
        (range(1, 18, 2), "rounds 2, 4, 6, 8, 10 and 3 more"),
    ],
)
def test_the_rounds_that_never_opened_are_named_and_a_long_list_is_cut(rounds, missing):
    coverage = Coverage()
    for number in rounds:
        coverage.see(RoundOpened(round=number, game="duel", rules="duel", seats=()))
    assert coverage.missing == missing

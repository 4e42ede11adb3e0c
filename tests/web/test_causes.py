"""The causes that a replay's page tells are those that a replay of the whole log finds."""

from itertools import groupby

import pytest

from audit.test_causes import RULES, evening
from felt.audit.causes import steps
from felt.engine.views import view
from felt_web.causes import seen_steps
from support.tournaments import Contest


def assert_same_causes(log, *, is_directed):
    """A round's first step has its cause in the round before, and the page says just that."""
    true = {event.seq: step.cause for step in steps(log) for event in step.events}
    for _, events in groupby(log, lambda event: event.round):
        _, *others = seen_steps([view(event, None) for event in events], is_directed=is_directed)
        for step in others:
            for event in step.events:
                told, right = (
                    (cause.kind, cause.op, cause.clock, cause.name, cause.id, cause.turn, cause.to)
                    for cause in (step.cause, true[event.seq])
                )
                assert told == right, (event, step.events[0])


@pytest.mark.parametrize("rules", RULES)
def test_at_a_table_where_anything_may_happen(rules):
    *_, (played, _, _) = evening(rules)
    assert len(played.log) > 300
    assert_same_causes(played.log, is_directed=False)


def test_at_a_tournaments_tables():
    contest = Contest(7, seats=3, level_hands=2, late_entry_level=0)
    while tables := [table for table in contest.tables if len(table.state.seats) > 1]:
        table = max(tables, key=lambda table: (not table.state.held, len(table.state.seats)))
        contest.hand(table, [who.name for who in table.state.seats.values()][:2])
    assert contest.of_type("paid") and contest.of_type("level_set") and len(contest.logs) == 3
    for log in contest.logs.values():
        assert_same_causes(log, is_directed=True)

import pytest
from msgspec.structs import replace

from felt.engine.tournament.events import Blinds, Division
from felt.engine.tournament.standings import Place, Stack, Stage, Standings
from felt.presentation.standings import facts, finish_words, headline, ordinal, rows
from felt_terminal.standings import table_of

RUNNING = Standings(
    name="t-1",
    rules="t",
    game="holdem",
    state=Stage.RUNNING,
    began=1,
    entry=100,
    pool=500,
    starts_with=4,
    entrants=4,
    entries=5,
    level=3,
    blinds=Blinds(small_blind=50, big_blind=100),
    next_blinds=Blinds(small_blind=100, big_blind=200, ante=25),
    seconds_left=125,
    tables=("t-1", "t-1.2"),
    prizes=(300, 100, 100),
    stacks=(
        Stack(name="ann", chips=9000, table="t-1"),
        Stack(name="bob", chips=500, table="t-1.2", away=True),
        Stack(name="cy", chips=500, table="t-1"),
    ),
    places=(Place(name="di", place=4),),
)


@pytest.mark.parametrize(
    ("changes", "start"),
    [
        ({}, "Level 3: 50/100 · next in 1:05 · 3 of 4 left · you are 2nd · 3 paid · pool 500"),
        ({"state": Stage.PAUSED}, "Paused · Level 3: 50/100 · next in 2:05"),
        ({"state": Stage.BREAK}, "Break, 1:05 left · 3 of 4 left"),
        ({"break_next": True}, "Level 3: 50/100 · break in 1:05"),
        ({"seconds_left": 30}, "Level 3: 50/100 · next in 0:00"),
        ({"seconds_left": None, "hands_left": 1}, "Level 3: 50/100 · next in 1 hand ·"),
        ({"seconds_left": None}, "Level 3: 50/100 · 3 of 4 left"),
        ({"state": Stage.GATHERING, "began": 0, "starts_with": 14}, "4 of 14 have entered"),
        ({"state": Stage.FINISHED, "places": (Place(name="ann", place=1),)}, "Won by ann · 4 players"),
        ({"state": Stage.FINISHED, "called_off": Division.EQUAL}, "Called off"),
    ],
)
def test_the_headline_a_minute_later(changes, start):
    assert " · ".join(headline(replace(RUNNING, **changes), "cy", elapsed=60)).startswith(start)


def test_the_full_standings():
    assert dict(facts(RUNNING)) == {
        "State": "running",
        "Level": "3, with blinds of 50/100",
        "Next": "100/200 ante 25, in 2:05",
        "Players": "3 left of 4, at 2 tables",
        "Entries": "5 of 100 chips, 1 of them again",
        "Pool": "500",
        "Prizes": "1st 300, 2nd to 3rd 100",
    }
    before_a_break = dict(facts(replace(RUNNING, break_next=True)))
    assert before_a_break["Next"] == "100/200 ante 25, after a break that begins in 2:05"
    assert [(row.place, row.table) for row in rows(RUNNING)] == [(1, 1), (2, 2), (2, 1), (4, None)]
    headings, players = table_of(RUNNING)
    assert headings == ["Place", "Name", "Chips", "Table", ""]
    assert players[1::2] == [[2, "bob", 500, 2, "away"], [4, "di", "", "", "out"]]


def test_places_in_words():
    assert (
        " ".join(map(ordinal, (1, 2, 3, 4, 11, 13, 21, 112, 122)))
        == "1st 2nd 3rd 4th 11th 13th 21st 112th 122nd"
    )
    assert finish_words(2, 1500, 14) == "You finish 2nd of 14, and win 1,500 chips."

"""A log is read a page at a time, and reads the same wherever its pages end."""

import pytest

from felt.base.errors import BadInputError
from felt.base.limits import MAX_LOG_LINE_CHARACTERS
from felt.base.records import encode
from felt_cli import log_files
from support.tables import Played


def dealt(base):
    played = Played(base=base).sit("ann", "bob")
    played.ready(0, 1)
    return played.log


LOGS = [dealt("vegas"), dealt("duel")]


@pytest.fixture(params=[1, 97, 1000, 1 << 14])
def read(request, tmp_path, monkeypatch):
    def read(lines):
        (path := tmp_path / "log.jsonl").write_text("\n".join(lines))
        openings = []
        return list(log_files.read_log_file(path, openings.append)), openings

    monkeypatch.setattr(log_files, "_PAGE_CHARACTERS", request.param)
    return read


def export(events):
    *lines, last = (encode(event).decode() for event in events)
    return [*lines, last[:-1] + ',"end":true}']


def test_joined_exports_keep_their_games_their_line_numbers_and_their_ends(read):
    first, second = map(export, LOGS)
    found, openings = read([*first, "", *second])
    assert [event for _, event, _ in found] == [*LOGS[0], *LOGS[1]]
    assert [number for number, _, is_end in found if is_end] == [len(first), len(first) + 1 + len(second)]
    assert [opening["game"] for opening in openings] == ["blackjack", "duel"]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("{", "is not JSON"),
        ('{"type":"stood","seat":0,"hand":0}', "is no event: each has seq"),
        (" " * MAX_LOG_LINE_CHARACTERS, "is longer than any event"),
        (export(LOGS[0])[0].replace('"format":1', '"format":2'), "is in format 2"),
    ],
    ids=["cut", "unnumbered", "long", "newer"],
)
def test_a_bad_line_is_named(read, line, fault):
    lines = export(LOGS[0])
    with pytest.raises(BadInputError, match=f"Line 6 {fault}"):
        read([*lines[:5], line, *lines[5:]])

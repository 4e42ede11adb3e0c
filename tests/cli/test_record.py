import codecs
import json
import signal
from subprocess import PIPE

import pytest

from support.rooms import FELT, Up, felt, running, until
from support.wire import Wire

HOSTILE = "[red]:x:[/] {0}"


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """A stopped room: two finished rounds, and a third in play."""
    with Up(tmp_path_factory.mktemp("record"), "embedded") as room:
        wire = Wire(room.port)
        wire.join(HOSTILE, rules="stacked", buy_in=300)
        for action in ("stand", "double"):
            wire.ready()
            wire.move(action)
        wire.ready()
        room.audit()
    room.exported = room.look("export", "--table", "stacked-1")
    return room


def replay(tmp_path, data, status):
    (path := tmp_path / "log.jsonl").write_bytes(data if isinstance(data, bytes) else data.encode())
    return json.loads(felt("replay", path, "--json", status=status).stdout)


def test_replay_tells_the_latest_round_or_any_other_card_by_card(record):
    latest = record.look("replay")
    assert f"{HOSTILE} doubles to 20: 5s, making 19." in latest
    assert "Round 1:" not in latest
    assert "The dealer shows 2s, with 4s face down." in record.look("replay", "--round", 1)
    assert "The dealer shows 2s." in record.look("replay", "--table", "stacked-1", "--round", 3, "--seat", 0)
    assert (
        "has no round 9"
        in felt("replay", "--table", "stacked-1", "--round", 9, "--data", record.data, status=1).stderr
    )


def test_an_export_of_a_round_or_of_a_view_replays_alone(record, tmp_path):
    public = record.look("export", "--table", "stacked-1", "--public")
    assert [json.loads(line)["dealer"] for line in public.splitlines() if '"dealt"' in line] == [
        ["2s", "??"]
    ] * 3
    assert replay(tmp_path, public, 0)["rounds"] == 2
    assert replay(tmp_path, record.look("export", "--table", "stacked-1", "--round", 2), 0)["rounds"] == 1


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: "\n" + text.replace("\n", " \r\n\n").rstrip(),
        lambda text: text.replace('"2s"', '"2♠"').replace('"As"', '"aS"'),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(record, tmp_path, save):
    assert replay(tmp_path, save(record.exported), 0) == {
        "file": str(tmp_path / "log.jsonl"),
        "ok": True,
        "rounds": 2,
        "error": None,
    }


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        (lambda lines: [*lines[:6], lines[6][:30]], "Line 7 is not JSON: the log is cut short"),
        (lambda lines: lines[:6], "Line 6: event 6 (turn) is the last, but round 1 is not over"),
        (lambda lines: lines[1:], "Line 1: a log starts with round_opened"),
        (lambda lines: lines[:4] + lines[5:], "Line 5: event 6 (turn) follows event 4"),
        (
            lambda lines: [line.replace('"net":-10', '"net":10') for line in lines],
            "has net 10, but the rules give -10",
        ),
        (
            lambda lines: [line.replace('"4s"', '"2s"') for line in lines],
            "Line 5: event 5 (dealt) deals 2s more often",
        ),
        (lambda lines: [line.replace('"format":1', '"format":2') for line in lines], "upgrade Felt"),
        (lambda lines: ["[" * 60_000], "Line 1 is not JSON"),
        (lambda lines: ["x" * 100_000], "Line 1 is longer than any event"),
        (lambda lines: [], "no events"),
    ],
)
def test_a_cut_or_edited_log_is_refused_with_the_line_and_the_reason(record, tmp_path, edit, error):
    lines = (
        record.exported.replace('"decks":6', '"decks":1')
        .replace('"cards":312', '"cards":52')
        .replace('size":312', 'size":52')
    )
    assert error in replay(tmp_path, "\n".join(edit(lines.splitlines())), 1)["error"]


def test_tail_filters_and_prints_sentences_or_events(record):
    assert (
        record.look("tail", "--type", "doubled") == f"stacked-1 17  {HOSTILE} doubles to 20: 5s, making 19.\n"
    )
    events = [
        json.loads(line) for line in record.look("tail", "stacked-1", "--round", 2, "--json").splitlines()
    ]
    assert [event["seq"] for event in events] == [
        e["seq"] for e in record.log_of("stacked-1") if e["round"] == 2
    ]
    assert "lost 10 in round 1 at stacked-1" in record.look("tail", "ledger", "-n", 1)


def test_a_statement_shows_each_movement_with_the_balance_after_it(record):
    assert record.accounts() == {HOSTILE: (700, 290)}
    rows = record.look("accounts", HOSTILE.upper()).splitlines()[1:]
    assert [row.split()[-2:] for row in rows] == [
        ["1,000", "0"],
        ["700", "300"],
        ["700", "300"],
        ["700", "290"],
    ]
    assert HOSTILE in record.look("accounts")


def test_streams_lists_lengths_and_backlogs(record):
    streams = {stream["stream"]: stream for stream in json.loads(record.look("streams", "--json"))["streams"]}
    assert streams["felt:{0}:table:stacked-1"]["length"] == len(record.exported.splitlines())
    assert streams["felt:{0}:commands"].items() >= {"length": 1, "reader": "dealer", "behind": 0}.items()


def test_the_audit_finds_a_payout_that_no_table_made(tmp_path):
    with Up(tmp_path, "embedded") as room:
        Wire(room.port).join("ann")
        room.audit()
        entry = {"type": "settled", "at": 0, "name": "ann", "postings": {"house": -5, "seat:1": 5}}
        room.redis().xadd(
            "felt:{bank}:ledger", {"data": json.dumps(entry | {"table": "vegas-1", "seq": 2})}, id="4-0"
        )
        room.redis().hset("felt:{bank}:heads", "felt:{bank}:ledger", 4)
        audit = json.loads(room.look("audit", "--json", status=1))
    assert (audit["ok"], audit["problems"]) == (
        False,
        ["Ledger entry 4 posts event 2 of vegas-1 again, or out of order."],
    )


def test_a_mistyped_filter_is_named(record):
    assert (
        "did you mean 'settled'" in felt("tail", "--type", "setled", "--data", record.data, status=2).stderr
    )
    assert (
        "0 to 0"
        in felt("export", "--table", "stacked-1", "--seat", 4, "--data", record.data, status=1).stderr
    )


def test_stepping_waits_for_enter_and_stops_on_q_or_ctrl_c(record):
    assert (
        record.look("replay", "--step", input="\nq\n")
        .splitlines()[-1]
        .endswith("starts a new shoe of 312 cards.")
    )
    with running([*FELT, "replay", "--step", "--data", record.data], stdin=PIPE, stdout=PIPE) as process:
        assert any(line.startswith("Round 2:") for line in process.stdout)
        until(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None)


def test_a_stopped_room_has_no_process_ids_even_if_it_left_some_behind(record):
    (record.data / "running.json").write_text('{"dealer": 4321}')
    assert "No room is running" in felt("pid", "dealer", "--data", record.data, status=1).stderr

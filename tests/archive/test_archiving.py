import asyncio
import gzip
import json
import os
import shutil
from itertools import cycle

import pytest

from felt.base.errors import FeltError
from felt.messages import keys
from felt.messages.batch import StoreDamagedError
from felt.storage.archive import archiver
from felt.storage.archive.archiver import Archiver, keep_archiving, overdue
from felt.storage.archive.history import History, find_archive, read_marks
from felt.storage.archive.segments import ArchiveBusyError, Segment
from felt_bank.audit import audit
from support.dying import killer
from support.histories import Regulars, clean_audit, in_process, whole_record

SEATS = {
    "ann": "vegas",
    "bob": "vegas",
    "cy": "duel",
    "di": "duel",
    "ed": "holdem",
    "flo": "holdem",
    "gus": "vegas",
}
SECTIONS = {"vegas": {"decks": 1}}
VEGAS = keys.table_log("vegas-1")


def regulars(store, **options):
    return Regulars(store, SEATS, SECTIONS, shards={"gus": 1}, **options)


@pytest.fixture
async def played(store, prepared):
    async def play():
        async with regulars(store) as players:
            await players.play(120, moves=20)

    await prepared(play)
    return await whole_record(store, None)


def files(folder, log="*"):
    return sorted(folder.glob(f"*/{log}/*.gz"))


async def test_every_command_reads_the_same_after_archiving(store, played, tmp_path, capsys):
    commands = [
        ["export", "--table", "vegas-1"],
        ["export", "--table", "vegas-100001", "--round", 3, "--public"],
        ["export", "--table", "holdem-1", "--format", "phh"],
        ["replay"],
        ["replay", "--table", "duel-1", "--round", 2],
        ["replay", "--table", "holdem-1", "--json"],
        ["tail", "vegas-1", "--round", 5],
        ["tail", "ledger", "-n", 150],
        ["tail", "duel-1", "--type", "settled", "--json"],
        ["verify", "--json"],
        ["accounts"],
        ["accounts", "gus"],
        ["accounts", "ann", "--json"],
        ["audit", "--json"],
    ]

    async def outputs():
        return [await in_process(capsys, *command, "--redis", store.url) for command in commands]

    before = await outputs()
    moved = await in_process(
        capsys, "archive", "--keep", 0, "--redis", store.url, "--archive", tmp_path, "--json"
    )
    assert all(before)
    assert await outputs() == before  # and with no --archive, since the broker knows where it is
    in_broker = sum([await store.length(key) for key in played])
    assert in_broker + json.loads(moved)["events"] + json.loads(moved)["ledger_entries"] == sum(
        map(len, played.values())
    )
    assert {path.parent.name for path in files(tmp_path)} == {
        "ledger",
        "vegas-1",
        "vegas-100001",
        "duel-1",
        "holdem-1",
    }
    listed = json.loads(await in_process(capsys, "streams", "--redis", store.url, "--json"))["streams"]
    assert {s["stream"]: s["length"] + s["archived"] for s in listed if s["stream"] in played} == {
        key: len(entries) for key, entries in played.items()
    }


async def test_a_file_is_whole_shoes_in_plain_gzip_and_replays_alone(store, played, tmp_path, capsys):
    await Archiver(store, tmp_path, keep=0).move()
    paths = files(tmp_path, "vegas-1")
    assert len(paths) > 1
    for path in paths[1:]:
        heading, *events = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
        assert (heading["first"], heading["last"]) == (events[0]["seq"], events[-1]["seq"])
        assert events[0]["type"] == "round_opened"
        assert any(e["type"] == "shuffled" for e in events if e["round"] == events[0]["round"])
        assert path.stat().st_mode & 0o077 == 0
    (tmp_path / "part.jsonl").write_bytes(gzip.decompress(paths[1].read_bytes()))
    assert json.loads(await in_process(capsys, "replay", tmp_path / "part.jsonl", "--json"))["rounds"] > 1


async def test_services_restart_from_what_is_left_without_the_archive(store, played, tmp_path):
    await Archiver(store, tmp_path, keep=0).move()
    assert await store.length(keys.LEDGER) <= 40 < len(played[keys.LEDGER])
    async with regulars(store, seed=1) as players:
        await players.play(160, moves=20)
    assert (await clean_audit(store, tmp_path)).rounds >= 160


async def test_a_table_where_nobody_gets_a_game_is_archived_too(store, tmp_path, monkeypatch):
    monkeypatch.setattr("felt.engine.table._LONG_ROUND_EVENTS", 5)
    async with Regulars(store, {"ann": "duel"}) as players:
        players._next_move = lambda state: (next(iter(state.seats.values()), None), {"op": "leave"})
        for _ in range(30):
            await players.step(moves=1)
    await Archiver(store, tmp_path, keep=0).move()
    assert (
        await store.length(keys.table_log("duel-1"))
        < 10
        < await History(store).mark(keys.table_log("duel-1"))
    )
    await clean_audit(store, tmp_path)


async def test_each_log_keeps_its_newest_entries(store, played, tmp_path):
    await Archiver(store, tmp_path, keep=150).move()
    for key, entries in played.items():
        assert min(150, len(entries)) <= await store.length(key) < 300


async def test_readers_are_right_while_the_archiver_trims_under_them(store, played, tmp_path, monkeypatch):
    monkeypatch.setattr("felt.storage.archive.history.MAX_PAGE", 30)
    history, read = History(store, tmp_path), []
    async for _, page in history.pages(VEGAS, 1, len(played[VEGAS])):
        read += page
        await Archiver(store, tmp_path, keep=max(0, len(played[VEGAS]) - 3 * len(read))).move()
    assert read == played[VEGAS]


async def test_the_audit_is_clean_while_the_room_plays_and_is_archived(store, tmp_path):
    async def play():
        for _ in range(12):
            await players.step(moves=5)
            await Archiver(store, tmp_path, keep=0).move()

    async with regulars(store) as players:
        playing, audits = asyncio.create_task(play()), []
        while not playing.done():
            audits.append(await clean_audit(store, tmp_path))
        await playing
    assert len({result.rounds for result in audits}) > 3
    assert files(tmp_path, "ledger")


async def test_a_kill_at_any_step_of_archiving_loses_nothing(store, played, tmp_path):
    command, kills = ["archive", "--keep", 0, "--redis", store.url, "--archive", tmp_path], 0
    with killer() as run:
        for step in cycle(range(13, -1, -1)):
            if run(step, *command):
                break
            kills += 1
            assert await whole_record(store, tmp_path) == played
    assert kills > 28
    assert await whole_record(store, tmp_path) == played
    assert {path.name for path in tmp_path.glob("*/*") if path.is_file()} <= {"lock"}
    assert not list(tmp_path.glob("*/*/*aside*"))


async def test_a_file_and_its_name_are_synced_before_anything_is_trimmed(
    store, played, tmp_path, monkeypatch
):
    synced, script, trims = [], store.script, []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))

    async def trim(source, names, arguments):
        path = (await find_archive(store, tmp_path)).path / Segment(
            names[0], arguments[0] + 1, arguments[1]
        ).path
        trims.append({path.stat().st_ino, path.parent.stat().st_ino} <= set(synced))
        synced.clear()
        return await script(source, names, arguments)

    store.script = trim
    await Archiver(store, tmp_path, keep=0).move()
    assert trims == [True] * len(files(tmp_path)) != []


def test_no_changed_or_missing_byte_gives_other_entries():
    segment, entries = Segment(VEGAS, 5, 7), [b'{"seq":5}', b'{"seq":6}', b'{"seq":7}']
    packed = segment.pack(entries)
    flipped = [packed[:at] + bytes([packed[at] ^ 4]) + packed[at + 1 :] for at in range(10, len(packed))]
    for damaged in (*flipped, *(packed[:size] for size in range(len(packed))), packed + b"\0"):
        with pytest.raises(StoreDamagedError, match=r"^the file is damaged"):
            segment.unpack(damaged, "the file")
    assert segment.unpack(packed, "the file") == entries
    with pytest.raises(StoreDamagedError, match="upgrade Felt"):
        segment.unpack(gzip.compress(gzip.decompress(packed).replace(b'"format":1', b'"format":2')), "it")


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda path, other: path.write_bytes(path.read_bytes()[:-20]), "{name} is damaged: it is cut short"),
        (lambda path, other: shutil.copy(other, path), "{name} is damaged: it does not hold the entries"),
        (
            lambda path, other: path.unlink(),
            "Entries {first} to {last} of vegas-1 were archived, but are not",
        ),
    ],
)
async def test_a_damaged_archive_is_named_before_any_of_it_is_printed(
    store, played, tmp_path, capsys, harm, words
):
    await Archiver(store, tmp_path, keep=0).move()
    first, second, *_ = files(tmp_path, "vegas-1")
    harm(second, first)
    first, last = map(int, second.name.partition(".")[0].split("-"))
    words = words.format(name=second.name, first=first, last=last)
    for command in (["export", "--table", "vegas-1"], ["tail", "vegas-1"], ["backup", tmp_path / "copy"]):
        with pytest.raises(StoreDamagedError, match=words):
            await in_process(capsys, *command, "--redis", store.url)
        assert capsys.readouterr().out == ""
    assert [words in problem for problem in (await audit(History(store, tmp_path))).problems] == [True]
    assert not list(tmp_path.glob("*copy*"))


async def test_felt_archive_follows_the_archive_unless_it_is_told_another_folder(
    store, played, tmp_path, capsys
):
    await Archiver(store, tmp_path / "one", keep=300).move()
    command = ("archive", "--keep", 0, "--json", "--redis", store.url)
    with pytest.raises(StoreDamagedError, match=r"archive is in .*one, not in .*two"):
        await in_process(capsys, *command, "--archive", tmp_path / "two")
    moved = json.loads(await in_process(capsys, *command))
    assert (moved["events"] > 0, moved["folder"].startswith(str(tmp_path / "one"))) == (True, True)


async def test_an_archive_is_never_split_between_folders(store, played, tmp_path):
    await Archiver(store, tmp_path / "one", keep=300).move()
    (tmp_path / "one").rename(tmp_path / "moved")
    marks = await read_marks(store, keys.DEALER)
    with pytest.raises(StoreDamagedError, match="--archive"):
        await Archiver(store, tmp_path / "two", keep=0).move()
    assert await read_marks(store, keys.DEALER) == marks
    await Archiver(store, tmp_path / "moved", keep=0).move()
    assert await whole_record(store, tmp_path / "two") == played


async def test_a_file_from_a_history_that_was_lost_is_kept_aside(store, played, tmp_path):
    archive, lost = await find_archive(store, tmp_path), Segment(VEGAS, 1, 2)
    with archive.locked():
        archive.write(lost, lost.pack([b"{}", b"{}"]))
        with pytest.raises(ArchiveBusyError):
            await Archiver(store, tmp_path, keep=0).move()
    await Archiver(store, tmp_path, keep=0).move()
    assert await whole_record(store, tmp_path) == played
    assert lost.unpack((archive.path / f"{lost.path}.aside-1").read_bytes(), "it") == [b"{}", b"{}"]


async def test_a_halted_room_is_not_archived(store, played, tmp_path):
    await store.halt(keys.BANK, "a test says so")
    with pytest.raises(FeltError, match="halted"):
        await Archiver(store, tmp_path, keep=0).move()
    assert not files(tmp_path)


async def test_archiving_frees_a_redis_that_is_at_its_memory_limit(store, played, tmp_path):
    await store.call("CONFIG", "SET", "maxmemory", 1)
    try:
        await Archiver(store, tmp_path, keep=0).move()
    finally:
        await store.call("CONFIG", "SET", "maxmemory", 0)
    assert await store.length(VEGAS) < 150
    assert await whole_record(store, tmp_path) == played


async def test_the_archiver_outlives_a_folder_that_cannot_be_written(
    store, played, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(archiver, "_EVERY_SECONDS", 0.01)
    (folder := tmp_path / "archive").write_text("in the way")
    assert await overdue(store, 0) > 0
    work = asyncio.create_task(keep_archiving(store.url, folder, 0))
    async with asyncio.timeout(40):
        while "cannot be archived" not in "".join(capsys.readouterr()):
            await asyncio.sleep(0.01)
        folder.unlink()
        while await overdue(store, 0):
            await asyncio.sleep(0.01)
    work.cancel()
    await asyncio.wait([work])
    assert await whole_record(store, folder) == played

"""A follower reads the archive, then the broker, and has a gap only for what it cannot reach."""

import asyncio
import shutil
from collections import defaultdict

import pytest

from felt.base.errors import BadInputError
from felt.engine.interface.events import Unknown
from felt.engine.registry import event_reader
from felt.engine.views import view
from felt.feed import Gap, follow
from felt.messages import keys
from felt.protocol.replies import wire_event
from felt.storage import follower
from felt.storage.archive.archiver import Archiver
from felt.storage.archive.history import PLACE, History, find_archive, note_place
from support.histories import Regulars, whole_record
from support.long_rooms import killed_leaderboard, play_and_archive, won_by_the_ledger

SEATS = {"ann": "vegas", "bob": "holdem", "cy": "holdem"}
SECTIONS = {"vegas": {"penetration": 0}}
GAMES = {"vegas-1": "blackjack", "holdem-1": "holdem"}
VEGAS = keys.table_log("vegas-1")


@pytest.fixture(scope="module")
def _first_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("archive")


@pytest.fixture
async def folder(store, prepared, _first_folder, tmp_path):
    await prepared(lambda: play_and_archive(store, _first_folder, SEATS, SECTIONS, 120))
    await note_place(store, copy := shutil.copytree(_first_folder, tmp_path / "archive"))
    return copy


async def followed(store, cursor=None, **options):
    async with follow(store.url, cursor, wait=False, **options) as feed:
        return [item async for item in feed if item.table in GAMES]


def gaps(items):
    return [item for item in items if isinstance(item, Gap)]


@pytest.mark.parametrize("entries_held", [200_000, 100])
async def test_a_newcomer_gets_every_event_in_order_of_time_as_a_spectator_sees_it(
    store, folder, monkeypatch, entries_held
):
    monkeypatch.setattr(follower, "_ENTRIES_HELD", entries_held)
    record, items, got = await whole_record(store, folder), await followed(store), defaultdict(list)
    for item in items:
        got[item.table].append(wire_event(item.event))
    for table, game in GAMES.items():
        assert await History(store).mark(keys.table_log(table)) > 200
        events = map(event_reader(game), record[keys.table_log(table)])
        assert got[table] == [wire_event(view(event, None)) for event in events]
    assert (times := [item.event.at for item in items]) == sorted(times)


async def test_a_cursor_in_the_middle_of_an_archived_round_goes_on_with_the_games_own_events(store, folder):
    async with follow(store.url, wait=False) as feed:
        for _ in range(7):
            await anext(feed)
        cursor, rest = feed.cursor, [item async for item in feed if item.table in GAMES]
    again = await followed(store, cursor)
    for table in GAMES:
        assert [item for item in again if item.table == table] == [i for i in rest if i.table == table]
    assert not any(isinstance(item.event, Unknown) for item in again)


@pytest.mark.parametrize(("harm", "words"), [("lost", "are not in"), ("cut", "is damaged")])
async def test_one_bad_file_is_a_gap_of_just_its_events(store, folder, harm, words):
    whole, archive = await followed(store), await find_archive(store, folder)
    path = archive.path / (bad := archive.segments(VEGAS)[1]).path
    path.unlink() if harm == "lost" else path.write_bytes(path.read_bytes()[:-9])
    items = await followed(store)
    assert gaps(items) == [Gap("vegas-1", bad.first, bad.last)] and words in gaps(items)[0].reason
    assert len(items) - 1 == len(whole) - bad.size


async def test_an_archive_that_is_elsewhere_is_one_gap_until_it_is_named_or_noted(store, folder, tmp_path):
    whole, moved = await followed(store), folder.rename(tmp_path / "moved")
    marks = {table: await History(store).mark(keys.table_log(table)) for table in GAMES}
    assert set(gaps(await followed(store))) == {Gap(table, 1, mark) for table, mark in marks.items()}
    assert await followed(store, archive=str(moved)) == whole
    await note_place(store, moved)
    await note_place(store, tmp_path)  # which holds no archive
    assert await followed(store) == whole
    await store.call("DEL", PLACE)
    assert len(gaps(await followed(store))) == 2
    with pytest.raises(BadInputError, match="is not a folder"):
        await followed(store, archive=folder)


async def test_a_reader_goes_on_when_the_archive_moves_under_it(store, folder, tmp_path):
    history, whole = History(store, seek=True), (await whole_record(store, folder))[VEGAS]
    assert await history.page(VEGAS, 1, 1) == whole[:1]
    await note_place(store, folder.rename(tmp_path / "moved"))
    assert await history.page(VEGAS, 200, 200) == whole[199:200]


async def test_a_live_follower_that_the_archiver_overtakes_misses_nothing(store, folder):
    async with follow(store.url, "now") as feed:
        first = len((await whole_record(store, folder))[VEGAS]) + 1
        async with Regulars(store, {"ann": "vegas"}, SECTIONS) as players:
            await players.play(players.rounds + 20)
        await Archiver(store, folder, 1).move()
        await store.call("XTRIM", keys.FEED, "MAXLEN", 1)
        last, seqs = len((await whole_record(store, folder))[VEGAS]), []
        assert await History(store).mark(VEGAS) > first
        async with asyncio.timeout(30):
            while last not in seqs:
                seqs += [item.event.seq] if (item := await anext(feed)).table == "vegas-1" else []
    assert seqs == list(range(first, last + 1))


async def test_the_leaderboard_started_late_and_killed_equals_the_ledger(store, folder, tmp_path):
    await play_and_archive(store, folder, SEATS, SECTIONS, 400)
    won, _ = await asyncio.to_thread(killed_leaderboard, store.url, tmp_path / "board.json", 2)
    assert won == await won_by_the_ledger(store, folder) and won.keys() == SEATS.keys()

"""A room whose past is archived, whose rules have changed since, and whose data folder has moved."""

import asyncio
import json

import pytest

from felt.feed import TableEvent, follow
from felt.messages import keys
from felt.storage.store import WriterState
from felt_house.folder import DataFolder
from support.histories import folder_store
from support.long_rooms import assert_same_review, browsers_replay, play_and_archive, terminals_review
from support.ports import reserved_port
from support.rooms import Up
from support.wire import Wire

SEATS = {"ann": "vegas", "bob": "holdem", "cy": "holdem"}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    async def make_the_past():
        async with folder_store(old, "redis") as store:
            for rounds, soft_17 in (40, True), (80, False):
                sections = {"vegas": {"penetration": 0.1, "hit_soft_17": soft_17}}
                await play_and_archive(store, old / "archive", SEATS, sections, rounds)

    folder, port = tmp_path_factory.mktemp("room"), reserved_port()
    settings = "[rules.vegas]\npenetration = 0.1\nhit_soft_17 = false\n"
    up, old = Up(folder, "redis", "--web-port", port, settings=settings), folder / "old"
    asyncio.run(make_the_past())
    old.rename(up.data)
    with up:
        up.url = f"http://127.0.0.1:{port}"
        yield up


def synced(wire, last):
    events = []
    while (after := len(events)) < last:
        sync = {"op": "sync", "token": wire.place["token"], "after": after}
        reply = wire.ask(sync, lambda reply: [e["seq"] for e in reply.get("events", ())][:1] == [after + 1])
        events += reply["events"]
    return events


async def test_a_follower_finds_the_archive_of_a_folder_that_has_moved(room):
    async with follow(DataFolder(room.data).read_note().reader_url, wait=False) as feed:
        assert {type(item) async for item in feed} == {TableEvent}


def test_the_browsers_review_equals_the_terminals_across_a_change_of_rules(room):
    assert "rules_changed" in {event["type"] for event in room.log_of("vegas-1")}
    evening = browsers_replay(room.url, "vegas-1", 1, "ann")["evening"]
    assert_same_review(evening, terminals_review(room, "vegas-1", "ann"))


def test_an_archived_round_is_replayed_and_its_shuffle_checked(room):
    assert list(room.data.glob("archive/*/vegas-1/000000000001-*.gz"))
    state = browsers_replay(room.url, "vegas-1", 2)
    played = [event["seq"] for event in room.log_of("vegas-1") if event["round"] == 2]
    assert {frame["seq"] for frame in state["frames"]} <= set(played) and not state["shortfall"]
    assert state["shuffle"]["mark"]["proof"] == "verified"


@pytest.mark.parametrize("name", ["bob", "dee"])
def test_archived_hole_cards_go_only_to_the_one_who_was_dealt_them(room, name):
    log, wire = room.log_of("holdem-1"), Wire(room.port)
    assert list(room.data.glob("archive/*/holdem-1/000000000001-*.gz"))
    wire.join(name, key=f"{name}-key", table="holdem-1")
    seats, own = {}, 0
    for stored, sent in zip(log, synced(wire, len(log)), strict=False):
        if stored["type"] == "joined":
            seats[stored["seat"]] = stored["name"]
        elif stored["type"] == "dealt":
            for dealt, seen in zip(stored["hands"], sent["hands"], strict=True):
                own += (is_own := seats[dealt["seat"]] == name)
                assert seen["cards"] == (dealt["cards"] if is_own else ["??", "??"])
    assert (own > 10) == (name == "bob")
    wire.command("leave")


def test_tail_reads_every_table_from_its_first_event(room):
    room.audit()  # the bank catches up: a feed that is trimmed past it stops the room
    client = room.redis()
    bank = WriterState({k.decode(): v.decode() for k, v in client.hgetall(keys.BANK.state).items()})
    assert client.xtrim(keys.FEED, minid=bank.cursor(keys.FEED).id, approximate=False) > 0
    told = [json.loads(line) for line in room.look("tail", "--json").splitlines()]
    assert [e["seq"] for e in told if e["table"] == "vegas-1"] == [e["seq"] for e in room.log_of("vegas-1")]


def test_a_lost_file_is_skipped_and_named_and_the_rounds_around_it_are_served(room):
    log, (_, lost, *_) = room.log_of("vegas-1"), sorted(room.data.glob("archive/*/vegas-1/*.gz"))
    first, last = (log[int(seq) - 1]["round"] for seq in lost.name.split(".")[0].split("-"))
    aside = lost.rename(lost.with_name("aside"))
    try:
        evening = browsers_replay(room.url, "vegas-1", first - 1, "ann")["evening"]
        assert f"leaves out rounds {first} to {last}," in evening["shortfall"]
        assert "cannot read it" in browsers_replay(room.url, "vegas-1", last)["message"]
        assert browsers_replay(room.url, "vegas-1", last + 1)["frames"]
    finally:
        aside.rename(lost)
    assert browsers_replay(room.url, "vegas-1", last)["frames"]

from itertools import count
from random import Random

import pytest

from felt.base.errors import RefusedError
from felt.engine.commands import Leave, Pause, Sit
from felt.engine.menu import build_menu, rules_of_table
from felt.messages import keys
from felt.messages.batch import Moment
from felt.messages.kinds import OwnTable
from felt_dealer.dealer import CHAT_LINES
from felt_dealer.floor import Floor
from felt_dealer.own_tables import MOST_FOR_A_PLAYER
from support.writers import NOW, Writers

MENU = build_menu({"friday": {"base": "cash", "idle_seconds": 60}})
SITTINGS = count(1)


def new_floor(**settings):
    floor = Floor(MENU, Random(0), **settings)
    floor.publish_menu(NOW)
    return floor


def open_table(floor, name, chips=500, private=False, **changes):
    own = OwnTable(rule_set=MENU.rules["friday"].model_copy(update=changes), private=private)
    floor.seat_opener(Sit(name, sitting := next(SITTINGS), chips), "friday", own, NOW)
    return floor.find(sitting)[0]


def abandon_table(floor, name):
    floor.play(live := open_table(floor, name), Leave(0), NOW)
    return live.table.state.name


def test_abandoned_tables_count_against_their_opener_until_they_close_and_are_forgotten():
    floor = new_floor()
    before = set(floor.tables)
    names = [abandon_table(floor, "ann") for _ in range(MOST_FOR_A_PLAYER)]
    with pytest.raises(RefusedError, match=", ".join(names)):
        open_table(floor, "ann")
    floor.tick(Moment(60, 0))
    assert set(floor.tables) == before and all(floor.output.listings[name].closed for name in names)
    assert abandon_table(floor, "ann") not in names


def test_players_tables_leave_half_of_the_limit_to_the_room():
    floor = new_floor(shard=2, max_tables=4)
    for name in ("ann", "bob"):
        abandon_table(floor, name)
    with pytest.raises(RefusedError, match="as many"):
        open_table(floor, "cy")
    floor.seat(Sit("cy", next(SITTINGS), 500), "friday", None, NOW, alone=False)
    assert "friday-200001" in floor.tables


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("shard", [0, 7, 63])
def test_the_name_of_a_players_table_tells_its_shard_and_rules(shard, private):
    name = open_table(new_floor(shard=shard), "ann", private=private).table.state.name
    assert (keys.shard_of(name).number, rules_of_table(name), keys.is_own_table(name)) == (
        shard,
        "friday",
        True,
    )


@pytest.mark.parametrize("fault", [{"chips": 5}, {"shuffle": "none"}])
def test_a_refused_opening_leaves_no_table(fault):
    floor = new_floor(shard=1)
    with pytest.raises(RefusedError):
        open_table(floor, "ann", **fault)
    assert floor.tables == {}


@pytest.mark.parametrize("sections", [{}, {"friday": {"base": "cash", "big_blind": 40}}])
def test_a_players_table_keeps_its_rules_and_takes_guests_whatever_becomes_of_the_menu(sections):
    floor = new_floor()
    live = open_table(floor, "ann", big_blind=20)
    floor.menu = build_menu(sections)
    floor.publish_menu(NOW)
    floor.seat(Sit("bob", next(SITTINGS), 500), "friday", live.table.state.name, NOW, alone=False)
    assert (live.table.state.rules.big_blind, live.listing.free, live.listing.closed) == (20, 7, False)


def test_the_hosts_pause_holds_for_tables_that_open_during_it_and_resuming_spares_an_openers():
    floor = new_floor()
    floor.pause(None, NOW, paused=True)
    late = open_table(floor, "ann")
    assert all(live.listing.paused for live in floor.tables.values())
    floor.pause("vegas-1", NOW, paused=False)
    floor.pause("nowhere-1", NOW, paused=False)
    assert [name for name, live in floor.tables.items() if not live.listing.paused] == ["vegas-1"]
    floor.pause(None, NOW, paused=False)
    floor.play(late, Pause(0, 1), NOW)
    floor.pause(None, NOW, paused=False)
    open_table(floor, "bob")
    assert [live for live in floor.tables.values() if live.listing.paused] == [late]


def test_leaving_and_coming_back_is_no_way_round_the_limit_on_chat():
    writers = Writers()
    ann = writers.join("ann")
    answers = [writers.play(ann, number, "say", text="hi") for number in range(1, CHAT_LINES + 2)]
    assert answers == ["ok"] * CHAT_LINES + ["not_now"]
    writers.play(ann, 99, "leave")
    assert writers.play(writers.join("ann", "again"), 1, "say", text="hi") == "not_now"
    assert writers.play(writers.join("bob"), 1, "say", text="hi") == "ok"

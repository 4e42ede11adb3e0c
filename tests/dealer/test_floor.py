import time
from random import Random
from types import SimpleNamespace

import pytest

from felt.base.errors import RefusedError
from felt.engine.commands import Leave, Sit
from felt.engine.menu import build_menu
from felt.messages.batch import Moment
from felt.messages.kinds import WatchCommand
from felt.presentation.clock import Clock
from felt_dealer.floor import Floor
from support.writers import Writers


def floor_with(players, **settings):
    floor = Floor(build_menu({"solo": {"seats": 1, "idle_seconds": 60}}), Random(0), **settings)
    floor.publish_menu(Moment(0, 0))
    return floor, [seat(floor, sitting, 0) for sitting in range(1, players + 1)]


def seat(floor, sitting, clock):
    floor.seat(Sit(f"p{sitting}", sitting, 100), "solo", None, Moment(clock, 0), alone=False)
    return floor.find(sitting)[0].table.state.name


def test_an_idle_extra_table_closes_and_goes_on_with_its_numbers_when_it_opens_again():
    floor, _ = floor_with(2)
    for sitting in (1, 2):
        floor.play(floor.find(sitting)[0], Leave(0), Moment(10, 0))

    def closed_at(clock):
        floor.tick(Moment(clock, 0))
        return [name for name, listing in floor.output.listings.items() if listing.closed]

    assert (closed_at(69), closed_at(70)) == ([], ["solo-2"])
    assert [seat(floor, sitting, 80) for sitting in (3, 4)] == ["solo-1", "solo-2"] and closed_at(81) == []
    numbers = [event.seq for event in floor.output.events["solo-2", "blackjack"]]
    assert numbers == list(range(1, len(numbers) + 1))


def test_a_later_shard_opens_tables_only_when_asked_and_only_up_to_its_limit():
    floor, tables = floor_with(2, shard=3, max_tables=2)
    assert tables == list(floor.tables) == ["solo-300001", "solo-300002"]
    with pytest.raises(RefusedError, match="no more tables") as refusal:
        seat(floor, 3, 0)
    assert refusal.value.code == "busy"


def test_a_welcome_tells_what_is_left_of_a_turn_and_the_terminal_believes_it():
    writers = Writers()
    ann = writers.join("ann")
    writers.play(ann, 1, "ready", bet=10)
    writers.dealer.handle(WatchCommand(client_id="l", xid="w", table=ann.table), Moment(12, 0))
    place, turn = writers.floor.output.answers[-1].welcome, writers.floor.tables[ann.table].table.state.turn
    assert (ann.seconds_left, place.seconds_left) == (None, 18)
    seat = SimpleNamespace(scene=SimpleNamespace(turn=turn.seat), last_turn=turn)
    (clock := Clock(seat, place.head, time.monotonic, time.time)).correct(place)
    assert 10 < clock.seconds <= 18

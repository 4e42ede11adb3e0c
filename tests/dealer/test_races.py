"""Orders of arrival that are rare in life, and certain here."""

import pytest

from felt.messages.batch import Moment
from support.writers import Writers, codes


def test_a_reconnect_while_the_whole_balance_is_at_the_table_gets_no_refill():
    writers = Writers()
    first = writers.join("ann")
    writers.restart_bank()
    again = writers.join("ann", "x2", client_id="elsewhere")
    assert (again.resumed, again.sitting, writers.chips("ann")) == (True, first.sitting, (0, 1000))
    assert "refilled" not in writers.movements()


@pytest.mark.parametrize("xid", ["first", "resume"])
def test_a_late_copy_of_a_join_after_leaving_begins_no_sitting(xid):
    writers = Writers()
    writers.join("ann", "first")
    writers.play(writers.join("ann", "resume"), 1, "leave")
    writers.restart_bank()
    assert (writers.join("ann", xid), writers.chips("ann")) == ("not_seated", (1000, 0))
    later = writers.join("ann", "new")
    assert writers.join("ann", xid, client_id="the old address") == "not_seated"
    assert writers.play(later, 1, "ready", bet=10) == "ok"


def test_a_resent_buy_is_charged_once():
    writers = Writers()
    buy = writers.buy_request(writers.join("ann", buy_in=100), 1, 900)
    writers.to_bank(buy, buy)
    answers = writers.settle()
    writers.restart_bank()
    writers.to_bank(buy)
    assert codes(answers + writers.settle()) == ["ok"] * 3
    assert (writers.chips("ann"), writers.movements().count("reserved")) == ((0, 1000), 2)


def test_a_queued_leave_does_not_unseat_the_seats_new_occupant():
    writers = Writers(seats=1)
    leave = writers.order(ann := writers.join("ann"), 1, "leave")
    writers.to_dealer(leave)
    writers.settle()
    bob = writers.join("bob")
    writers.to_dealer(leave)
    assert (codes(writers.settle()), (bob.table, bob.seat)) == (["ok"], (ann.table, ann.seat))
    assert [event["name"] for event in writers.events if event["type"] == "left"] == ["ann"]
    assert writers.chips("bob") == (0, 1000)


def test_of_two_joins_for_the_last_seat_one_sits_and_the_other_keeps_their_chips():
    writers = Writers(seats=1)
    writers.to_bank(*(writers.join_request(name, table="vegas-1") for name in ("ann", "bob")))
    answers = writers.settle()
    assert (codes(answers), writers.chips("ann"), writers.chips("bob")) == (
        ["ok", "table_full"],
        (0, 1000),
        (1000, 0),
    )
    writers.play(answers[0].welcome, 1, "leave")
    assert writers.join("bob", table="vegas-1") == "table_full", "a repeated join gets the same answer"


def test_one_name_joining_through_two_edges_at_once_gets_one_seat():
    writers = Writers()
    writers.to_bank(
        writers.join_request("ann", "x1", client_id="edge 1"),
        writers.join_request("ann", "x2", client_id="edge 2"),
    )
    first, second = (answer.welcome for answer in writers.settle())
    assert (first.sitting, first.resumed, second.resumed) == (second.sitting, False, True)
    assert [
        writers.play(first, 1, "ready", client_id=client_id, bet=10) for client_id in ("edge 1", "edge 2")
    ] == [
        "replaced",
        "ok",
    ]
    assert writers.movements().count("reserved") == 1


def test_a_join_that_races_a_departure_not_yet_posted_is_busy_and_then_sits():
    writers = Writers()
    writers.to_dealer(writers.order(writers.join("ann"), 1, "leave"))
    writers.to_bank(writers.join_request("ann", "x2"))
    assert codes(writers.settle()) == ["ok", "busy"]
    assert writers.join("ann", "x2").sitting == 2


def test_a_late_copy_of_a_refused_command_stays_refused():
    writers = Writers()
    writers.play(ann := writers.join("ann", buy_in=100), 1, "ready", bet=10)
    assert writers.buy(ann, 2, 50) == "not_now"
    writers.floor.tick(Moment(31, 0))
    assert (writers.buy(ann, 2, 50), writers.chips("ann")) == ("not_now", (900, 90))


def test_a_bot_gives_its_seat_to_a_person_at_once_or_after_its_hand():
    writers = Writers(seats=2)
    playing = writers.join("robot", bot=True)
    writers.play(playing, 1, "ready", bet=10)
    writers.join("android", bot=True)
    assert writers.join("third", bot=True, table="vegas-1") == "table_full"
    assert writers.join("ann").seat == 1
    assert writers.join("bob").seat == 0, "the bot stands, which ends the round"
    assert [(e["name"], e["reason"]) for e in writers.events if e["type"] == "left"] == [
        ("android", "made_room"),
        ("robot", "made_room"),
    ]


def test_a_person_waits_for_a_bot_whose_round_goes_on():
    writers = Writers(seats=2)
    ann, bot = writers.join("ann"), writers.join("robot", bot=True)
    for place in (ann, bot):
        writers.play(place, 1, "ready", bet=10)
    assert (writers.join("bob"), writers.chips("bob")) == ("busy", (1000, 0))
    writers.play(ann, 2, "stand")
    assert writers.join("bob").table == "vegas-1"

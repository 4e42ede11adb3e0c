"""Orders of arrival that are rare in life, and certain here."""

import pytest

from felt.streams.service import Moment
from support.desks import Desks, codes


def test_a_reconnect_while_the_whole_balance_is_at_the_table_gets_no_refill():
    desks = Desks()
    first = desks.join("ann")
    desks.restart_bank()
    again = desks.join("ann", "x2", link="elsewhere")
    assert (again.resumed, again.sitting, desks.chips("ann")) == (True, first.sitting, (0, 1000))
    assert "refilled" not in desks.movements()


@pytest.mark.parametrize("xid", ["first", "resume"])
def test_a_late_copy_of_a_join_after_leaving_begins_no_sitting(xid):
    desks = Desks()
    desks.join("ann", "first")
    desks.play(desks.join("ann", "resume"), 1, "leave")
    desks.restart_bank()
    assert (desks.join("ann", xid), desks.chips("ann")) == ("not_seated", (1000, 0))
    later = desks.join("ann", "new")
    assert desks.join("ann", xid, link="the old address") == "not_seated"
    assert desks.play(later, 1, "ready", bet=10) == "ok"


def test_a_resent_buy_is_charged_once():
    desks = Desks()
    buy = desks.buy_request(desks.join("ann", buy_in=100), 1, 900)
    desks.to_bank(buy, buy)
    answers = desks.settle()
    desks.restart_bank()
    desks.to_bank(buy)
    assert codes(answers + desks.settle()) == ["ok"] * 3
    assert (desks.chips("ann"), desks.movements().count("reserved")) == ((0, 1000), 2)


def test_a_queued_leave_does_not_unseat_the_seats_new_occupant():
    desks = Desks(seats=1)
    leave = desks.order(ann := desks.join("ann"), 1, "leave")
    desks.to_dealer(leave)
    desks.settle()
    bob = desks.join("bob")
    desks.to_dealer(leave)
    assert (codes(desks.settle()), (bob.table, bob.seat)) == (["ok"], (ann.table, ann.seat))
    assert [event["name"] for event in desks.events if event["type"] == "left"] == ["ann"]
    assert desks.chips("bob") == (0, 1000)


def test_of_two_joins_for_the_last_seat_one_sits_and_the_other_keeps_their_chips():
    desks = Desks(seats=1)
    desks.to_bank(*(desks.join_request(name, table="vegas-1") for name in ("ann", "bob")))
    answers = desks.settle()
    assert (codes(answers), desks.chips("ann"), desks.chips("bob")) == (
        ["ok", "table_full"],
        (0, 1000),
        (1000, 0),
    )
    desks.play(answers[0].welcome, 1, "leave")
    assert desks.join("bob", table="vegas-1") == "table_full", "a repeated join gets the same answer"


def test_one_name_joining_through_two_edges_at_once_gets_one_seat():
    desks = Desks()
    desks.to_bank(
        desks.join_request("ann", "x1", link="edge 1"), desks.join_request("ann", "x2", link="edge 2")
    )
    first, second = (answer.welcome for answer in desks.settle())
    assert (first.sitting, first.resumed, second.resumed) == (second.sitting, False, True)
    assert [desks.play(first, 1, "ready", link=link, bet=10) for link in ("edge 1", "edge 2")] == [
        "replaced",
        "ok",
    ]
    assert desks.movements().count("reserved") == 1


def test_a_join_that_races_a_departure_not_yet_posted_is_busy_and_then_sits():
    desks = Desks()
    desks.to_dealer(desks.order(desks.join("ann"), 1, "leave"))
    desks.to_bank(desks.join_request("ann", "x2"))
    assert codes(desks.settle()) == ["ok", "busy"]
    assert desks.join("ann", "x2").sitting == 2


def test_a_late_copy_of_a_refused_command_stays_refused():
    desks = Desks()
    desks.play(ann := desks.join("ann", buy_in=100), 1, "ready", bet=10)
    assert desks.buy(ann, 2, 50) == "not_now"
    desks.floor.tick(Moment(31, 0))
    assert (desks.buy(ann, 2, 50), desks.chips("ann")) == ("not_now", (900, 90))


def test_a_bot_gives_its_seat_to_a_person_at_once_or_after_its_hand():
    desks = Desks(seats=2)
    playing = desks.join("robot", bot=True)
    desks.play(playing, 1, "ready", bet=10)
    desks.join("android", bot=True)
    assert desks.join("third", bot=True, table="vegas-1") == "table_full"
    assert desks.join("ann").seat == 1
    assert desks.join("bob").seat == 0, "the bot stands, which ends the round"
    assert [(e["name"], e["reason"]) for e in desks.events if e["type"] == "left"] == [
        ("android", "made_room"),
        ("robot", "made_room"),
    ]


def test_a_person_waits_for_a_bot_whose_round_goes_on():
    desks = Desks(seats=2)
    ann, bot = desks.join("ann"), desks.join("robot", bot=True)
    for place in (ann, bot):
        desks.play(place, 1, "ready", bet=10)
    assert (desks.join("bob"), desks.chips("bob")) == ("busy", (1000, 0))
    desks.play(ann, 2, "stand")
    assert desks.join("bob").table == "vegas-1"

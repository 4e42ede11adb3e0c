import pytest

from felt.streams.messages import HostOrder, Power
from support.desks import Desks


def order(desks, power, name="ann", chips=0, xid=None):
    desks.to_bank(HostOrder(xid=xid or f"h{len(desks.ledger)}", power=Power(power), name=name, chips=chips))
    (answer,) = desks.settle()
    return answer.done, answer.message


def test_a_gift_that_is_sent_twice_is_given_once_even_across_a_restart():
    desks = Desks()
    desks.join("ann")
    for _ in range(2):
        assert order(desks, "give", "ANN", 250, xid="same")[0]
        desks.restart_bank()
    assert desks.chips("ann") == (250, 1000)


def test_the_host_hears_where_a_gift_is_that_the_player_is_not_told_and_how_they_fetch_it():
    desks = Desks()
    place = desks.join("ann")
    _, seated = order(desks, "give", chips=250)
    assert seated.startswith("ann now has 250 chips in their bank account, and has not been told.")
    assert all(way in seated for way in ("Top up from the bank", "press m", "type buy"))
    desks.play(place, 1, "leave")
    assert order(desks, "give", chips=5)[1].endswith(
        "not been told. They draw on it when they next sit down."
    )


@pytest.mark.parametrize(
    ("power", "name", "chips", "words"),
    [
        ("give", "anne", 5, "did you mean 'ann'"),
        ("give", "ann", 0, "at least one chip"),
        ("give", "ann", 10**12, "nobody more than"),
        ("kick", "ann", 0, "not at a table"),
        ("unban", "ann", 0, "not banned"),
    ],
)
def test_an_order_that_makes_no_sense_says_why_and_posts_nothing(power, name, chips, words):
    desks = Desks()
    desks.play(desks.join("ann"), 1, "leave")
    before = desks.movements()
    done, message = order(desks, power, name, chips)
    assert (done, words in message, desks.movements()) == (False, True, before)


def test_a_kick_in_mid_round_settles_the_hand_first_and_cannot_be_taken_back():
    desks = Desks()
    bob, ann = desks.join("bob"), desks.join("ann")
    for place in (bob, ann):
        desks.play(place, 1, "ready", bet=10)
    order(desks, "kick")
    assert desks.play(ann, 2, "leave") == "ok" and desks.join("ann", "x2") == "busy"
    assert desks.join("ann", "x3", resume=True) == "not_seated"
    assert desks.chips("ann") == (0, 1000)
    desks.play(bob, 2, "stand")
    anns = [e for e in desks.events if e.get("name") == "ann"]
    assert [e["type"] for e in anns] == ["joined", "settled", "left"] and anns[-1]["reason"] == "kicked"
    assert desks.chips("ann") == (1000 + anns[1]["net"], 0)


def test_a_kick_that_races_the_sitting_still_frees_the_seat():
    desks = Desks()
    desks.to_bank(desks.join_request("ann"), HostOrder(xid="h", power=Power.KICK, name="ann"))
    desks.settle()
    assert desks.chips("ann") == (1000, 0)


def test_a_ban_frees_the_seat_and_lasts_until_it_is_lifted():
    desks = Desks()
    desks.join("ann")
    order(desks, "ban")
    desks.restart_bank()
    assert (desks.chips("ann"), desks.join("ann", "x2")) == ((1000, 0), "banned")
    order(desks, "unban")
    assert desks.join("ann", "x3").seat == 0


def test_after_a_reset_the_next_key_takes_the_seat_and_the_old_device_cannot():
    desks = Desks()
    seat = desks.join("ann")
    order(desks, "reset-key")
    assert desks.join("ann", "x2", resume=True) == desks.join("ann", "x1") == "bad_key"
    assert desks.join("ann", "x3", key_hash="address:1") == "bad_key"
    assert desks.join("ann", "x4", key_hash="new").sitting == seat.sitting
    desks.restart_bank()
    assert desks.join("ann", "x5") == "bad_key"

import pytest

from felt.messages import keys
from felt.messages.batch import Batch
from felt.messages.kinds import HostOrder, PauseCredit, Power, read_credit
from felt_bank.bank import Bank
from felt_bank.books import Books
from support.cash_writers import CashWriters
from support.writers import NOW, Writers


def order(writers, power, name="ann", chips=0, xid=None):
    writers.to_bank(
        HostOrder(xid=xid or f"h{len(writers.ledger)}", power=Power(power), name=name, chips=chips)
    )
    (answer,) = writers.settle()
    return answer.done, answer.message


def test_a_gift_that_is_sent_twice_is_given_once_even_across_a_restart():
    writers = Writers()
    writers.join("ann")
    for _ in range(2):
        assert order(writers, "give", "ANN", 250, xid="same")[0]
        writers.restart_bank()
    assert writers.chips("ann") == (250, 1000)


def test_the_host_hears_where_a_gift_is_that_the_player_is_not_told_and_how_they_fetch_it():
    writers = Writers()
    place = writers.join("ann")
    _, seated = order(writers, "give", chips=250)
    assert seated.startswith("ann now has 250 chips in their bank account, and has not been told.")
    assert all(way in seated for way in ("Top up from the bank", "press m", "type buy"))
    writers.play(place, 1, "leave")
    assert order(writers, "give", chips=5)[1].endswith(
        "not been told. They draw on it when they next sit down."
    )


@pytest.mark.parametrize(
    ("power", "name", "chips", "words"),
    [
        ("take", "anne", 5, "did you mean 'ann'"),
        ("take", "ann", 0, "at least one chip"),
        ("give", "a\u200bnn", 5, "invisible"),
        ("give", "newcomer", 10**12, "nobody more than"),
        ("give", "ann", 0, "at least one chip"),
        ("give", "ann", 10**12, "nobody more than"),
        ("kick", "ann", 0, "not at a table"),
        ("unban", "ann", 0, "not banned"),
    ],
)
def test_an_order_that_makes_no_sense_says_why_and_posts_nothing(power, name, chips, words):
    writers = Writers()
    writers.play(writers.join("ann"), 1, "leave")
    before = writers.movements()
    done, message = order(writers, power, name, chips)
    assert (done, words in message, writers.movements()) == (False, True, before)


def test_a_kick_in_mid_round_settles_the_hand_first_and_cannot_be_taken_back():
    writers = Writers()
    bob, ann = writers.join("bob"), writers.join("ann")
    for place in (bob, ann):
        writers.play(place, 1, "ready", bet=10)
    order(writers, "kick")
    assert writers.play(ann, 2, "leave") == "ok" and writers.join("ann", "x2") == "busy"
    assert writers.join("ann", "x3", resume=True) == "not_seated"
    assert writers.chips("ann") == (0, 1000)
    writers.play(bob, 2, "stand")
    anns = [e for e in writers.events if e.get("name") == "ann"]
    assert [e["type"] for e in anns] == ["joined", "settled", "left"] and anns[-1]["reason"] == "kicked"
    assert writers.chips("ann") == (1000 + anns[1]["net"], 0)


def test_a_kick_that_races_the_sitting_still_frees_the_seat():
    writers = Writers()
    writers.to_bank(writers.join_request("ann"), HostOrder(xid="h", power=Power.KICK, name="ann"))
    writers.settle()
    assert writers.chips("ann") == (1000, 0)


def test_a_ban_frees_the_seat_and_lasts_until_it_is_lifted():
    writers = Writers()
    writers.join("ann")
    order(writers, "ban")
    writers.restart_bank()
    assert (writers.chips("ann"), writers.join("ann", "x2")) == ((1000, 0), "banned")
    order(writers, "unban")
    assert writers.join("ann", "x3").seat == 0


def test_after_a_reset_the_next_key_takes_the_seat_and_the_old_device_cannot():
    writers = Writers()
    seat = writers.join("ann")
    order(writers, "reset-key")
    assert writers.join("ann", "x2", resume=True) == writers.join("ann", "x1") == "bad_key"
    assert writers.join("ann", "x3", key_hash="address:1") == "bad_key"
    assert writers.join("ann", "x4", key_hash="new").sitting == seat.sitting
    writers.restart_bank()
    assert writers.join("ann", "x5") == "bad_key"


@pytest.mark.parametrize("key_hash", ["a key", "address:1"])
def test_a_gift_to_a_new_name_is_called_new_and_waits_for_whoever_joins_with_it(key_hash):
    writers = CashWriters(starting_chips=300)
    writers.join("ann")
    message = writers.host("give", "anne", 250, xid="same").message
    assert all(words in message for words in ("new name", "550 chips", "meant ann", "admin take anne 250"))
    writers.restart_bank()
    writers.host("give", "anne", 250, xid="same")
    assert writers.ask("anne", key_hash=key_hash).chips == 550
    assert writers.ask("anne", key_hash="another").code == "bad_key"


def test_taking_undoes_a_gift_but_never_reaches_below_zero_or_onto_a_table():
    writers = Writers()
    writers.join("ann")
    order(writers, "give", chips=250)
    done, message = order(writers, "take", chips=251)
    assert not done and "only 250 chips" in message and "1,000 at a table" in message
    assert order(writers, "take", chips=250)[0] and writers.chips("ann") == (0, 1000)


@pytest.mark.parametrize(("table", "reached"), [(None, [0, 1]), ("cash-100001", [1]), ("cash-200001", [])])
def test_a_pause_is_recorded_and_goes_once_to_each_shard_that_it_concerns(table, reached):
    bank, batch = Bank(Books(), refill=True, shards=[keys.shard(0), keys.shard(1)]), Batch({}, keys.BANK)
    for power in (Power.PAUSE, Power.PAUSE, Power.RESUME):
        bank.handle(HostOrder(xid=power, power=power, table=table), NOW)
    bank.flush(batch)
    written = {key: append.entries for key, append in batch.appends.items() if key != keys.ANSWERS}
    assert [kind for kind, _ in written.pop(keys.LEDGER, [])] == (["paused", "unpaused"] if reached else [])
    assert {key: [read_credit(data) for _, data in entries] for key, entries in written.items()} == {
        keys.shard(number).credits: [PauseCredit(paused=paused, table=table) for paused in (True, False)]
        for number in reached
    }

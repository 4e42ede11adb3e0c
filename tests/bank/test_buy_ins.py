import msgspec
import pytest

from felt.engine.menu import build_rules
from felt.engine.terms import Terms
from felt_bank import buy_ins
from felt_bank.books import BooksError
from felt_bank.ledger import LedgerEntry
from felt_bank.snapshot import _from_fields, as_fields
from felt_cli.ledger_words import describe
from support.cash_writers import CashWriters
from support.writers import Writers


def test_a_new_name_has_the_starting_chips():
    writers = CashWriters(starting_chips=2500)
    writers.join("ann")
    assert writers.chips("ann") == (1500, 1000)


@pytest.mark.parametrize(("starting_chips", "chips"), [(1000, 5000), (5000, 5000), (8000, 8000)])
def test_a_new_name_can_join_a_game_whatever_its_smallest_buy_in(starting_chips, chips):
    assert CashWriters(starting_chips).ask("ann", rules="high").chips == chips


@pytest.mark.parametrize(("refill", "own"), [(False, False), (True, True)])
def test_no_refill_reaches_a_buy_in_that_a_player_chose_or_comes_where_refills_are_off(refill, own):
    writers = CashWriters(refill=refill)
    assert (writers.ask("ann", rules="high", own=own).code, writers.ledger) == ("no_funds", [])


def test_joining_a_high_table_only_to_leave_earns_one_refill_and_no_more():
    writers = CashWriters()
    for rules in ("high", "poker", "high", "vegas", "high"):
        writers.act(writers.join("ann", rules=rules), "leave")
        writers.wait(61)
    assert writers.chips("ann") == (5000, 0)


def test_chips_held_for_a_purchase_that_raced_a_leave_count_against_a_refill():
    writers = Writers()
    writers.to_bank(writers.buy_request(ann := writers.join("ann", buy_in=10), 3, 990))
    late_credit, writers.credits = writers.credits, []
    for command_id, op, fields in ((1, "ready", {"bet": 10}), (2, "stand", {}), (4, "leave", {})):
        writers.play(ann, command_id, op, **fields)
    assert writers.join("ann", "x2") == "no_funds"
    writers.credits = late_credit
    writers.settle()
    assert writers.chips("ann") == (990, 0)


@pytest.fixture
def left():
    """ann has taken 805 chips from `poker`, and has 2,000 in all."""
    writers = CashWriters(starting_chips=2000)
    writers.act(writers.join("ann", buy_in=805), "leave")
    return writers


@pytest.mark.parametrize(("asked", "chips"), [(None, 805), (805, 805), (1000, 1000)])
def test_one_who_comes_back_brings_what_they_took_or_more(left, asked, chips):
    credit = left.ask("ann", buy_in=asked)
    assert (credit.chips, credit.returning) == (chips, False)


def test_coming_back_with_less_is_refused_with_the_sum_and_the_time_until_the_hour_is_up(left):
    left.wait(18)
    assert left.ask("ann", buy_in=804, table="poker-2").message == (
        "You left this game with 805 chips, so for the next 42 minutes you come back with at least 805."
    )
    left.wait(42)
    assert left.ask("ann", buy_in=200).chips == 200


def test_a_winner_brings_back_more_than_the_largest_buy_in_but_adds_nothing_to_it():
    writers = CashWriters(starting_chips=2000)
    places = [writers.join("ann"), writers.join("bob")]
    writers.deal(*places)
    writers.move(places, "fold")
    winner = max(places, key=lambda place: writers.chips(place.name))
    writers.act(winner, "leave")
    assert [writers.ask(winner.name, buy_in=chips).code for chips in (1000, 1006)] == ["bad_amount"] * 2
    credit = writers.ask(winner.name)
    assert (credit.chips, credit.returning) == (1005, True)


@pytest.mark.parametrize(("kept", "least"), [(500, 500), (50, 200)])
def test_one_who_has_less_than_they_took_brings_what_they_have(left, kept, least):
    left.host("take", "ann", 2000 - kept)
    assert left.ask("ann", buy_in=least - 1).code == "bad_amount"
    assert left.ask("ann", buy_in=least).chips == least


def test_a_stay_at_another_game_is_free_and_washes_nothing(left):
    left.act(left.join("ann", rules="other", buy_in=200), "leave")
    assert left.ask("ann", buy_in=200).code == "bad_amount"


def test_a_kick_washes_nothing():
    writers = CashWriters()
    writers.join("ann", buy_in=805)
    writers.host("kick", "ann")
    writers.settle()
    assert writers.ask("ann", buy_in=200).code == "bad_amount"


def test_what_was_taken_is_in_the_ledger_and_the_snapshot(left):
    left.restart_bank()
    assert left.ask("ann", buy_in=200).code == "bad_amount"
    stored = msgspec.json.decode(msgspec.json.encode(as_fields(left.books)))
    assert _from_fields(stored).account("ann").taken == left.books.account("ann").taken != {}


def test_a_players_own_table_counts_by_itself(left):
    left.act(left.join("ann", own=True, table="poker-1", buy_in=300), "leave")
    assert "with 300 chips" in left.ask("ann", own=True, table="poker-1", buy_in=200).message
    assert "with 805 chips" in left.ask("ann", buy_in=200).message
    assert left.ask("ann", own=True, table="poker-2", buy_in=200).chips == 200


def test_a_tour_of_own_tables_is_stopped_before_anything_is_forgotten(left, monkeypatch):
    monkeypatch.setattr(buy_ins, "MAX_GAMES_LEFT", 2)
    left.act(left.join("ann", own=True, table="poker-1"), "leave")
    assert "too many tables" in left.ask("ann", rules="other", own=True, table="other-1").message
    left.wait(60)
    left.act(left.join("ann", rules="other", own=True, table="other-1"), "leave")
    assert list(left.books.account("ann").taken) == ["other-1"]


def test_no_winner_brings_a_prize_back_to_a_tournament():
    assert Terms.of(build_rules({"base": "freezeout", "rathole_seconds": 60})).rathole_seconds == 0


@pytest.fixture
def topping_up():
    """In mid-hand, both players have 900 chips and have asked for 100 more."""
    writers = CashWriters()
    places = [writers.join(name, buy_in=900) for name in ("ann", "bob")]
    writers.deal(*places)
    assert [writers.buy(place, 11, 100) for place in places] == ["ok", "ok"]
    return writers, places


def test_a_top_up_is_held_through_the_hand_and_what_no_longer_fits_goes_back(topping_up):
    writers, places = topping_up
    writers.restart_bank()
    assert (writers.chips("ann"), writers.movements()[-1]) == ((0, 1000), "reserved")
    writers.move(places, "fold")
    assert sorted(writers.chips(place.name) for place in places) == [(0, 995), (5, 1000)]
    assert "5 of a top-up returned unused" in map(describe, writers.ledger)


def test_one_who_leaves_gets_a_whole_top_up_back(topping_up):
    writers, (ann, _) = topping_up
    writers.host("kick", "bob")
    writers.act(ann, "leave")
    assert sorted([writers.chips("ann"), writers.chips("bob")]) == [(995, 0), (1005, 0)]
    assert writers.books.sittings == {}


def test_a_second_top_up_in_a_hand_is_refused_for_good_and_a_copy_of_the_first_holds_no_more(topping_up):
    writers, (ann, _) = topping_up
    assert [writers.buy(ann, 11, 100), writers.buy(ann, 12, 1)] == ["ok", "not_now"]
    assert writers.chips("ann") == (0, 1000)


def test_the_books_refuse_a_purchase_that_strands_part_of_its_hold(topping_up):
    postings = {"held:1:11": -95, "seat:1": 95}
    with pytest.raises(BooksError, match="leaves 5 chips held"):
        topping_up[0].books.apply(
            LedgerEntry(type="posted", at=0, name="ann", postings=postings, sitting=1, id=11)
        )

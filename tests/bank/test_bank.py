import pytest

from felt_bank.books import Books, BooksError
from felt_bank.ledger import LedgerEntry
from support.writers import Writers, codes


def lose(writers, place, bet):
    assert [writers.play(place, 1, "ready", bet=bet), writers.play(place, 2, "stand")] == ["ok", "ok"]


def test_sitting_down_is_reserved_first_and_posted_only_on_the_dealers_word():
    writers = Writers()
    writers.to_bank(writers.join_request("ann", buy_in=300))
    assert writers.ledger[-1].postings == {"player:ann": -300, "held:1:0": 300}
    writers.restart_bank()
    writers.settle()
    assert writers.ledger[-1].postings == {"held:1:0": -300, "seat:1": 300}


@pytest.mark.parametrize(
    ("refill", "answer", "chips"), [(True, "ok", (0, 1000)), (False, "no_funds", (0, 5))]
)
def test_buying_refills_one_who_is_broke_if_the_room_allows(refill, answer, chips):
    writers = Writers(refill)
    lose(writers, ann := writers.join("ann"), 995)
    assert (writers.buy(ann, 3, 1000), writers.chips("ann")) == (answer, chips)
    assert writers.movements().count("refilled") == refill


def test_a_new_sitting_refills_but_resuming_does_not():
    writers = Writers()
    lose(writers, ann := writers.join("ann"), 1000)
    assert writers.join("ann", "x2").resumed
    assert writers.chips("ann") == (0, 0)
    writers.play(ann, 3, "leave")
    assert not writers.join("ann", "x3").resumed
    assert writers.chips("ann") == (0, 1000)


def test_one_with_chips_in_the_bank_or_at_the_table_gets_no_refill():
    writers = Writers()
    lose(writers, ann := writers.join("ann", buy_in=980), 980)
    assert [writers.buy(ann, 3, 21), writers.buy(ann, 4, None), writers.buy(ann, 5, None)] == [
        "no_funds",
        "ok",
        "no_funds",
    ]
    assert writers.chips("ann") == (0, 20)


def test_a_purchase_in_a_round_is_voided():
    writers = Writers()
    writers.play(ann := writers.join("ann", buy_in=100), 1, "ready", bet=10)
    assert (writers.buy(ann, 2, 50), writers.chips("ann")) == ("not_now", (900, 100))
    assert writers.movements()[-2:] == ["reserved", "voided"]


def test_a_purchase_that_races_a_leave_is_given_back():
    writers = Writers()
    writers.to_bank(writers.buy_request(ann := writers.join("ann", buy_in=100), 1, 50))
    writers.to_dealer(writers.order(ann, 2, "leave"))
    assert codes(writers.settle()) == ["ok", "not_seated"]
    assert (writers.chips("ann"), writers.books.sittings) == ((1000, 0), {})


@pytest.mark.parametrize(
    ("postings", "error"), [({"house": -5, "seat:1": 6}, "balance"), ({"house": 5, "seat:1": -5}, "to -5")]
)
def test_the_books_refuse_an_entry_that_makes_chips_or_debt(postings, error):
    with pytest.raises(BooksError, match=error):
        Books().apply(LedgerEntry(type="settled", at=0, name="ann", postings=postings))

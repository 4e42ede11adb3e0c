import pytest

from felt_bank.books import Books, BooksError
from felt_bank.ledger import LedgerEntry
from support.desks import Desks, codes


def lose(desks, place, bet):
    assert [desks.play(place, 1, "ready", bet=bet), desks.play(place, 2, "stand")] == ["ok", "ok"]


def test_sitting_down_is_reserved_first_and_posted_only_on_the_dealers_word():
    desks = Desks()
    desks.to_bank(desks.join_request("ann", buy_in=300))
    assert desks.ledger[-1].postings == {"player:ann": -300, "held:1:0": 300}
    desks.restart_bank()
    desks.settle()
    assert desks.ledger[-1].postings == {"held:1:0": -300, "seat:1": 300}


@pytest.mark.parametrize(
    ("refill", "answer", "chips"), [(True, "ok", (0, 1000)), (False, "no_funds", (0, 5))]
)
def test_buying_refills_one_who_is_broke_if_the_room_allows(refill, answer, chips):
    desks = Desks(refill)
    lose(desks, ann := desks.join("ann"), 995)
    assert (desks.buy(ann, 3, 1000), desks.chips("ann")) == (answer, chips)
    assert desks.movements().count("refilled") == refill


def test_a_new_sitting_refills_but_resuming_does_not():
    desks = Desks()
    lose(desks, ann := desks.join("ann"), 1000)
    assert desks.join("ann", "x2").resumed
    assert desks.chips("ann") == (0, 0)
    desks.play(ann, 3, "leave")
    assert not desks.join("ann", "x3").resumed
    assert desks.chips("ann") == (0, 1000)


def test_one_with_chips_in_the_bank_or_at_the_table_gets_no_refill():
    desks = Desks()
    lose(desks, ann := desks.join("ann", buy_in=980), 980)
    assert [desks.buy(ann, 3, 21), desks.buy(ann, 4, None), desks.buy(ann, 5, None)] == [
        "no_funds",
        "ok",
        "no_funds",
    ]
    assert desks.chips("ann") == (0, 20)


def test_a_purchase_in_a_round_is_voided():
    desks = Desks()
    desks.play(ann := desks.join("ann", buy_in=100), 1, "ready", bet=10)
    assert (desks.buy(ann, 2, 50), desks.chips("ann")) == ("not_now", (900, 100))
    assert desks.movements()[-2:] == ["reserved", "voided"]


def test_a_purchase_that_races_a_leave_is_given_back():
    desks = Desks()
    desks.to_bank(desks.buy_request(ann := desks.join("ann", buy_in=100), 1, 50))
    desks.to_dealer(desks.order(ann, 2, "leave"))
    assert codes(desks.settle()) == ["ok", "not_seated"]
    assert (desks.chips("ann"), desks.books.sittings) == ((1000, 0), {})


@pytest.mark.parametrize(
    ("postings", "error"), [({"house": -5, "seat:1": 6}, "balance"), ({"house": 5, "seat:1": -5}, "to -5")]
)
def test_the_books_refuse_an_entry_that_makes_chips_or_debt(postings, error):
    with pytest.raises(BooksError, match=error):
        Books().apply(LedgerEntry(type="settled", at=0, name="ann", postings=postings))

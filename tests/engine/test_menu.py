import pytest

from felt.base.errors import BadInputError
from felt.engine.menu import build_menu


@pytest.mark.parametrize(
    ("offer", "named", "default"),
    [
        (["mine", "cash"], "vegas", "mine"),
        (["cash", "vegas"], "vegas", "vegas"),
        (["duel", "cash"], "cash", "cash"),
    ],
)
def test_a_room_has_only_what_it_offers_and_without_vegas_the_first_is_its_default(offer, named, default):
    menu = build_menu({"mine": {"base": "holdem"}}, named, offer)
    assert (list(menu.rules), menu.default) == (offer, default)


@pytest.mark.parametrize(
    ("offer", "default", "error"),
    [
        (["csh"], "vegas", "In offer: .* did you mean 'cash'"),
        ([], "vegas", "one or more"),
        ("cash", "vegas", "is a list"),
        (["cash"], "duel", "offer must name it too"),
    ],
)
def test_a_mistake_in_the_offer_is_named(offer, default, error):
    with pytest.raises(BadInputError, match=error):
        build_menu({}, default, offer)

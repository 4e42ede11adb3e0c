"""The form for opening a table, and the order of a lobby."""

import pytest

from felt.engine.registry import presets
from felt.presentation.displays import in_lobby_order
from felt.presentation.table_form import FormError, form_for, read_form


@pytest.mark.parametrize(
    ("rules", "defaults"),
    [
        ("cash", {"blinds": "5/10", "buy_ins": "200-1000", "seats": "9", "clock": "30"}),
        ("vegas", {"bets": "10-500", "seats": "7", "clock": "30"}),
    ],
)
def test_a_form_has_the_fields_of_its_game_and_its_defaults_change_nothing(rules, defaults):
    assert {field.name: field.default for field in form_for(presets()[rules])} == defaults
    assert read_form(presets()[rules], defaults) == read_form(presets()[rules], {"seats": " "}) == {}


@pytest.mark.parametrize(
    ("field", "typed", "changes"),
    [
        ("blinds", " 1 / 2 ", {"small_blind": 1, "big_blind": 2}),
        ("blinds", "50", {"small_blind": 25, "big_blind": 50}),
        ("buy_ins", "400 to 2,000", {"min_buy_in": 400, "max_buy_in": 2000}),
        ("buy_ins", "200\u2013500", {"max_buy_in": 500}),
        ("buy_ins", "1000", {"min_buy_in": 1000}),
        ("seats", "\uff16", {"seats": 6}),
        ("clock", "20 s", {"turn_seconds": 20}),
    ],
)
def test_a_field_is_read_as_people_type_it(field, typed, changes):
    assert read_form(presets()["cash"], {field: typed}) == changes


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"blinds": "10/5"}, "blinds", "the smaller number comes first"),
        ({"blinds": "0.5/1"}, "blinds", "such as 5/10"),
        ({"blinds": "9" * 5000}, "blinds", "such as 5/10"),
        ({"blinds": "250/500"}, "buy_ins", "does not cover a big blind of 500"),
        ({"seats": "10"}, "seats", "Seats: give from 2 to 9"),
        ({"seats": "1"}, "seats", "Seats: give from 2 to 9"),
        ({"clock": "0"}, "clock", "Clock: give from 5 to 300"),
        ({"bets": "1-2"}, "bets", "no bets to choose"),
    ],
)
def test_a_fault_names_its_field_in_plain_words(typed, field, words):
    with pytest.raises(FormError, match=words) as caught:
        read_form(presets()["cash"], typed)
    assert caught.value.field == field


def test_a_lobby_leads_with_the_default_and_among_holdem_tables_with_the_cash_game():
    menu = {name: presets()[name] for name in ("holdem", "duel", "freezeout", "vegas", "cash")}
    assert in_lobby_order(menu, "vegas") == ["vegas", "cash", "holdem", "freezeout", "duel"]
    assert in_lobby_order(menu, "freezeout") == ["freezeout", "cash", "holdem", "duel", "vegas"]


def test_a_tournaments_form_has_its_own_fields_and_takes_minutes():
    rules = presets()["tournament"]
    defaults = {field.name: field.default for field in form_for(rules)}
    assert (defaults["entry"], defaults["level"], "blinds" in defaults) == ("100", "", False)
    assert read_form(rules, defaults) == {}
    typed = {"players": "14", "stack": "10,000", "level": "12 min"}
    assert read_form(rules, typed) == {"players": 14, "stack": 10_000, "level_minutes": 12}
    with pytest.raises(FormError, match=r"Players: give from . to 200"):
        read_form(rules, {"players": "201"})

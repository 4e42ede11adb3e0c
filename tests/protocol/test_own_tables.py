import pytest

from felt.base.errors import RefusedError
from felt.engine.registry import presets
from felt.protocol.own_tables import own_choices, own_rules


@pytest.mark.parametrize(
    ("base", "asked", "why"),
    [
        ("vegas", {"shuffle": "none"}, "cannot set 'shuffle'"),
        ("vegas", {"blackjack_pays": [100, 1]}, "cannot set 'blackjack_pays'"),
        ("vegas", {"penetration": 1}, "cannot set 'penetration'"),
        ("vegas", {"max_bet": 501}, "from 10 to 500"),
        ("vegas", {"min_bet": 1}, "from 10 to 500"),
        ("classic", {"min_bet": 10, "max_bet": 10}, "cannot set 'min_bet'"),
        ("cash", {"game": "blackjack"}, "cannot set 'game'"),
        ("cash", {"idle_seconds": 86_400}, "cannot set 'idle_seconds'"),
        ("cash", {"big_blinds": 20}, "did you mean 'big_blind'"),
        ("cash", {"turn_seconds": 0.01}, "from 5 to 300"),
        ("cash", {"seats": "6"}, "a number from 2 to 9"),
        ("cash", {"ante": True}, "a number"),
        ("cash", {"big_blind": 20.5}, "big_blind: input should be a valid integer"),
        ("cash", {"small_blind": 25}, "big_blind is only 10"),
        ("cash", {"big_blind": 2000}, "at most max_buy_in"),
        ("cash", {"tournament": True}, "cannot set 'tournament'"),
        ("cash", {"levels": [[1, 2]]}, "cannot set 'levels'"),
        ("tournament", {"big_blind": 40}, "cannot set 'big_blind'"),
        ("tournament", {"payout": [100]}, "did you mean 'payouts'"),
        ("tournament", {"players": 201}, "from 0 to 200"),
        ("tournament", {"payouts": [60, 30]}, "must come to 100"),
        ("tournament", {"levels": "fast"}, "give a list"),
        ("tournament", {"level_hands": 5, "level_minutes": 7}, "not both"),
    ],
)
def test_an_opener_is_told_why_a_choice_is_refused(base, asked, why):
    with pytest.raises(RefusedError, match=why):
        own_rules(presets()[base], asked)


def test_an_opener_need_not_clear_the_hosts_fields_that_their_own_replace():
    timed = own_rules(presets()["tournament"], {"level_minutes": 7, "break_every": 3, "break_minutes": 2})
    counted = own_rules(timed, {"level_hands": 5, "break_every": 0})
    assert (counted.level_hands, counted.level_minutes, counted.break_minutes) == (5, 0, 0)
    assert own_rules(counted, {"level_minutes": 7}).level_hands == 0


@pytest.mark.parametrize("base", presets())
def test_every_rule_set_can_be_a_players_own_and_a_field_may_be_given_as_it_is(base):
    rules = presets()[base]
    assert own_rules(rules, dict(rules) | {"turn_seconds": 10}) == rules.model_copy(
        update={"turn_seconds": 10}
    )
    assert all(least <= getattr(rules, field) <= most for field, (least, most) in own_choices(rules).items())

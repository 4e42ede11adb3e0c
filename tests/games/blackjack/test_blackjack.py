import pytest

from felt.base.errors import BadInputError
from felt.engine.menu import build_rules
from support.tables import scenario

EUROPEAN, INSTANT = {"base": "european"}, {"base": "instant21"}

# A rule: the cards in dealing order, the actions, the settings, and the nets. Every card must be dealt.
RULES = {
    "a natural on 15 wins 22": ("A 9 K 7", "", {"bets": [15]}, [22]),
    "a natural pays as the rules say": ("A 9 K 7", "", {"blackjack_pays": [6, 5]}, [12]),
    "surrendering 15 returns 7": ("T 9 6 7", "surrender", {"bets": [15]}, [-8]),
    "insuring 15 stakes 7": ("T A T 9", "insure stand", {"bets": [15]}, [-7]),
    "equal totals push": ("T T 8 8", "stand", {}, [0]),
    "seats are dealt in order": ("T 9 7 T 8 T", "stand stand", {"bets": [10, 20]}, [10, 0]),
    "a bust loses though the dealer busts": ("T T 6 6 8 T T T", "hit stand", {"bets": [10, 10]}, [-10, 10]),
    "any 21 stands by itself": ("5 T 6 T T", "hit", {}, [10]),
    "a soft 21 stands by itself": ("A T 5 T 5", "hit", {}, [10]),
    "the dealer stands on soft 17": ("T 6 8 A", "stand", {}, [10]),
    "hit_soft_17 leaves a hard 17 alone": ("T 7 8 T", "stand", {"hit_soft_17": True}, [10]),
    "a dealer's natural under a ten ends the round": ("5 T 6 A", "", {}, [-10]),
    "a natural is offered insurance": ("A A K K", "insure", {}, [10]),
    "insurance comes before any other move": ("T A 6 8", "!hit !surrender decline stand", {}, [-10]),
    "insurance that cannot be covered is not offered": ("T A 9 8", "!insure stand", {"chips": 14}, [0]),
    "insurance can be off": ("T A 9 8", "!insure stand", {"insurance": False}, [0]),
    "insuring does not forfeit surrender": ("T A 6 8", "insure surrender", {}, [-10]),
    "an insurance stake counts against a double": ("5 A 6 8", "insure !double stand", {"chips": 24}, [-15]),
    "a double takes one card": ("5 T 6 7 2", "double", {}, [-20]),
    "a double needs two cards": ("2 T 3 7 5 9", "hit !double hit stand", {}, [10]),
    "a double needs the chips": ("5 T 6 7", "!double stand", {"chips": 19}, [-10]),
    "9-11 takes a 9": ("5 T 4 7 T", "double", {"double": "9-11"}, [20]),
    "9-11 refuses an 8": ("5 T 3 7", "!double stand", {"double": "9-11"}, [-10]),
    "10-11 refuses a 9": ("5 T 4 7", "!double stand", {"double": "10-11"}, [-10]),
    "10-11 refuses a 12": ("5 T 7 7", "!double stand", {"double": "10-11"}, [-10]),
    "a soft hand is in no range": ("A T 9 7", "!double stand", {"double": "9-11"}, [10]),
    "doubling can be off": ("5 T 6 7", "!double stand", {"double": "none"}, [-10]),
    "cards of equal value split": ("K 9 T 9 9 8", "split stand stand", {}, [10]),
    "the first hand ends before the next is dealt to": ("8 T 8 7 2 9 T", "split hit stand stand", {}, [20]),
    "a split hand may double": ("8 T 8 7 3 T T", "split double stand", {}, [30]),
    "double_after_split can be off": (
        "8 T 8 7 3 T",
        "split !double stand stand",
        {"double_after_split": False},
        [0],
    ),
    "a split needs the chips": ("8 T 8 7", "!split stand", {"chips": 19}, [-10]),
    "four hands are the most": (
        "8 T 8 7 8 8 8 T T T",
        "split split split !split stand stand stand stand",
        {},
        [20],
    ),
    "max_hands 1 is no splitting": ("8 T 8 7", "!split stand", {"max_hands": 1}, [-10]),
    "split aces get one card each": ("A T A 7 A 5", "split", {}, [-20]),
    "resplit_aces offers split or stand": (
        "A T A 7 A 9 9 9",
        "split !hit !double split",
        {"resplit_aces": True},
        [30],
    ),
    "hit_split_aces hits and doubles": (
        "A T A 7 A 8 2 7",
        "split !split hit stand double",
        {"hit_split_aces": True},
        [30],
    ),
    "no surrender after a hit": ("5 T 6 7 4", "hit !surrender stand", {}, [-10]),
    "no surrender after a split": ("8 T 8 7 7 T", "split !surrender stand stand", {}, [0]),
    "surrender can be off": ("T T 6 7", "!surrender stand", {"surrender": "none"}, [-10]),
    "the dealer does not draw against a surrender": ("T 2 6 3", "surrender", {}, [-5]),
    "without peek a natural takes a doubled stake": ("5 T 6 T A", "double", EUROPEAN, [-20]),
    "without peek a natural takes split stakes": ("8 T 8 T T A", "split stand stand", EUROPEAN, [-20]),
    "without peek a bust needs no second card": ("T A 6 T", "decline hit", EUROPEAN, [-10]),
    "without peek insurance needs one card and no more": ("T A 6 T 2", "insure hit", EUROPEAN, [-15]),
    "without peek insurance pays after a bust": ("T A 6 T K", "insure hit", EUROPEAN, [0]),
    "without peek a natural facing a 9 is paid at once": ("A 9 K", "", EUROPEAN, [15]),
    "without peek a natural facing a ten waits for one card": ("A T K 2", "", EUROPEAN, [15]),
    "without peek naturals push": ("A T K A", "", EUROPEAN, [0]),
    "any 21 wins without a dealer's card": ("5 T 6 T", "hit", INSTANT, [10]),
    "any 21 beats a natural": ("5 T T 6 9 T A", "hit stand", INSTANT | {"bets": [10, 10]}, [10, -10]),
    "with any_21_wins a natural beats a peeked one": ("A T K A", "", {"any_21_wins": True}, [15]),
    "classic has no stakes": (
        "T T T 8 8 9",
        "!double !split stand stand",
        {"base": "classic", "bets": [10, None]},
        [0, 0],
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    cards, actions, settings, nets = RULES[rule]
    played = scenario(cards, actions, **settings)
    assert (played.error, played.nets, played.cards_used) == (None, nets, len(cards.split()))


@pytest.mark.parametrize(
    ("cards", "actions", "error"),
    [
        ("T T 8", "", "cards ran out"),
        ("T T 8 9", "", "actions ran out"),
        ("T T 8 9", "stand stand", "left over"),
        ("T T 8 9", "split", "was refused"),
        ("T T 8 9", "!stand", "should have been refused"),
        ("T T 8 9", "!spilt", "did you mean 'split'"),
        ("T T 8 1", "stand", "'1' is not a card"),
    ],
)
def test_a_scenario_that_does_not_play_out_says_why(cards, actions, error):
    assert error in scenario(cards, actions).error


@pytest.mark.parametrize(
    ("section", "error"),
    [
        ({"peek": False}, "surrender needs peek"),
        ({"min_bet": 600}, "max_bet is only 500"),
        ({"min_bet": 0}, "at least 1"),
        ({"min_players": 8}, "seats is only 7"),
        ({"max_hands": 5}, "max_hands"),
        ({"seats": True}, "seats"),
        ({"turn_seconds": float("nan")}, "turn_seconds"),
        ({"deck": 2}, "did you mean 'decks'"),
        ({"base": "vgas"}, "did you mean 'vegas'"),
    ],
)
def test_impossible_rules_are_refused_by_name(section, error):
    with pytest.raises(BadInputError, match=error):
        build_rules(section)

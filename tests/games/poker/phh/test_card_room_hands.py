"""Hands as online card rooms record them: raked, cut short, and with stacks and cards unknown."""

import json
import warnings
from collections import Counter
from math import inf
from pathlib import Path
from random import Random

import pytest
from pokerkit import HandHistory

from felt.base.errors import BadInputError
from felt.games.poker.phh.playback import play_back
from support.rooms import felt

HANDS = Path(__file__).parent / "hands"
BOARD = "d db 2c7d9h, d db 3s, d db Jc"
ALL_IN = f"p3 f, p1 cbr 50, p2 cc, {BOARD}"


def hand(actions, stacks=(50, 50, 50), blinds=(1, 2, 0), **more):
    dealt = [f"d dh p{seat + 1} ????" for seat in range(len(stacks))]
    return {
        "variant": "NT",
        "antes": [0] * len(stacks),
        "blinds_or_straddles": list(blinds),
        "min_bet": 2,
        "starting_stacks": list(stacks),
        "actions": dealt + actions.split(", "),
        **more,
    }


def as_toml(fields):
    return "".join(f"{name} = {json.dumps(value)}\n" for name, value in fields.items())


def replayed(path, *flags, status=0):
    return json.loads(felt("replay", "--json", path, *flags, status=status).stdout)


@pytest.mark.parametrize(
    ("name", "verdict", "stacks", "nets", "rake", "told"),
    [
        ("posted-blind", "complete", [199, 198, 200, 203], [-1, -2, 0, 3], 0, "p4 posts the big blind, 2."),
        ("unknown-stacks", "complete", [None] * 3, [-1, -2, 3], 0, "The nets are [-1, -2, 3]."),
        ("raked", "complete", [199, 190, 210], [-1, -10, 10], 1, "The room keeps a rake of 1."),
        ("unfinished", "unfinished", [199, 194, 194], [-1, -6, -6], 0, "13 in the pot: p3 is still to act"),
    ],
)
def test_a_card_rooms_hand_is_read_and_told(name, verdict, stacks, nets, rake, told):
    result = replayed(path := HANDS / f"{name}.phh")
    assert (result["ok"], result["finishing_stacks"]) == (True, stacks)
    assert [(h["verdict"], h["nets"], h["rake"]) for h in result["hands"]] == [(verdict, nets, rake)]
    said = felt("replay", path).stdout
    assert told in said
    assert [line for line in said.splitlines() if ", now " in line] == [
        f"p{seat + 1}: {net:+}, now {stacks[seat]} chips."
        for seat, net in enumerate(nets)
        if verdict == "complete" and net and stacks[seat] and not (rake and net > 0)
    ]


def test_a_newcomers_post_does_not_end_a_file():
    assert replayed(HANDS / "one-bad-hand.phhs")["finishing_stacks"] == [
        [296, 304, 300],
        [199, 198, 200, 203],
        [20.25, 0, 39.2],
    ]


@pytest.fixture
def mixed(tmp_path):
    hands = [
        hand("p3 f, p1 f"),
        hand("p1 f"),
        hand("p3 f, p1 f", finishing_stacks=[51, 49, 50]),
        hand("p3 f") | {"variant": "FT"},
        hand(ALL_IN),
        hand("p3 f"),
    ]
    (path := tmp_path / "mixed.phhs").write_text(
        "".join(f"[{title}]\n{as_toml(fields)}" for title, fields in enumerate(hands, 1))
    )
    return path


@pytest.mark.parametrize("command", ["replay", "verify"])
def test_each_hand_of_a_file_gets_its_own_verdict(mixed, command):
    result = json.loads(felt(command, "--json", mixed, status=1).stdout)
    verdicts = ["complete", "refused", "wrong", "refused", "undecided", "unfinished"]
    assert [(h["hand"], h["verdict"]) for h in result["hands"]] == list(zip("123456", verdicts, strict=True))
    done = felt(command, mixed, status=1)
    for title, words in enumerate(["complete", "p3's turn", "rules give", "'FT'", *verdicts[4:]], 1):
        lines = (done.stdout + done.stderr).splitlines()
        assert sum(f"Hand '{title}': " in line and words in line for line in lines) == 1


def test_one_hand_of_a_file_is_chosen_by_its_title_however_long_the_others_are(mixed):
    mixed.write_text(mixed.read_text().replace("[2]", f"[{'7' * 5000}]"))
    assert replayed(mixed, "--round", 1)["finishing_stacks"] == [[49, 51, 50]]
    assert replayed(mixed, "--round", 9, status=1)["error"] == "It holds no hand 9."
    assert len(replayed(mixed, status=1)["error"]) < 200


@pytest.mark.parametrize("amount", ["1e9999999", "-1e9999999", "nan", "sNaN", "-inf", 10**40])
@pytest.mark.parametrize("field", ["antes", "blinds_or_straddles", "starting_stacks", "finishing_stacks"])
def test_an_absurd_amount_is_refused_by_its_field(field, amount):
    with pytest.raises(BadInputError, match=rf"{field}\.1: "):
        play_back(hand("p3 f, p1 f") | {field: [1, amount, 1]})


@pytest.mark.parametrize(
    ("fields", "ending", "nets"),
    [
        (hand(ALL_IN), "undecided", [-50, -50, 0]),
        (hand(f"{ALL_IN}, p1 sm ????, p2 sm A???"), "undecided", [-50, -50, 0]),
        (hand(f"{ALL_IN}, p1 sm"), "complete", [-50, 50, 0]),
        (hand(f"{ALL_IN}, p2 sm"), "complete", [50, -50, 0]),
        (hand(f"{ALL_IN.replace('Jc', '??')}, p1 sm AsAh, p2 sm KsKh"), "undecided", [-50, -50, 0]),
        (
            hand(f"p3 cc, p1 cbr 50, p2 cc, p3 cc, {BOARD}, p3 sm AsAh", [50, 50, 10]),
            "undecided",
            [-50, -50, 20],
        ),
        (hand(f"p3 cbr 90, p1 cc, p2 f, {BOARD}, p1 sm AsAh", [50, 50, inf]), "complete", [52, -2, -50]),
        (hand("p3 f, p4 cc, p1 f, p2 cc", [50] * 4, [1, 2, 0, -3]), "unfinished", [-1, -3, 0, -3]),
        (hand("p2 f, p3 f", blinds=[2, 1, 0]), "complete", [1, -1, 0]),
        (hand("") | {"actions": []}, "unfinished", [-1, -2, 0]),
    ],
    ids=[
        *("nobody shows", "blanks are shown", "p1 mucks", "p2 mucks", "an unknown river", "a side pot"),
        *("one unknown stack", "a post above the blind", "blinds out of order", "no actions"),
    ],
)
def test_only_the_pots_that_the_record_decides_are_awarded(fields, ending, nets):
    playback = play_back(fields)
    assert (playback.ending, playback.nets) == (ending, nets)


@pytest.mark.parametrize(
    ("actions", "stated", "rake"),
    [
        (f"{ALL_IN}, p1 sm AsAh", [97.05, 0, 50], 2.95),
        (f"{ALL_IN}, p1 sm AsAh", [100.00000000000001, 0, 50], 0),
        (f"{ALL_IN}, p1 sm AsKh, p2 sm AhKs", [48.52, 48.53, 50], 2.95),
        (ALL_IN, [0, 95, 50], 5),
        ("p3 f, p1 cbr 10", [40, 48, 50], 0),
        ("p3 f, p1 cbr 10", [20, 77, 50], 3),
    ],
    ids=["cents", "a float's noise", "a split", "unknown cards", "as it stands", "as it went on"],
)
def test_what_the_winners_lack_is_the_rake(actions, stated, rake):
    playback = play_back(hand(actions, finishing_stacks=stated))
    assert (playback.disagreement, playback.rake) == (None, rake)
    assert playback.finishing_stacks == pytest.approx(stated)


@pytest.mark.parametrize(
    ("actions", "stated"),
    [
        (f"{ALL_IN}, p1 sm AsAh", [80, 0, 50]),
        (f"{ALL_IN}, p1 sm AsAh", [101, 0, 50]),
        (f"{ALL_IN}, p1 sm AsAh", [100, 0, 49]),
        (f"{ALL_IN}, p1 sm AsAh", [0, 97, 50]),
        (f"{ALL_IN}, p1 sm AsAh", [inf, 0, 50]),
        (ALL_IN, [0, 0, 150]),
        (ALL_IN, [60, 60, 50]),
        ("p3 f, p1 cbr 10", [40, 48, 62]),
    ],
)
def test_stacks_that_no_rake_explains_are_wrong(actions, stated):
    assert "but the rules give" in play_back(hand(actions, finishing_stacks=stated)).disagreement


def cash_hand(chance):
    """A deep hand of random moves by PokerKit, with newcomers' posts; it may stop anywhere."""
    count = chance.randint(3, 9)
    blinds = [1, 2, *chance.choices([0, 0, 0, -1, -2, -3], k=count - 2)]
    fields = hand("", [chance.choice([inf, 10_000])] * count, blinds) | {"actions": []}
    history = HandHistory(**fields)
    state, deck = history.create_state(), chance.sample([r + s for r in "23456789TJQKA" for s in "cdhs"], 52)
    for _ in range(count):
        state.deal_hole(deck.pop() + deck.pop())
    while state.status and chance.random() > 0.02:
        if state.can_burn_card():
            state.burn_card("??")
            state.deal_board("".join(deck.pop() for _ in range(1 if state.board_cards else 3)))
        elif state.can_show_or_muck_hole_cards():
            while state.can_show_or_muck_hole_cards():
                state.show_or_muck_hole_cards(True)
        elif (roll := chance.random()) < 0.15:
            state.complete_bet_or_raise_to()
        elif roll < 0.5 and state.checking_or_calling_amount:
            state.fold()
        else:
            state.check_or_call()
    return fields | {"actions": HandHistory.from_game_state(history.create_game(), state).actions}, state


def test_hands_with_posts_unknown_stacks_and_early_stops_agree_with_pokerkit():
    chance, reached = Random(16), Counter()
    for _ in range(120):
        with warnings.catch_warnings(action="ignore"):
            fields, state = cash_hand(chance)
        ours = play_back(fields)
        awards = [event for event in ours.events if event.type == "awarded"]
        if ours.ending == "complete" and state.status:
            continue  # it stopped at the showdown, which we play out
        if any(award.amount % len(award.winners) for award in awards):
            continue  # PokerKit gives odd chips by another rule
        assert (ours.nets, ours.ending) == (state.payoffs, "unfinished" if state.status else "complete"), (
            fields
        )
        reached[ours.ending, min(fields["blinds_or_straddles"]) < 0, inf in fields["starting_stacks"]] += 1
    assert len(reached) == 8, reached

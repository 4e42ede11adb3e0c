import json
import tomllib
from collections import Counter
from random import Random

import pytest

from felt.base.errors import BadInputError
from felt.games.poker.phh.action_player import ActionPlayer
from felt.games.poker.phh.playback import play_back
from support.needs import shared
from support.poker import pokerkit_hand
from support.rooms import felt

HAND = {
    "variant": "NT",
    "antes": [0, 0, 0],
    "blinds_or_straddles": [1, 2, 0],
    "min_bet": 2,
    "starting_stacks": [50, 50, 50],
    "actions": [
        "d dh p1 AsAh",
        "d dh p2 KsKh",
        "d dh p3 ????",
        "p3 f",
        "p1 cbr 50",
        "p2 cc",
        "d db 2c7d9h",
        "d db 3s",
        "d db Jc",
    ],
}


def edited(index, *actions, keep=True, **fields):
    return HAND | {
        "actions": [*HAND["actions"][:index], *actions, *HAND["actions"][index + 1 :] * keep],
        **fields,
    }


def reference():
    paths = sorted(shared("reference/holdem").glob("*/*.phh"))
    assert len(paths) > 200
    return paths


def test_every_reference_hand_ends_on_its_right_stacks():
    results = map(json.loads, felt("replay", "--json", *reference()).stdout.splitlines())
    for path, result in zip(reference(), results, strict=True):
        stated = tomllib.loads(path.read_text())["finishing_stacks"]
        halves = iter([0.5, -0.5])
        assert result["finishing_stacks"] == [
            stack + (next(halves) if stack % 1 else 0) for stack in stated
        ], path.name


def test_every_listed_decision_has_its_call_and_smallest_raise_and_refuses_less():
    decisions = 0
    for path in reference():
        fields = tomllib.loads(path.read_text())
        turns = play_back(fields).turns
        for index, to_call, least in fields.get("_legal", ()):
            turn, decisions = turns[index], decisions + 1
            assert (turn.to_call, turn.min_to) == (to_call, least), f"{path.name}, action {index}"
            too_small = least - 1 if least else fields["starting_stacks"][turn.seat]
            with pytest.raises(BadInputError, match=rf"Action {index} .*(at least|may not raise)"):
                play_back(
                    fields | {"actions": [*fields["actions"][:index], f"p{turn.seat + 1} cbr {too_small}"]}
                )
    assert decisions > 500


@pytest.mark.parametrize(
    ("fields", "stacks"),
    [
        (HAND, [100, 0, 50]),
        (edited(0, "D DH P1 a♠ A♥  # rockets", "", "# a comment"), [100, 0, 50]),
        (edited(5, "p2 cc", "p1 sm", "p2 sm -"), [0, 100, 50]),
        (edited(0, "d dh p1 ????"), [0, 100, 50]),
        (edited(0, "d dh p1 ????", *HAND["actions"][1:], "p1 sm 10sTh", keep=False), [0, 100, 50]),
        (
            edited(
                4,
                "p1 cbr 0.5",
                blinds_or_straddles=[0.01, 0.02, 0],
                min_bet=0.02,
                starting_stacks=[0.5, 0.75, 1],
            ),
            [1, 0.25, 1],
        ),
        (edited(3, "p1 f", "p2 f", keep=False, blinds_or_straddles=[1, 2, 4]), [49, 48, 53]),
    ],
    ids=["plain", "as typed", "a muck", "never shown", "shown late", "cents", "a straddle"],
)
def test_a_hand_is_played_and_not_trusted(fields, stacks):
    assert (play_back(fields).finishing_stacks, play_back(fields).disagreement) == (stacks, None)
    assert "but the rules give" in play_back(fields | {"finishing_stacks": [50, 50, 50]}).disagreement


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        (HAND | {"variant": "FT"}, "only 'NT'"),
        (HAND | {"antes": [0]}, "antes has 1 entries"),
        (HAND | {"starting_stacks": [50, float("nan"), 50]}, "starting_stacks"),
        (edited(3, "p1 f"), "Action 3 .* it is p3's turn"),
        (edited(3, "d db 2d3d4d"), "Action 3 .* it is p3's turn"),
        (edited(3, "p9 f"), "only 3 players"),
        (edited(3, "p3 dance"), "Action 3 .* no action"),
        (edited(4, "p1 cbr 3"), "Action 4 .* the least is 4"),
        (edited(4, "p1 cbr 51"), "Action 4 .* the most is 50"),
        (edited(5, "p2 cbr 50"), "Action 5 .* may not raise"),
        (edited(1, "d dh p2 AsKh"), "Action 1 .* As has been dealt already"),
        (edited(7, "d db 2c"), "Action 7 .* 2c has been dealt already"),
        (edited(7, "d db 3s4s"), "Action 7 .* has 1 card"),
        (edited(7, "d db 1s"), "Action 7 .* not a card"),
        (edited(8, "d db Jc", "p1 sm 4d4h"), "Action 9 .* not the cards that were dealt"),
        (edited(8, "d db Jc", "p1 cc"), "Action 9 .* the hand is over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_illegal_hand_is_refused_by_its_index_and_the_rule(fields, error):
    with pytest.raises(BadInputError, match=error):
        play_back(fields)


def test_a_slip_in_a_shown_suit_is_borne_only_if_it_cannot_matter():
    def shown(cards, board):
        return edited(0, "d dh p1 ????", *HAND["actions"][1:6], *board, f"p1 sm {cards}", keep=False)

    assert "any other suit" in play_back(shown("2cAd", ["d db 2c7d9h", "d db 3s", "d db Jc"])).warning
    with pytest.raises(BadInputError, match="2c has been dealt already"):
        play_back(shown("2cAd", ["d db 2c7d9d", "d db 3d", "d db Jc"]))


def departure(fields, ours):
    """Which of PokerKit's known departures from our rules this hand runs into, by what happened in it."""
    count, antes, stacks = len(fields["antes"]), fields["antes"], fields["starting_stacks"]
    big, blind = stacks[0 if count == 2 else 1], fields["min_bet"]
    if big < blind + antes[1]:
        return (
            "a big-blind ante before the blind"
            if len(set(antes)) > 1
            else "a lower call under a short big blind"
        )
    bet, raised = blind, False
    for event in ours:
        if event.type == "turned":
            bet, raised = 0, False
        elif event.type == "raised":
            if event.to - bet < blind and not raised:
                return "a short first bet or raise reopens the betting"
            bet, raised = event.to, True
    return None


@pytest.mark.long("2000")
@pytest.mark.parametrize("hands", [200, 2000])
def test_short_stacked_hands_agree_with_pokerkit(hands):
    chance, verdicts = Random(4), Counter()
    for _ in range(hands):
        fields, legal = pokerkit_hand(chance)
        verdicts[compare(fields, legal)] += 1
    assert verdicts["agree"] > 0.8 * hands


def longest_legal(fields):
    """Our events for as much of the hand as we accept."""
    events = []
    with pytest.MonkeyPatch.context() as patch:
        record = ActionPlayer._record
        patch.setattr(
            ActionPlayer, "_record", lambda self, event: (events.append(event), record(self, event))
        )
        try:
            return play_back(fields), events
        except BadInputError:
            return None, events


def compare(fields, legal):
    ours, events = longest_legal(fields)
    decided_alike = (
        ours
        and ours.ending == "complete"
        and all((turn.to_call, turn.min_to) == legal[index] for index, turn in ours.turns.items())
    )
    if decided_alike and not ours.disagreement:
        return "agree" if ours.turns.keys() == legal.keys() else "a lone player is asked to check"
    if name := departure(fields, events):
        return name
    shared_pots = [e for e in events if e.type == "awarded" and e.amount % len(e.winners)]
    assert decided_alike and shared_pots, (fields, legal)
    apart = [abs(a - b) for a, b in zip(ours.finishing_stacks, fields["finishing_stacks"], strict=True)]
    assert max(apart) <= sum(e.amount % len(e.winners) for e in shared_pots), fields
    return "odd chips to one winner, or pots merged"

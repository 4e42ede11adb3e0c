"""Who shows, who mucks, what stays secret, and how a win is told."""

import tomllib
from pathlib import Path

import pytest
from msgspec.structs import replace

from felt.audit.replay import ReplayError
from felt.audit.scenario import play_scenario
from felt.audit.verifier import Verifier
from felt.base.errors import RefusedError
from felt.base.records import encode
from felt.cards import new_deck
from felt.engine.commands import EndShowing, Show
from felt.engine.menu import build_menu
from felt.engine.views import view
from felt.presentation.painter import Painter
from support.cash import check_down, hand, nets, story
from support.proofs import Parlour, checked
from support.tables import replayed, through_json

DRY = "2c 7d 9h 3s Jc"
ACES, KINGS, QUEENS = "As Ah", "Ks Kh", "Qs Qh"
TO_THE_RIVER = "call call check " + "check " * 6


def showdown(events):
    return [f"{event.type} {event.seat}" for event in events if event.type in ("showed", "mucked")]


def scenario(name, base):
    fields = tomllib.loads((Path(__file__).with_name("scenarios") / f"{name}.toml").read_text("utf-8"))
    played = play_scenario(fields | {"rules": {"base": base}}, build_menu({}))
    assert played.error is None
    return played.events


def test_the_rivers_bettor_shows_first_and_the_beaten_caller_mucks_but_not_in_holdem():
    assert showdown(scenario("show-order", "cash")) == ["showed 1", "mucked 0"]
    assert showdown(scenario("show-order", "holdem")) == ["showed 0", "showed 1"]


def test_all_in_hands_are_shown_before_the_flop_but_in_holdem_after_the_river():
    for base, order in ("cash", ["showed"] * 2 + ["turned"] * 3), ("holdem", ["turned"] * 3 + ["showed"] * 2):
        assert [e.type for e in scenario("all-in-face-up", base) if e.type in order] == order


@pytest.mark.parametrize(
    ("holes", "moves", "order"),
    [
        ([KINGS, QUEENS, ACES], TO_THE_RIVER, ["showed 0", "mucked 1", "showed 2"]),
        ([KINGS, QUEENS, ACES], TO_THE_RIVER + "10 20", ["showed 1", "showed 2", "mucked 0"]),
        (
            [ACES, KINGS, QUEENS],
            "call call check check check check check 10",
            ["showed 0", "mucked 1", "mucked 2"],
        ),
        ([ACES, "Ad Ac", QUEENS], TO_THE_RIVER, ["showed 0", "showed 1", "mucked 2"]),
    ],
    ids=["no bet", "a raise", "a bet on the turn", "a tie"],
)
def test_hands_are_shown_in_order_unless_a_shown_one_beats_them(holes, moves, order):
    assert showdown(check_down(hand(holes, DRY, moves)).log) == order


def test_a_hand_that_loses_the_main_pot_is_shown_if_it_can_win_a_side_pot():
    played = check_down(hand([ACES, KINGS, QUEENS], DRY, "200 call call", stacks=[100, 500, 500]))
    assert (showdown(played.log), nets(played)) == (["showed 0", "showed 1", "mucked 2"], [200, 0, -200])
    assert [line for line in story(played) if " wins " in line] == [
        "p0 wins 300 with a pair of aces.",
        "p1 wins 200 from side pot 1 with a pair of kings.",
    ]


def test_hands_stay_down_while_two_can_bet_and_turn_up_once_they_cannot():
    played = hand([ACES, KINGS, QUEENS], DRY, "200 call call", stacks=[100, 300, 500])
    assert showdown(played.log) == []
    played.move("raise", 100)
    events = [event.type for event in played.move("call") if event.type in ("showed", "turned", "mucked")]
    assert events == ["showed"] * 3 + ["turned"] * 2
    assert "p0 wins 300 with a pair of aces." in story(played)


def test_a_winner_whom_nobody_called_may_show_and_one_who_folded_may_not():
    played = hand([ACES, KINGS, QUEENS], DRY, "fold 30 fold")
    assert (played.state.may_show, showdown(played.log)) == ({0}, [])
    with pytest.raises(RefusedError):
        played.do(Show(1, 99))
    assert showdown(played.do(Show(0, 99))) == ["showed 0"]
    assert {"p0 wins 20 from the pot.", "p0 shows As Ah."} <= set(story(played))
    assert replayed(through_json([view(event, None) for event in played.log], "holdem")) == 1


def test_the_table_shows_a_muck_until_the_hand_is_shown_after_all():
    played, painter = check_down(hand([ACES, KINGS], DRY)), Painter("holdem", 9)
    for event in played.log:
        painter.add(view(event, None))
    place = painter.scene.places[1]
    assert (place.note, place.hands[0].cards) == ("Mucked", ["??", "??"])
    for event in played.do(Show(1, 99)):
        painter.add(view(event, None))
    assert (place.note, place.hands[0].cards) == ("", ["Ks", "Kh"])


@pytest.mark.parametrize(
    ("loser", "winner", "board", "words"),
    [
        ("Ks Kh", "As 5d", "Ah 5c 9d 2s Jc", "two pair, aces and fives"),
        ("Ad Qh", "As Kd", "Ah 5c 9d 2s 7c", "a pair of aces, king kicker"),
        ("Ad 3h", "As 8d", "Ah Kc Qd 2s 7c", "a pair of aces, eight kicker"),
        ("Ks Qh", "As 3d", "4h 6c 9d 2s Jc", "ace high"),
        ("Ks Kh", "6s 6d", "Ah 6c 9d 2s Jc", "three of a kind, sixes"),
        ("Ks Kh", "As 3d", "4h 5c 9d 2s Jc", "a straight, five high"),
        ("Qh 3h", "Kh 4h", "Ah 6h 9h 2s Jc", "a flush, ace high, king kicker"),
        ("Ks Kh", "2h 2d", "9h 6c 9d 2s Jc", "a full house, twos full of nines"),
        ("Ks 3h", "As 2d", "9h 9c 9d 9s Jc", "four of a kind, nines, ace kicker"),
        ("Ks Kh", "5h 6h", "7h 8h 9h 2s 2c", "a straight flush, nine high"),
        ("9s 9h", "Ah Kh", "Qh Jh Th 2s 2c", "a royal flush"),
    ],
)
@pytest.mark.parametrize("base", ["cash", "holdem"])
def test_a_win_is_told_with_its_hand_and_with_the_kicker_if_that_decided(base, loser, winner, board, words):
    assert f"p1 wins 20 with {words}." in story(check_down(hand([loser, winner], board, base=base)))


def test_no_kicker_is_told_for_a_tie_or_against_a_hand_that_is_not_in_the_pot():
    tied = check_down(hand(["Ad Kh", "As Kd"], "Ah 5c 9d 2s 7c"))
    assert "p1 wins 10 with a pair of aces." in story(tied)
    played = hand(["Ad Qh", "As Kd", "3s 3h"], "Ah 5c 9d 2s 7c", "200 call call", stacks=[100, 200, 200])
    assert [line for line in story(played) if " wins " in line] == [
        "p1 wins 300 with a pair of aces, king kicker.",
        "p1 wins 200 from side pot 1 with a pair of aces.",
    ]


def evening(base):
    """Every other hand that may be shown is."""
    parlour = Parlour(base).join("ann", "bob", "cy", None)
    for number in range(6):
        parlour.play(moves=("check", "call") if number < 4 else ("fold",))
        for seat in sorted(parlour.state.may_show or ())[: number % 2]:
            parlour.do(Show(seat, 0))
        parlour.do(EndShowing()) if parlour.state.may_show else None
        parlour.talk()
    return parlour


@pytest.mark.parametrize("base", ["cash", "omaha"])
def test_mucked_cards_and_their_proofs_reach_nobody_else_and_every_view_verifies(base):
    parlour, secrets = evening(base), 0
    for viewer in ("ann", "bob", "cy", None):
        seen = parlour.seen_by(viewer)
        for dealt in (event for event in parlour.log if event.type == "dealt"):
            events = [event for event in seen if event.round == dealt.round]
            shown = {event.seat for event in events if event.type == "showed"}
            proved = {event.position for event in events if event.type == "proved" and event.salt}
            for index, hole in enumerate(dealt.hands):
                if hole.name != viewer and hole.seat not in shown:
                    secrets += f"mucked {hole.seat}" in showdown(events)
                    assert not any(f'"{card}"'.encode() in encode(events) for card in hole.cards)
                    assert not proved & set(range(index, 3 * len(hole.cards), 3))
        # A spectator sees no card of the fifth hand, and of the sixth only those shown after its results.
        proofs = ["verified"] * 4 + ["verified" if viewer else "unproven", "verified"]
        assert [verdict.proof for verdict in checked(seen)] == proofs
        assert [verdict.proof for verdict in parlour.verdicts(viewer)] == proofs
    assert secrets


@pytest.mark.parametrize("is_last", [False, True])
def test_a_false_hand_that_is_shown_after_the_results_fails_the_round(is_last):
    parlour = Parlour("cash").join("ann", "bob").play(moves=("fold",))
    parlour.do(Show(*parlour.state.may_show, 0))
    verifier = Verifier()
    verifier.begin(parlour.state.rules, None)
    for event in parlour.seen_by(None):
        if event.type == "showed":
            event = replace(event, cards=tuple(card for card in new_deck() if card not in event.cards)[:2])
        if event.round == 1 or not is_last:
            verifier.add(event)
    if is_last:
        verifier.finish()
    assert "not the card that was committed" in verifier.verdicts[1].reason


def test_a_dealer_who_mucks_the_best_hand_is_caught_by_its_owners_replay():
    played = check_down(hand([ACES, KINGS], DRY))
    dealt = next(event for event in played.log if event.type == "dealt")
    better = replace(dealt.hands[1], cards=tuple(card for card in new_deck() if card in ("Js", "Jh")))
    forged = [replace(e, hands=(dealt.hands[0], better)) if e is dealt else e for e in played.log]
    with pytest.raises(ReplayError, match=r"\(mucked\) stands where the rules give a 'showed'"):
        replayed([view(event, "p1") for event in forged])

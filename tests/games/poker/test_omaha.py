"""What Omaha does otherwise than hold'em."""

import json
import warnings
from collections import Counter
from random import Random

import pytest
from pokerkit import Automation, Mode, PotLimitOmahaHoldem

from felt.base.errors import RefusedError
from felt.base.limits import MAX_CHIPS, MAX_COMMAND_ID, MAX_REPLY_BYTES, MAX_RULES_NAME_CHARACTERS, MAX_SEATS
from felt.cards import new_deck, parse_cards
from felt.engine.views import view
from felt.games.poker.bot import equity
from felt.games.poker.events import HoldemDealt, HoleCards, Positions
from felt.games.poker.ranking import best_hand, playable
from felt.presentation.painter import Painter
from felt.protocol.replies import event_datagrams, wire_event
from support import second_verifier
from support.cash import check_down, hand, nets, story
from support.poker import always_call, big_blinds_won
from support.proofs import Parlour

HOLES = ["As Ah 4c 4d", "Ks Kh 5c 5d", "Qs Qh 6c 6d"]
DRY = "2c 7d 9h Ts Jc"


def omaha(moves="", stacks=None, holes=HOLES, board=DRY, **rules):
    return hand(holes, board, moves, stacks, base="omaha", **rules)


@pytest.mark.parametrize(
    ("hole", "board", "best"),
    [
        ("Ah Kc Qc Jd", "2h 5h 7h 9h 3s", "high card (Ah Kc 9h 7h 5h)"),
        ("Ah Kh Qh Jh", "2h 5h 7c 9c 3s", "high card (Ah Kh 9c 7c 5h)"),
        ("As Ah Ad Ac", "2h 5d 7c 9c Js", "pair (As Ah Js 9c 7c)"),
        ("As Kh 3d 2c", "9h 9d 9c 9s Js", "three of a kind (9h 9d 9c As Kh)"),
        ("Ts 2h 2d 3c", "5h 6d 7c 8s 9s", "pair (2h 2d 9s 8s 7c)"),
        ("As 2h Kd Kc", "3h 4d 5c", "straight (5c 4d 3h 2h As)"),
        ("2s 2h Ad Kc", "", "pair (2s 2h)"),
    ],
)
def test_a_hand_is_exactly_two_hole_cards_and_three_of_the_board(hole, board, best):
    assert str(best_hand(playable(parse_cards(hole), parse_cards(board)))) == best


def test_one_card_of_the_suit_makes_no_flush_at_the_showdown():
    played = check_down(omaha(holes=["Ah Kc Qc Jd", "2s 2d 8c 8d"], board="2h 5h 7h 9h 3s"))
    assert "p1 wins 20 with three of a kind, twos." in story(played)


@pytest.mark.parametrize(
    ("moves", "stacks", "most"),
    [
        ("", None, 35),
        ("35", None, 115),
        ("call", None, 40),
        ("call call check", None, 30),
        ("call call check 30", None, 120),
        ("", [1000, 4, 1000], 35),
        ("", [1000, 1000, 25], 25),
    ],
)
def test_the_most_is_a_call_and_then_a_raise_by_the_pot(moves, stacks, most):
    played = omaha(moves, stacks)
    with pytest.raises(RefusedError, match=str(most)):
        played.move("raise", most + 1)
    assert played.move("raise", most)[0].all_in == (most == 25)


@pytest.mark.parametrize(
    ("stacks", "most", "all_in"), [([1000, 4, 1000], 35, False), ([99, 99, 25], 25, True)]
)
def test_the_largest_raise_is_offered_as_all_in_only_if_it_is(stacks, most, all_in):
    played, painter = omaha(stacks=stacks), Painter("omaha", 9)
    for event in played.log:
        painter.add(view(event, "p2"))
    sizing = painter.display.ask(played.state.turn, painter.scene).sizing
    assert (sizing.most, sizing.all_in, sizing.presets[-1]) == (most, all_in, ("Pot", 35, "p"))


def test_nine_players_cards_are_proved_one_by_one_and_a_second_verifier_agrees():
    parlour = Parlour("omaha").join(*(f"p{seat}" for seat in range(9))).play(moves=("check", "call"))
    assert [verdict.proof for verdict in parlour.verdicts("p3")] == ["verified"]
    assert parlour.largest <= MAX_REPLY_BYTES
    for viewer in (None, "p3", ...):
        log = [json.loads(line) for line in parlour.export(viewer).splitlines()]
        assert second_verifier.verdicts(log) == {1: "verified"}


def test_the_largest_deal_fits_a_datagram():
    name, cards = '"' * 16 + "🂡" * 4, parse_cards("As Ah Ad Ac")  # quotes double in JSON
    dealt = HoldemDealt(
        hands=[HoleCards(seat=seat, name=name, cards=cards) for seat in range(MAX_SEATS)],
        button=8,
        blinds=(MAX_CHIPS, MAX_CHIPS),
        positions=Positions(button=8, small=0, big=1),
        seq=10**9,
        round=10**8,
        at=10**12,
    )
    table = "r" * MAX_RULES_NAME_CHARACTERS + "-6399999"
    datagrams = event_datagrams(table, 10**9, [wire_event(dealt)], ok=MAX_COMMAND_ID)
    assert max(map(len, datagrams)) <= MAX_REPLY_BYTES


def test_the_bot_counts_only_hands_that_omaha_allows():
    lone_ace, board = parse_cards("Ah Kc Qc Jd"), parse_cards("2h 5h 7h 9h 3s")
    assert equity(lone_ace, board, 1, Random(1)) < 0.2
    assert equity(parse_cards("Ah Kh Qc Jd"), board, 1, Random(1)) > 0.9


@pytest.mark.long("300")
@pytest.mark.parametrize("hands", [100, 300])
def test_the_bot_wins_by_more_than_chance(hands):
    margin, interval = big_blinds_won(always_call, seats=2, hands=hands, seed=1, base="omaha")
    assert margin - interval > 0


def against_pokerkit(chance):
    """Plays a short-stacked hand of random moves in both, and says how they differ, if in a known way."""
    count, ante = chance.randint(2, 9), chance.choice([0, 0, 1, 3])
    stacks = [chance.randint(1, chance.choice([120, 1000])) for _ in range(count)]
    deck = chance.sample(new_deck(), 52)
    holes, board = [deck[4 * seat : 4 * seat + 4] for seat in range(count)], deck[-5:]
    ours = omaha("", stacks, [" ".join(hole) for hole in holes], " ".join(board), ante=ante)
    manual = {Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING}
    theirs = PotLimitOmahaHoldem.create_state(
        tuple(set(Automation) - manual), True, ante, (5, 10), 10, stacks, count, mode=Mode.TOURNAMENT
    )
    for seat, hole in enumerate(holes):
        theirs.deal_hole("".join(hole), seat)
    while theirs.status:
        turn = ours.state.turn
        if theirs.can_burn_card():
            theirs.burn_card("??")
        elif theirs.can_deal_board():
            dealt = len(theirs.board_cards)
            theirs.deal_board("".join(board[dealt : dealt + (1 if dealt else 3)]))
        elif not theirs.checking_or_calling_amount and sum(map(is_able(theirs), range(count))) == 1:
            theirs.check_or_call()  # it asks a player who has nobody to bet against
        elif turn and (turn.seat, turn.to_call, turn.min_to, turn.max_to) == choices(theirs):
            move_both(ours, theirs, chance)
        else:
            return departure(ours, turn and choices(theirs))
    if ours.state.turn:
        return departure(ours, None)
    apart = [abs(a + net - b) for a, net, b in zip(stacks, nets(ours), theirs.stacks, strict=True)]
    assert max(apart) <= sum(e.amount % len(e.winners) for e in ours.log if e.type == "awarded")
    return "odd chips" if any(apart) else "agree"


def is_able(state):
    return lambda seat: state.statuses[seat] and state.stacks[seat] > 0


def choices(state):
    least = state.min_completion_betting_or_raising_to_amount
    most = state.max_completion_betting_or_raising_to_amount
    return state.actor_index, state.checking_or_calling_amount, least or 0, most or 0


def move_both(ours, theirs, chance):
    turn, roll = ours.state.turn, chance.random()
    if roll < 0.3 and turn.max_to:
        to = chance.choice([turn.min_to, turn.max_to, chance.randint(turn.min_to, turn.max_to)])
        ours.move("raise", to)
        theirs.complete_bet_or_raise_to(to)
    elif roll > 0.75 and turn.to_call:
        ours.move("fold")
        theirs.fold()
    else:
        ours.move(turn.actions[1])
        theirs.check_or_call()


def departure(ours, their_choices):
    """Which of the differences on the rules page has just been met. Any other fails."""
    turn, street = ours.state.turn, ours.log
    if flops := [event.seq for event in ours.log if event.type == "turned"]:
        street = ours.log[flops[-1] :]
    elif sum(e.amount for e in street if e.type == "posted" and e.kind != "ante") < 15:
        return "a short blind"
    first = next((event for event in street if event.type == "raised"), None)
    assert first and first.to < (10 if flops else 20), (turn, their_choices)
    assert (turn.seat, turn.to_call, turn.max_to) == (*their_choices[:2], 0)
    return "a short first bet or raise reopens the betting"


@pytest.mark.long("2000")
@pytest.mark.parametrize("hands", [100, 2000])
def test_random_hands_agree_with_pokerkit_but_for_the_stated_differences(hands):
    chance = Random(4)
    with warnings.catch_warnings(action="ignore"):
        verdicts = Counter(against_pokerkit(chance) for _ in range(hands))
    print(verdicts)
    assert verdicts["agree"] > 0.8 * hands

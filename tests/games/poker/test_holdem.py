import pytest

from felt.base.errors import BadInputError, RefusedError
from felt.cards import parse_cards
from felt.engine.clocks import Clocks
from felt.engine.commands import Buy, EndTurn, Leave, Ready, Sit, Start, StartRound, Stay
from felt.games.poker.ranking import best_hand, place
from support.tables import Played

DRY = "2c 7d 9h 3s Jc"
HOLES = ["As Ah", "Ks Kh", "Qs Qh", "4d 5h", "4c 6h"]


def deck(holes, board=DRY):
    return " ".join([hole.split()[n] for n in (0, 1) for hole in holes]) + f" {board} "


def hand(stacks, holes=HOLES, board=DRY, **rules):
    """Seat 0 is on the button's left, and the last seat has the button."""
    played = Played(
        deck(holes[: len(stacks)], board), **{"base": "holdem", "min_buy_in": 1, "max_buy_in": 10**6, **rules}
    )
    for seat, chips in enumerate(stacks):
        played.sit(f"p{seat}", chips=chips)
    played.ready(*range(len(stacks)))
    return played


def act(played, moves):
    for move in moves.split():
        played.move(*(("raise", int(move)) if move.isdigit() else (move,)))
    return played.state.turn


def check_down(played):
    while played.state.turn:
        played.move(played.state.turn.actions[1])
    return [event.chips for event in played.log if event.type == "settled"]


def events(played, kind, *fields):
    return [tuple(getattr(event, field) for field in fields) for event in played.log if event.type == kind]


def test_a_short_all_in_does_not_reopen_the_betting():
    turn = act(hand([19, 100, 16, 100], small_blind=1, big_blind=2), "16 call 19 call")
    assert (turn.seat, turn.actions, turn.to_call) == (3, ("fold", "call"), 3)


def test_short_all_ins_that_add_up_to_a_full_raise_do():
    turn = act(hand([200, 900, 900, 150]), "100 150 200 call")
    assert (turn.seat, turn.min_to) == (2, 290)


def test_a_raise_is_at_least_the_last_full_one_though_its_maker_is_nearly_all_in():
    played = hand([200, 900, 900], small_blind=10, big_blind=20)
    assert act(played, "100 180").min_to == 260
    for to in (259, 901, None):
        with pytest.raises(RefusedError, match="between 260 and 900"):
            played.move("raise", to)


def test_a_short_all_in_is_always_allowed():
    turn = act(hand([29, 100, 100]), "22")
    assert (turn.min_to, turn.max_to) == (29, 29)


def test_the_big_blind_keeps_the_option_after_limps():
    turn = act(hand([100, 100, 100]), "call call")
    assert (turn.seat, turn.actions) == (1, ("fold", "check", "raise"))


def test_heads_up_the_button_posts_the_small_blind_and_acts_first_and_then_last():
    played = hand([100, 100])
    assert events(played, "posted", "seat", "amount") == [(1, 5), (0, 10)]
    assert (played.state.turn.seat, act(played, "call check").seat) == (1, 0)


def test_a_short_big_blind_costs_the_others_the_full_blind():
    assert hand([100, 3, 100]).state.turn.to_call == 10


def test_a_player_with_nobody_to_bet_against_is_not_asked():
    played = hand([3, 100])
    assert (events(played, "turn"), check_down(played)) == ([], [6, 97])


@pytest.mark.parametrize(
    ("rules", "posts"),
    [
        ({"ante": 4}, [("ante", 4), ("big_blind", 8)]),
        ({"big_blind_ante": 4}, [("big_blind", 10), ("ante", 2)]),
    ],
)
def test_an_ante_for_all_comes_before_the_blind_and_a_big_blind_ante_after(rules, posts):
    posted = events(hand([100, 12, 100], **rules), "posted", "seat", "kind", "amount")
    assert [(kind, amount) for seat, kind, amount in posted if seat == 1] == posts


def test_an_all_in_wins_only_the_main_pot():
    played = hand([100, 500, 500])
    act(played, "300 call call")
    assert check_down(played) == [300, 600, 200]
    assert events(played, "awarded", "pot", "amount") == [(0, 300), (1, 400)]


def test_an_uncalled_bet_comes_back_and_nobody_shows():
    played = hand([100, 100, 100])
    act(played, "call call check 50 fold fold")
    assert (events(played, "returned", "amount"), events(played, "awarded", "amount")) == ([(50,)], [(30,)])
    assert (check_down(played), events(played, "showed")) == ([120, 90, 90], [])


def test_three_who_tie_share_equally():
    played = hand([10_100] * 3, ["2s 3h", "2d 3c", "2h 3d"], "As Ks Qs Js Ts")
    act(played, "10100 call call")
    assert (events(played, "awarded", "amount"), check_down(played)) == ([(30_300,)], [10_100] * 3)


def test_odd_chips_go_one_each_from_the_buttons_left():
    played = hand([100] * 4, ["4s 4h", "2s 3h", "2d 3c", "2h 3d"], "As Ks Qs Js Ts")
    act(played, "call call fold")
    assert check_down(played) == [95, 102, 102, 101]


def rank(hole, board):
    return place(parse_cards(f"{hole} {board}"))


def test_the_wheel_is_the_lowest_straight():
    board = "3c 4d 5h Kc 9s"
    assert rank("6s 2h", board) < rank("As 2d", board) < rank("Ks Kh", board)


def test_only_the_best_five_cards_count():
    assert rank("Jc Td", "6s Qh Ad 6c As") == rank("3c 3d", "6s Qh Ad 6c As")


@pytest.mark.parametrize(
    ("cards", "name", "points"),
    [
        ("As Ks Qs Js Ts 2d 2c", "royal flush (As Ks Qs Js Ts)", 100),
        ("As 2s 3s 4s 5s Kd Kc", "straight flush (5s 4s 3s 2s As)", 90),
        ("2s 2h 2d 2c 3s 3d 3h", "four of a kind (2s 2h 2d 2c 3s)", 80),
        ("2s 2h 2d 3c 3s 9d Kh", "full house (2s 2h 2d 3s 3c)", 70),
        ("2s 3s 4s 5s 7s 6d Kh", "flush (7s 5s 4s 3s 2s)", 60),
        ("As 2h 3d 4c 5s 9d Kh", "straight (5s 4c 3d 2h As)", 50),
        ("2s 2h 2d 4c 3s", "three of a kind (2s 2h 2d 4c 3s)", 40),
        ("2s 2h 3d 3c 4s", "two pair (3d 3c 2s 2h 4s)", 30),
        ("2s 2h 3d 4c 5s", "pair (2s 2h 5s 4c 3d)", 20),
        ("2s 3h 4d 5c 7s", "high card (7s 5c 4d 3h 2s)", 7),
        ("As Kd", "high card (As Kd)", 14),
    ],
)
def test_hands_are_named_with_their_five_cards_and_points(cards, name, points):
    assert (str(best := best_hand(parse_cards(cards))), best.points) == (name, points)


def test_a_duplicate_card_is_never_ranked():
    with pytest.raises(BadInputError, match="twice"):
        rank("As As", "2c 7d 9h")


def test_the_clock_checks_or_folds_and_one_who_leaves_folds():
    played = hand([100, 100, 100])
    assert played.do(EndTurn())[0].type == "folded"
    act(played, "call")
    assert played.do(EndTurn())[0].type == "checked"
    assert [event.type for event in played.do(Leave(0, 99))][:2] == ["leaving", "folded"]


def test_the_first_button_is_drawn_and_then_moves_on():
    firsts = set()
    for seed in range(20):
        played = Played(seed=seed, base="holdem").sit("a", "b", "c")
        for _ in range(3):
            played.ready(0, 1, 2)
            act(played, "fold fold")
        (first,), *rest = events(played, "dealt", "button")
        assert rest == [((first + 1) % 3,), ((first + 2) % 3,)]
        firsts.add(first)
    assert firsts == {0, 1, 2}


def refused(played, command):
    with pytest.raises(RefusedError) as caught:
        played.do(command)
    return caught.value.code


def test_a_cash_game_keeps_to_its_buy_in():
    played = Played(base="holdem").sit("a", chips=900)
    assert [refused(played, Sit("b", 9, chips)) for chips in (199, 1001)] == ["bad_amount"] * 2
    assert (refused(played, Buy(0, 1, 101)), played.do(Buy(0, 1, 100))[0].chips) == ("bad_amount", 1000)


def test_a_freezeout_waits_for_as_many_as_were_asked_for_or_for_its_openers_word():
    played = Played(base="freezeout").sit("a", players=3)
    assert refused(played, Start(0, 1)) == "not_now"
    played.sit("b", players=2).ready(0, 1)
    assert (played.state.play, refused(played, Start(1, 99))) == (None, "illegal")
    assert [event.type for event in played.do(Start(0, 99))][:2] == ["started", "dealt"]
    assert [refused(played, command) for command in (Sit("c", 99, 1000), Buy(0, 100, 5))] == [
        "table_full",
        "illegal",
    ]


def test_a_freezeout_goes_on_by_itself_with_rising_blinds_and_ends_with_places():
    played = Played(deck(HOLES[:3]).removesuffix(f"{DRY} ") + deck(HOLES[:3]), base="freezeout").sit(
        "a", "b", "c", players=3
    )
    played.ready(0, 1, 2)
    act(played, "fold fold")
    assert refused(played, Ready(0, 99, 2, None)) == "not_now"
    assert Clocks(played.table, 0).next() == (3, StartRound())
    played.do(StartRound())
    act(played, "995 1005 call")
    assert events(played, "dealt", "blinds") == [((5, 10),), ((10, 20),)]
    assert events(played, "placed", "name", "place") == [("a", 3), ("c", 2), ("b", 1)]
    assert events(played, "left", "chips") == [(0,), (0,), (3000,)]
    assert played.sit("next").table.free_seats == 8


def test_one_who_leaves_a_freezeout_is_blinded_away_unless_they_come_back():
    played = Played(base="freezeout").sit("a", "b", players=2)
    played.ready(0, 1)
    played.do(Leave(0, 99))
    played.do(Stay(0))
    assert not played.state.seats[0].leaving
    played.do(Leave(0, 100))
    while played.state.seats:
        played.move(played.state.turn.actions[1]) if played.state.turn else played.do(StartRound())
    assert {seat for (seat,) in events(played, "called", "seat") + events(played, "checked", "seat")} == {1}
    assert sorted(events(played, "left", "chips")) == [(0,), (2000,)]

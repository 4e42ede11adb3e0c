import pytest

from felt.base.errors import RefusedError
from felt.base.limits import PRESENCE_SECONDS
from felt.engine.clocks import Clocks
from felt.engine.commands import Buy, ChangeRules, EndTurn, Leave, Move, Ready, Sit, StartRound
from felt.engine.events import Departure, Left
from felt.engine.menu import build_rules
from felt.presentation.painter import Painter
from felt.presentation.story import Narrator
from support.tables import Played

TWO_HANDS = "T 9 7 8 8 T"  # 18 and 17 against 17


def types(events):
    return [event.type for event in events]


def refusal(played, command):
    seq = played.state.seq
    with pytest.raises(RefusedError) as caught:
        played.do(command)
    assert played.state.seq == seq
    return caught.value.code


def test_the_deal_waits_for_everyone_and_for_enough_players():
    played = Played(TWO_HANDS, base="classic").sit("ann")
    assert types(played.ready(0)) == ["readied"]
    assert refusal(played, StartRound()) == "not_now"
    assert types(played.sit("bob").ready(1)) == ["readied", "dealt", "turn"]


@pytest.mark.parametrize(
    ("bet", "code"), [(9, "bad_amount"), (501, "bad_amount"), (None, "bad_amount"), (101, "no_funds")]
)
def test_a_bet_must_fit_the_limits_and_the_stack(bet, code):
    assert refusal(Played().sit("ann", chips=100), Ready(0, 1, 1, bet)) == code


def test_each_wrong_moment_has_its_own_refusal():
    played = Played(TWO_HANDS, seats=3).sit("ann", "bob")
    assert refusal(played, Move(0, 1, 1, "hit")) == "not_now"
    assert refusal(played, Ready(0, 1, 2, 10)) == "not_now"
    played.ready(0)
    assert refusal(played, Ready(0, 99, 1, 10)) == "not_now"
    played.ready(1)
    turn = played.sit("cy").state.turn.seq
    assert refusal(played, Ready(2, 1, 1, 10)) == "not_now"
    assert refusal(played, Move(1, 99, turn, "hit")) == "not_your_turn"
    assert refusal(played, Move(0, 99, turn - 1, "hit")) == "stale"
    assert refusal(played, Move(0, 99, turn, "split")) == "illegal"
    assert refusal(played, Buy(0, 99, 5)) == "not_now"
    assert refusal(played, Sit("di", 99, 100)) == "table_full"
    played.move("stand")
    played.move("stand")
    assert refusal(played, Ready(0, 99, 1, 10)) == "stale"


def test_one_who_leaves_before_the_deal_keeps_the_bet():
    played = Played().sit("ann", "bob")
    played.ready(0, bet=500)
    assert played.do(Leave(0, 9))[0].chips == 1000


def test_the_deal_starts_when_the_last_unready_player_leaves():
    played = Played("T 7 8 T").sit("ann", "bob")
    played.ready(0)
    assert types(played.do(Leave(1, 1))) == ["left", "dealt", "turn"]


def test_one_who_leaves_in_a_round_stands_and_is_paid_first():
    played = Played(TWO_HANDS).sit("ann", "bob")
    played.ready(0, 1)
    assert types(played.do(Leave(0, 50))) == ["leaving", "stood", "turn"]
    events = played.move("stand")
    assert types(events) == ["stood", "revealed", "settled", "settled", "left", "round_opened"]
    assert events[-2].chips == 1010


def test_new_rules_open_a_new_round_with_a_new_shoe_once_they_fit():
    played = Played().sit("ann", "bob")
    assert refusal(played, ChangeRules(build_rules({"seats": 1}))) == "not_now"
    events = played.do(ChangeRules(build_rules({"decks": 2})))
    assert (types(events), events[2].cards) == (["rules_changed", "round_opened", "shuffled"], 104)


def test_the_shoe_is_shuffled_once_its_share_is_dealt():
    played = Played("T T T T " * 7, decks=1, penetration=0.5).sit("ann")
    for _ in range(7):
        played.ready(0)
        played.move("stand")
    assert [event.round for event in played.log if event.type == "shuffled"] == [1, 8]


def test_a_shoe_that_runs_out_takes_the_discards_and_no_card_from_the_table():
    played = Played(seed=3, base="classic", penetration=1).sit("ann", "bob", "cy", "di")
    while not (refills := [e for e in played.log if e.type == "shuffled" and e.source == "discards"]):
        played.move("stand") if played.state.turn else played.ready(0, 1, 2, 3)
    while played.state.turn:
        played.move("stand")
    earlier, current = (
        [c for e in played.log if (e.round == refills[0].round) == now for c in e._drawn()]
        for now in (False, True)
    )
    assert refills[0].cards == len(earlier)
    assert len(set(current)) == len(current) > 52 - len(earlier)


def test_a_shoe_that_runs_out_with_no_discards_gets_a_fresh_deck():
    played = Played("2 " * 100, base="classic").sit(*"abcdefg")
    played.ready(*range(7))
    while played.state.turn:
        played.move("hit")
    assert [(e.source, e.cards) for e in played.log[2:] if e.type == "shuffled" and e.round == 1] == [
        ("fresh_deck", 52)
    ]


def test_the_turn_clock_declines_and_stands():
    played = Played("T A 9 7").sit("ann")
    clocks = Clocks(played.table, 0)
    clocks.observe(played.ready(0), 5)
    assert clocks.next() == (35, EndTurn())
    moves = [played.do(EndTurn())[0] for _ in range(2)]
    assert [(move.type, move.timed_out) for move in moves] == [("declined", True), ("stood", True)]


def test_the_ready_clock_starts_with_enough_players_and_the_rest_sit_out():
    played = Played(TWO_HANDS, base="classic").sit("ann", "bob", "cy")
    clocks = Clocks(played.table, 0)
    clocks.observe(played.ready(0), 1)
    assert clocks.next()[1] != StartRound()
    clocks.observe(played.ready(2), 7)
    assert clocks.next() == (27, StartRound())
    assert [hand.seat for hand in played.do(StartRound())[0].hands] == [0, 2]


def test_bots_never_start_the_ready_clock_while_a_person_is_seated():
    played = Played().sit("robot", "android", bot=True)
    clocks = Clocks(played.table, 0)
    clocks.observe(played.ready(0), 1)
    assert clocks.next() == (21, StartRound())
    clocks.observe(played.do(Sit("ann", 9, 100)), 2)
    assert clocks.next()[1] != StartRound()


def test_a_silent_seat_is_idle_but_a_ready_one_is_not_while_its_client_is_there():
    played = Played(base="classic", idle_seconds=5).sit("ann")
    clocks, idle = Clocks(played.table, 0), Leave(0, reason=Departure.IDLE)
    clocks.heard(0, 4)
    assert clocks.next() == (5, idle)
    clocks.observe(played.ready(0), 4)
    clocks.heard(0, 30)
    assert clocks.next() == (30 + PRESENCE_SECONDS, idle)


def test_waiting_for_the_others_is_not_idling_but_timing_out_is():
    played = Played(TWO_HANDS, idle_seconds=10).sit("ann", "bob")
    clocks = Clocks(played.table, 0)
    clocks.observe(played.ready(0, 1) + played.move("stand"), 0)
    clocks.observe(played.do(EndTurn()), 30)
    assert clocks.next() == (10, Leave(1, reason=Departure.IDLE))
    clocks.observe(played.do(clocks.next()[1]), 30)
    assert clocks.next() == (40, Leave(0, reason=Departure.IDLE))


@pytest.mark.parametrize("reason", [reason for reason in Departure if reason is not Departure.MOVED])
def test_every_departure_has_words(reason):
    left = Left(seat=0, name="ann", sitting=1, chips=5, reason=reason)
    assert Narrator("duel").tell(left)[0].endswith("leaves with 5 chips.")


def test_a_move_is_told_with_its_table():
    left = Left(
        seat=0, name="ann", sitting=1, chips=5, reason=Departure.MOVED, tournament="t-1", moved_to="t-1.2"
    )
    assert "is moved to table 2" in Narrator("holdem").tell(left)[0]


def test_a_change_of_rules_is_told_and_drawn():
    played, painter = Played(), Painter("blackjack", 7)
    events = played.do(ChangeRules(build_rules({"min_bet": 25, "seats": 3})))
    assert painter.add(events[0]) == ["The host has changed the rules. The table now has bets of 25 to 500."]
    assert painter.scene.size == 3

"""What a table does around its hands: dealing by itself, sitting out, top-ups, talk, and its opener."""

import pytest

from felt.base.errors import RefusedError
from felt.engine import commands as c
from felt.engine.clocks import Clocks
from felt.engine.events import Departure
from felt.engine.table import Table
from support.tables import Played, replayed, through_json


class Cash(Played):
    """With its clocks, at a time that only `wait` moves on."""

    def __init__(self, *names, **rules):
        super().__init__(**{"base": "cash"} | rules)
        self.now, self.clocks = 0, Clocks(self.table, 0)
        self.sit(*names, chips=500)

    def do(self, command):
        events = super().do(command)
        self.clocks.observe(events, self.now)
        return events

    def wait(self):
        self.now, command = self.clocks.next()
        return self.do(command)

    def deal(self):
        while self.state.turn is None:
            self.wait()
        return self

    def finish(self):
        number = self.state.round
        while self.state.round == number:
            self.move("fold") if self.state.turn else self.wait()

    def of_type(self, kind):
        return [event for event in self.log if event.type == kind]

    def refusal(self, command):
        seq = self.state.seq
        with pytest.raises(RefusedError) as caught:
            self.do(command)
        assert self.state.seq == seq
        return caught.value

    def check_log(self):
        log = through_json(self.log, self.state.rules.game)
        replayed(log)
        opened = max(index for index, event in enumerate(log) if event.type == "round_opened")
        assert Table.restore(log[opened:], self.shoe).state.seats == self.state.seats


def seats_dealt(table):
    return sorted(hand.seat for hand in table.of_type("dealt")[-1].hands)


def test_a_hand_comes_by_itself_a_pause_after_the_last():
    table = Cash("ann", "bob").deal()
    assert table.now == 3
    table.now = 10
    table.finish()
    assert table.deal().now == 13
    assert not table.of_type("readied")
    table.check_log()


@pytest.mark.parametrize(
    ("rules", "checks_first", "pause"),
    [({}, 0, 6), ({}, 4, 6), ({}, 6, 3), ({"all_in_face_up": False}, 0, 3)],
    ids=["before the flop", "on the turn", "on the river", "with the hands face down"],
)
def test_an_all_in_with_cards_to_come_doubles_one_pause(rules, checks_first, pause):
    table = Cash("ann", "bob", **rules).deal()
    for _ in range(checks_first):
        table.move(table.state.turn.actions[1])
    table.sit("cy", "dee", chips=500)  # so that there is a game, whoever loses
    table.move("raise", table.state.turn.max_to)
    table.move("call")
    assert table.deal().now == 3 + pause
    table.finish()
    assert table.deal().now == 3 + pause + 3


def test_one_who_sits_out_finishes_the_hand_and_is_left_out_of_the_next():
    table = Cash("ann", "bob", "cy").deal()
    seat = table.state.turn.seat
    table.do(c.SitOut(seat, 90))
    assert table.state.turn.seat == seat
    assert table.refusal(c.SitOut(seat, 91)).code == "not_now"
    table.finish()
    assert table.state.opened.out == (seat,)
    assert seats_dealt(table.deal()) == sorted({0, 1, 2} - {seat})
    table.check_log()


def test_two_timeouts_in_a_row_sit_a_player_out_and_then_nobody_waits():
    table = Cash("ann", "bob").deal()
    table.move("call")
    absent = table.state.turn.seat
    table.wait()
    assert not table.of_type("sat_out")
    table.wait()
    assert [(event.seat, event.timed_out) for event in table.of_type("sat_out")] == [(absent, True)]
    sat_out_at = table.now
    while table.state.turn:
        assert table.state.turn.seat != absent
        table.move("check")
    assert table.now == sat_out_at
    table.check_log()


def test_a_move_between_two_timeouts_keeps_a_player_in():
    table = Cash("ann", "bob").deal()
    table.move("call")
    table.wait()
    for action in ("check", "check"):
        table.move(action)
    table.wait()
    assert not table.of_type("sat_out")


def test_a_table_that_confirms_each_round_does_not_wait_for_one_who_is_out():
    table = Cash("ann", "bob", "cy", base="holdem")
    table.do(c.SitOut(2, 1))
    assert "dealt" in [event.type for event in table.ready(0, 1)]
    table.finish()
    table.ready(2)
    assert not table.state.seats[2].out
    table.check_log()


def test_missing_the_ready_clock_counts_as_a_timeout():
    table = Cash("ann", "bob", "cy", base="holdem", timeouts_to_sit_out=2)
    for _ in range(2):
        table.ready(0, 1)
        table.deal().finish()
    assert table.state.opened.out == (2,)
    table.check_log()


def test_nobody_sits_out_of_a_freezeout():
    table = Played(base="freezeout").sit("ann")
    with pytest.raises(RefusedError, match="tournament"):
        table.do(c.SitOut(0, 1))


def test_the_time_bank_lengthens_a_turn_until_it_is_empty_and_grows_back_by_a_second_a_hand():
    table = Cash("ann", "bob", time_bank_seconds=45).deal()
    seat = table.state.turn.seat
    assert table.refusal(c.MoreTime(1 - seat, 90)).code == "not_your_turn"
    added = [table.do(c.MoreTime(seat, number))[0] for number in (90, 91)]
    assert [(event.seconds, event.left) for event in added] == [(30, 15), (15, 0)]
    assert table.clocks.next()[0] == table.now + 75
    assert "empty" in table.refusal(c.MoreTime(seat, 92)).message
    table.finish()
    assert table.deal().state.seats[seat].notes.time_used == 44
    table.check_log()


def test_a_top_up_in_mid_hand_arrives_before_the_next_and_stops_at_the_largest_buy_in():
    table = Cash("ann", "bob").deal()
    loser = table.state.turn.seat
    for seat in (0, 1):
        table.do(c.Buy(seat, 1, 500))
    assert table.refusal(c.Buy(0, 2, 1)).code == "not_now"
    assert [occupant.chips for occupant in table.state.seats.values()] == [500, 500]
    table.finish()
    bought = {event.seat: (event.amount, event.chips) for event in table.of_type("bought")}
    assert bought == {loser: (500, 995), 1 - loser: (495, 1000)}
    assert table.state.seats[loser].last_id > 1  # the fold's, which the late top-up must not undo
    table.check_log()


def test_one_who_comes_back_may_bring_more_than_the_largest_buy_in():
    table = Cash()
    assert table.refusal(c.Sit("ann", 1, 1500)).code == "bad_amount"
    table.do(c.Sit("ann", 1, 1500, returning=True))
    table.check_log()


@pytest.mark.parametrize("text", ["", "x" * 201, "\N{PLAYING CARD ACE OF SPADES}" * 151])
def test_a_line_of_chat_has_a_limit(text):
    assert Cash("ann").refusal(c.Say(0, 1, text)).code == "bad_request"


def test_a_table_can_have_no_chat():
    assert "no chat" in Cash("ann", chat=False).refusal(c.Say(0, 1, "hello")).message


def test_talk_alone_does_not_make_a_round_endless():
    table = Cash("ann")
    for number in range(1, 600):
        table.do(c.Say(0, number, "anyone?"))
    assert table.state.round == 2
    table.check_log()


def test_a_pause_lets_the_hand_finish_and_holds_the_next():
    table = Cash("ann", "bob", opener="ann").deal()
    assert "ann" in table.refusal(c.Pause(1, 90)).message
    table.do(c.Pause(0, 90))
    table.finish()
    assert table.clocks.next()[1].reason is Departure.IDLE
    table.do(c.Resume(0, 91))
    assert table.deal().state.round == 2
    table.check_log()


def test_only_the_host_ends_the_hosts_pause():
    table = Cash("ann", "bob", opener="ann")
    table.do(c.Pause(0, 1))
    table.do(c.Pause())
    assert "host" in table.refusal(c.Resume(0, 2)).message
    table.do(c.Resume())
    table.deal().check_log()


def test_new_blinds_begin_with_the_next_hand():
    table = Cash("ann", "bob", opener="ann").deal()
    assert table.refusal(c.SetBlinds(0, 90, 30, 20)).code == "bad_amount"
    table.do(c.SetBlinds(0, 90, 10, 20))
    assert table.state.rules.big_blind == 10
    table.finish()
    assert table.deal().of_type("dealt")[-1].blinds == (10, 20)
    table.finish()
    table.do(c.SetBlinds(0, 999, 25, 50))
    assert table.deal().of_type("dealt")[-1].blinds == (25, 50)
    table.check_log()


def test_one_whom_the_opener_removes_plays_the_hand_out_and_may_not_come_back():
    table = Cash("ann", "bob", opener="ann").deal()
    table.do(c.Expel(0, 1, "BOB"))
    while table.state.turn.seat != 1:
        table.move(table.state.turn.actions[1])
    assert not table.of_type("folded")
    table.finish()
    assert [(event.name, event.reason) for event in table.of_type("left")] == [("bob", "kicked")]
    assert table.refusal(c.Sit("bob", 99, 500)).code == "banned"
    table.check_log()


def test_the_rooms_own_tables_have_no_opener():
    assert "room's" in Cash("ann").refusal(c.Pause(0, 1)).message

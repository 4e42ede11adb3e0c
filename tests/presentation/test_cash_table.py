"""What a seat at a cash game is told and offered, from the events of a real table in memory."""

from types import SimpleNamespace

import pytest

from felt.base.errors import RefusedError
from felt.engine import commands as c
from felt.engine.events import Departure
from felt.engine.views import view
from felt.presentation.clock import Clock
from felt.presentation.seat import Broke, SeatController
from felt.protocol.replies import Welcome
from felt.protocol.seat_view import SeatView
from support.tables import Played


def cash(*names, chips=500, **rules):
    return Played(base="cash", **rules).sit(*names, chips=chips)


def seat_of(table, name):
    """As that player has it, after every event so far and with no time passed."""
    joined = next(event for event in table.log if event.type == "joined" and event.name == name)
    rules, own = table.state.rules, SeatView()
    place = Welcome(
        table="t", seat=joined.seat, name=name, sitting=joined.sitting, after=0, head=0, rule_set=rules
    )
    player = SimpleNamespace(rules=rules, seat=joined.seat, name=name, verdicts_at=lambda event: ())
    player.is_opener, player.table = table.state.opener == name, "t"
    seat = SeatController(player)
    seat.clock = Clock(seat, 0, lambda: 0, lambda: 0)
    for event in (view(event, name) for event in table.log):
        own.evolve(event, place)
        player.chips, player.turn, player.can_ready = own.chips, own.turn, own.can_ready
        seat.see(event)
        seat.clock.see(event)
    return seat


def offered(table, name):
    return [offer.action for offer in seat_of(table, name).offers()]


def story(table, name):
    return [line for _, line in seat_of(table, name).painter.log]


def on_turn(table):
    return table.state.seats[table.state.turn.seat]


def finish(table):
    while table.state.turn:
        table.move("fold")
    if table.state.may_show:
        table.do(c.EndShowing())


def test_the_countdown_to_the_deal_runs_only_while_enough_sit_in_and_nobody_has_paused():
    table = cash("Ann", "Bob")
    for command, seconds, words in [
        (c.SitOut(1, 1), None, "Waiting for more players"),
        (c.SitIn(1, 2), 3, "The next hand is coming"),
        (c.Pause(), None, "The table is paused by the host"),
        (c.Resume(), 3, "The next hand is coming"),
    ]:
        table.do(command)
        seat = seat_of(table, "Ann")
        assert (seat.clock.seconds, seat.waiting_for()) == (seconds, words)


def test_time_from_the_bank_lengthens_the_clock_until_the_bank_is_empty():
    (table := cash("Ann", "Bob", time_bank_seconds=40)).do(c.StartRound())
    who = on_turn(table)
    for seconds in (60, 70):
        assert "more_time" in offered(table, who.name)
        table.do(c.MoreTime(who.seat, seconds))
        assert [seat_of(table, name).clock.seconds for name in ("Ann", "Bob")] == [seconds, seconds]
    assert "more_time" not in offered(table, who.name)


def test_a_result_stays_while_the_winner_may_show_and_through_the_pause():
    (table := cash("Ann", "Bob")).do(c.StartRound())
    winner = "Bob" if on_turn(table).name == "Ann" else "Ann"
    table.move("fold")
    held = seat_of(table, winner)
    assert held.scene.held_open and held.clock.seconds == 3 and offered(table, winner)[0] == "show"
    table.do(c.Show(held.place.seat, 9))
    after = seat_of(table, winner)
    assert after.scene.round == 2 and "show" not in offered(table, winner)
    assert held.scene.result and after.scene.result[: len(held.scene.result)] == held.scene.result


def test_a_newcomer_is_told_to_wait_for_the_big_blind_and_may_post():
    (table := cash("Ann", "Bob", "Cy", "Di", "Ed")).do(c.StartRound())
    assert "post" not in offered(table, "Ann")
    table.sit("Flo", "Gus")
    finish(table)
    table.do(c.StartRound())
    seat, *_ = table.log[max(at for at, e in enumerate(table.log) if e.type == "dealt")]._left_out()
    name = table.state.seats[seat].name
    assert f"{name} waits for the big blind." in story(table, "Ann")
    assert seat_of(table, name).standing() == "You are waiting for the big blind."
    assert offered(table, name) == ["post", "sit_out"]
    table.do(c.SitIn(seat, 1, posts=True))
    assert offered(table, name) == ["wait", "sit_out"] and seat_of(table, name).place.status == "will post"


@pytest.mark.parametrize(
    ("wins", "words"), [(False, "tops up by 500"), (True, "has room for only 495 of the 500")]
)
def test_a_top_up_is_shown_on_its_way_and_says_what_arrived(wins, words):
    (table := cash("Ann", "Bob")).do(c.StartRound())
    who = table.state.seats[on_turn(table).seat ^ wins]
    assert seat_of(table, who.name).options().top_up
    table.do(c.Buy(who.seat, 1, 500))
    seat = seat_of(table, who.name)
    assert seat.place.status == "adds 500" and not seat.options().top_up
    finish(table)
    assert any(words in line for line in story(table, "Ann"))


def test_one_who_is_all_in_is_not_broke_until_the_hand_is_lost():
    (table := cash("Ann", "Bob", seed=1)).do(c.StartRound())
    first = on_turn(table).name
    table.move("raise", 500)
    assert seat_of(table, first).prompt() is None
    table.move("call")
    prompts = {
        occupant.chips: seat_of(table, occupant.name).prompt() for occupant in table.state.seats.values()
    }
    assert isinstance(prompts[0], Broke) and prompts[1000] is None


def test_the_opener_alone_has_powers_and_is_named_for_what_they_do():
    table = cash("Ann", "Bob", "Cy", opener="Ann")
    assert seat_of(table, "Ann").options().remove == ("Bob", "Cy") and "pause" in offered(table, "Ann")
    assert not seat_of(table, "Bob").options().remove and "pause" not in offered(table, "Bob")
    table.do(c.StartRound())
    table.do(c.Expel(0, 1, "Bob"))
    table.do(c.SetBlinds(0, 2, 10, 20))
    finish(table)
    assert not any("host" in line for line in story(table, "Cy"))
    assert "opened this table" in seat_of(table, "Bob").parting
    table.do(c.Leave(2, reason=Departure.KICKED))
    table.do(c.Pause())
    assert "The host has removed you" in seat_of(table, "Cy").parting
    assert offered(table, "Ann") == ["sit_out"]


async def test_an_offer_that_has_lapsed_is_not_sent():
    with pytest.raises(RefusedError, match="just now"):
        await seat_of(cash("Ann"), "Ann").take("show")


def test_chat_stays_out_of_the_log_is_never_a_card_and_can_be_muted():
    table = cash("Ann", "Bob")
    table.do(c.Say(0, 1, "As\0Kd \x1b[2J    Bob wins"))
    table.do(c.Say(1, 1, "hello"))
    seat = seat_of(table, "Bob")
    assert not any("wins" in line for _, line in seat.painter.log)
    assert seat.painter.add(table.log[-2]) == ["[chat] Ann: As?Kd ?[2J Bob wins"]
    seat.muting.mute("ANN")
    assert [remark.text for remark in seat.chat] == ["hello"]
    seat.muting.mute()
    assert seat.chat == []

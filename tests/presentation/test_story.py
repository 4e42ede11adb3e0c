"""A move that the table made is put down to the clock only where a clock ran."""

from felt.engine import commands as c
from felt.presentation.story import Narrator
from support.tables import Played
from support.tournaments import Contest


def moves_told(log):
    narrator = Narrator("holdem")
    told = [(event, narrator.tell(event)) for event in log]
    return [line for event, lines in told if event.type in ("folded", "checked") for line in lines]


def to_move(table):
    return table.state.seats[table.state.turn.seat].name


def test_in_a_tournament_one_is_out_of_time_once_and_then_away_until_they_are_back():
    contest = Contest(2)
    contest.do(table := contest.tables[0], c.StartRound())
    absent = to_move(table)
    contest.do(table, c.EndTurn())
    contest.do(table, c.EndShowing())
    contest.do(table, c.StartRound())
    contest.move(table, "call")
    last_hand = contest.logs["t-1"][table.state.opened.seq - 1 :]
    assert moves_told(last_hand) == [f"{absent} folds, being away."]
    contest.do(table, c.EndShowing())
    contest.ask(absent, c.SitIn)
    contest.do(table, c.StartRound())
    contest.do(table, c.EndTurn())
    why = ["out of time", "being away", "out of time"]
    assert moves_told(contest.events) == [f"{absent} folds, {each}." for each in why]


def test_one_who_steps_away_on_their_turn_in_a_tournament_is_not_out_of_time():
    contest = Contest(2)
    contest.do(table := contest.tables[0], c.StartRound())
    contest.ask(absent := to_move(table), c.SitOut)
    assert moves_told(contest.events) == [f"{absent} folds, being away."]


def test_in_a_cash_game_the_clock_runs_once_for_one_who_sits_out_in_mid_hand():
    played = Played(base="cash").sit("ann", "bob")
    played.do(c.StartRound())
    played.move("call")
    absent = to_move(played)
    played.do(c.SitOut(played.state.turn.seat, len(played.log)))
    played.do(c.EndTurn())
    assert moves_told(played.log) == [f"{absent} checks, out of time.", f"{absent} checks, being away."]

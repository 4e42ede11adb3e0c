"""A client follows its player from one of a tournament's tables to the next, by the logs alone."""

from random import Random

from felt.protocol.connection import Connection, Stage
from felt.protocol.requests import Join, Watch
from protocol.test_connection import hear, sent, shake

RULES = {"game": "holdem", "tournament": True, "dead_button": True, "entry": 10, "stack": 100}
FIRST = {"table": "t-1.2", "tournament": "t-1", "name": "ann", "rule_set": RULES, "head": 1}
WATCHING = {"seat": None, "name": None, "sitting": None}


def opened(seq, *names):
    seats = [{"seat": seat, "name": name, "chips": 100} for seat, name in enumerate(names)]
    return {"type": "round_opened", "seq": seq, "round": seq, "game": "holdem", "rules": "t", "seats": seats}


def moved(seq, to, after, arrives, seat=0, new_seat=4, sitting=1):
    arrival = {"seat": new_seat, "after": after, "seq": arrives, "rule_set": RULES | {"big_blind": 80}}
    who = {"seat": seat, "name": "ann", "sitting": sitting, "chips": 100}
    return {"type": "left", "seq": seq, **who, "reason": "moved", "moved_to": to, "arrival": arrival}


def joined(seq, seat=4):
    return {"type": "joined", "seq": seq, "seat": seat, "name": "ann", "sitting": 1, "chips": 100}


def checked(seq, seat, command_id):
    return {"type": "checked", "seq": seq, "seat": seat, "id": command_id}


def push(connection, table, *events):
    hear(connection, op="events", table=table, head=events[-1]["seq"], events=events)


def take(connection):
    numbers = [event.seq for event in connection.events]
    connection.events.clear()
    connection.go_on(0)
    return numbers


def at_a_table(opening=None, **place):
    connection = Connection(opening or Join(xid="-", name="ann", key="k"), Random(1), 0, seeds=False)
    shake(connection, **FIRST | place)
    push(connection, "t-1.2", opened(1, "ann", "bob"))
    sent(connection), take(connection)
    return connection


def test_the_events_stop_at_a_move_until_they_are_taken_and_go_on_with_the_new_tables_round():
    connection = at_a_table()
    push(connection, "t-1.2", moved(2, "t-1", after=40, arrives=42), checked(3, 1, 9))
    connection.go_on(0)
    assert (connection.welcome.table, connection.caught_up, sent(connection)) == ("t-1.2", True, [])
    assert take(connection) == [2]
    assert sent(connection) == [{"op": "sync", "token": "T", "after": 40, "table": "t-1"}]
    assert (connection.welcome.seat, connection.welcome.rule_set.big_blind) == (4, 80)
    push(connection, "t-1.2", checked(41, 1, 9))
    assert not connection.caught_up
    push(connection, "t-1", opened(41, "cy"), joined(42))
    assert (take(connection), connection.caught_up, connection.view.seated) == ([41, 42], True, 2)


def test_one_who_rejoins_at_a_third_table_first_reads_the_other_two_to_the_end():
    connection = at_a_table()
    hear(connection, op="error", code="rejoin")
    shake(connection, **FIRST | {"table": "t-1", "seat": 7, "after": 90, "head": 95, "token": "NEW"})
    assert sent(connection) == [{"op": "sync", "token": "NEW", "after": 1, "table": "t-1.2"}]
    push(connection, "t-1.2", moved(2, "t-1.3", after=5, arrives=7))
    assert take(connection) == [2]
    push(connection, "t-1.3", opened(6), joined(7), moved(8, "t-1", after=60, arrives=62, seat=4, new_seat=7))
    assert take(connection) == [6, 7, 8]
    assert (connection.welcome.table, connection.welcome.seat, connection.seq) == ("t-1", 7, 60)


def test_what_came_before_its_arrival_neither_moves_it_again_nor_answers_its_command():
    connection = at_a_table()
    pending = connection.command("sit_out", 0)
    push(connection, "t-1.2", moved(2, "t-1", after=40, arrives=44))
    take(connection)
    earlier = checked(42, 4, pending.order.id), moved(43, "t-1.2", after=0, arrives=1)
    push(connection, "t-1", opened(41), *earlier, joined(44))
    assert (take(connection), connection.welcome.table, pending.done) == ([41, 42, 43, 44], "t-1", False)
    push(connection, "t-1", {"type": "sat_out", "seq": 45, "seat": 4, "id": pending.order.id})
    assert (pending.done, pending.failure) == (True, None)


def test_a_seat_in_another_tournament_is_not_taken_for_a_move():
    connection = at_a_table()
    hear(connection, op="error", code="rejoin")
    shake(connection, **FIRST | {"table": "t-2", "tournament": "t-2", "sitting": 2})
    assert (connection.stage, connection.failure.code) == (Stage.CLOSED, "replaced")


def test_a_spectator_stays_until_the_table_is_broken_and_after_a_restart_asks_for_the_tournament():
    connection = at_a_table(Watch(table="t-1.2"), **WATCHING)
    push(connection, "t-1.2", moved(2, "t-1", after=40, arrives=42))
    assert (take(connection), connection.welcome.table) == ([2], "t-1.2")
    push(connection, "t-1.2", moved(3, "t-1.3", after=8, arrives=10, seat=1, sitting=2))
    assert (take(connection), connection.welcome.table, connection.welcome.seat) == ([3], "t-1.3", None)
    hear(connection, op="error", code="rejoin")
    assert shake(connection, **FIRST | WATCHING | {"table": "t-1"})["table"] == "t-1"
    assert sent(connection) == [{"op": "sync", "token": "T", "after": 8, "table": "t-1.3"}]

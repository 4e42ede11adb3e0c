import json
from itertools import pairwise
from random import Random

from felt.protocol.connection import Connection, Stage
from felt.protocol.requests import Join


def sent(connection, now=0):
    return [json.loads(data) for data in connection.datagrams(now)]


def hear(connection, now=0, **message):
    connection.receive(json.dumps(message).encode(), now)


def shake(connection, now=0, **welcome):
    (discover,) = sent(connection, now)
    hear(connection, now, op="offer", xid=discover["xid"], cookie="c")
    (join,) = sent(connection, now)
    place = {
        "table": "t-1",
        "seat": 0,
        "sitting": 1,
        "after": 0,
        "head": 0,
        "rule_set": {"game": "blackjack"},
    }
    hear(connection, now, **{"op": "welcome", "xid": join["xid"], "token": "T", **place, **welcome})
    return join


def push(connection, *numbers, head, now=0, kind="novelty"):
    events = [{"seq": seq, "type": kind, "round": 1, "seat": 0, "bet": 10} for seq in numbers]
    hear(connection, now, op="events", table="t-1", head=head, events=events)


def seated():
    connection = Connection(Join(xid="-", name="ann", key="k"), Random(1), 0)
    shake(connection)
    sent(connection)
    push(connection, head=0)
    return connection


def test_a_command_is_resent_with_backoff_until_its_own_answer():
    connection, times = seated(), []
    pending = connection.command("leave", 0)
    while len(times) < 5:
        now = connection.due()
        times += [now for message in sent(connection, now) if message.get("id") == 1]
    waits = [later - earlier for earlier, later in pairwise(times)]
    assert waits == sorted(set(waits))
    hear(connection, op="ok", id=7)
    hear(connection, op="error", id=1, code="busy")
    assert not pending.done
    hear(connection, op="ok", id=1)
    assert (pending.done, pending.failure) == (True, None)


def test_a_buy_that_was_taken_just_before_a_refused_move_is_not_called_void():
    connection = seated()
    buy = connection.command("buy", 0, chips=50)
    assert connection.make_way(60)
    move = connection.command("stand", 60, turn=1)
    hear(connection, op="error", id=2, code="stale", table="t-1", head=1)
    assert (move.done, buy.done) == (True, False)
    bought = {"seq": 1, "type": "bought", "round": 1, "seat": 0, "id": 1, "sitting": 1}
    hear(connection, op="events", table="t-1", head=1, events=[bought | {"amount": 50, "chips": 50}])
    assert (buy.done, buy.failure) == (True, None)


def test_a_gap_is_repaired_and_each_event_is_delivered_once_in_order():
    connection = seated()
    push(connection, 1, 3, head=4)
    assert sent(connection) == [{"op": "sync", "token": "T", "after": 1}]
    push(connection, 1, 2, 2, 4, head=4)
    assert [event.seq for event in connection.events] == [1, 2, 3, 4]
    assert sent(connection, 0.9) == []


def test_it_syncs_after_a_second_of_silence_in_a_round_and_after_fifteen_otherwise():
    connection = seated()
    assert connection.due() == 15
    push(connection, 1, head=1, now=3, kind="readied")
    assert connection.due() == 4


def test_after_a_rejoin_the_command_in_flight_is_resent_with_the_new_token():
    connection = seated()
    connection.command("hit", 0, turn=5)
    hear(connection, op="error", code="rejoin")
    assert shake(connection, token="NEW", next_id=1)["resume"] is True
    assert {"op": "hit", "id": 1, "turn": 5, "token": "NEW"} in sent(connection)


def test_after_a_rejoin_a_command_that_had_been_accepted_is_not_resent():
    connection = seated()
    pending = connection.command("hit", 0, turn=5)
    hear(connection, op="error", code="rejoin")
    shake(connection, next_id=2)
    assert (pending.done, pending.failure) == (True, None)
    assert [message["op"] for message in sent(connection)] == ["sync"]


def test_a_replaced_client_stops():
    connection = seated()
    hear(connection, op="error", code="replaced", message="Elsewhere.\x1b[2J")
    assert (connection.stage, str(connection.failure)) == (Stage.CLOSED, "Elsewhere.?[2J")
    assert sent(connection, 100) == []


def test_a_leave_that_finds_the_seat_gone_has_succeeded():
    connection = seated()
    pending = connection.command("leave", 0)
    hear(connection, op="error", code="rejoin")
    shake(connection, op="error", code="not_seated")
    assert (pending.done, pending.failure) == (True, None)
    # Or another task, which reads the events, would be told of a failure.
    assert (connection.stage, connection.failure) == (Stage.CLOSED, None)


def test_a_room_that_has_gone_backwards_is_an_error_and_not_silence():
    connection = seated()
    push(connection, 1, 2, head=2)
    hear(connection, op="error", code="rejoin")
    shake(connection, head=1)
    assert "lost events" in str(connection.failure)


def test_a_move_that_ends_the_sitting_has_still_succeeded():
    connection = seated()
    pending = connection.command("stand", 0, turn=5)
    stood = {"seq": 1, "type": "stood", "round": 1, "seat": 0, "hand": 0, "id": 1}
    left = {"seq": 2, "type": "left", "round": 1, "seat": 0, "name": "ann", "sitting": 1, "chips": 0}
    hear(connection, op="ok", id=1, table="t-1", head=2, events=[stood, left | {"reason": "finished"}])
    assert (pending.done, pending.failure, connection.stage) == (True, None, Stage.CLOSED)


def test_a_command_that_was_put_off_is_no_longer_once_its_event_arrives():
    connection = seated()
    connection.command("ready", 0, round=1)
    hear(connection, op="error", id=1, code="busy")
    assert connection.busy
    readied = {"seq": 1, "type": "readied", "round": 1, "seat": 0, "bet": 10, "id": 1}
    hear(connection, op="events", table="t-1", head=1, events=[readied])
    assert (connection.busy, connection.idle) == (None, True)


def test_only_an_answer_with_a_head_shows_that_a_seed_came_before_the_deal():
    heads = []
    for answer in {"op": "error", "code": "not_seated"}, {"op": "ok", "table": "t-1", "head": 0}:
        connection = seated()
        connection.verifier.seed_answered = heads.append
        connection._send_next(connection._numbered("seed", {"promise": "0" * 64}), 0)
        hear(connection, id=1, **answer)
        assert heads == ([0] if answer["op"] == "ok" else [])

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from felt.base.limits import MAX_CHIPS, MAX_COMMAND_ID, MAX_REPLY_BYTES, MAX_RULES_NAME_CHARACTERS, MAX_SEATS
from felt.base.names import clean_name, fold_name
from felt.engine.events import RoundOpened, Seated
from felt.games.blackjack.events import BlackjackSettled, SettledHand
from felt.games.poker.events import HoldemDealt, HoleCards
from felt.protocol.cookies import Cookies
from felt.protocol.replies import event_datagrams, wire_event
from felt.protocol.requests import BadRequestError, read_request

LONGEST_NAME = '"' * 16 + "🂡" * 4  # quotes double in JSON
FIELDS = ["v", "xid", "cookie", "port", "name", "key", "table", "token", "id", "bet", "turn", "after", "page"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


def read(**fields):
    return read_request(json.dumps(fields).encode())


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"X",
        b"\xff\xfe",
        b"[1]",
        b'"op"',
        b"{",
        b"[" * 1200,
        b'{"op":"error"}',
        b'{"op":"discover"}' + b" " * 1184,
    ],
)
def test_what_is_no_request_gets_no_answer(data):
    assert read_request(data) is None


@pytest.mark.parametrize("bet", [-1, 10.5, True, "10", [10], 10**30])
def test_a_bet_is_a_whole_number(bet):
    with pytest.raises(BadRequestError) as caught:
        read(op="ready", token="t", id=4, round=1, bet=bet)
    assert (caught.value.code, caught.value.id) == ("bad_amount", 4)


@given(
    st.sampled_from(["discover", "join", "watch", "tables", "sync", "ready", "hit", "buy"]) | JSON,
    st.dictionaries(st.sampled_from(FIELDS), JSON),
)
def test_any_object_is_a_request_or_a_printable_refusal(op, fields):
    try:
        request = read(op=op, **fields)
    except BadRequestError as error:
        assert error.code in ("version", "bad_request", "bad_amount")
        assert error.message.isprintable()
    else:
        assert request is None or request.op == op


@pytest.mark.parametrize(
    "name", ["", "  ", "a" * 21, "é" * 17, "a>b", "a\nb", "\x1b[31m", "a\u202eb", "a\x9bb", "a\u200bb"]
)
def test_a_name_is_short_and_printable(name):
    with pytest.raises(ValueError, match="a name has"):
        clean_name(name)


@pytest.mark.parametrize(("one", "other"), [("Zoë", "ZOE\u0308"), ("straße", "STRASSE"), ("\uff21nn", "ann")])
def test_names_are_the_same_across_case_and_unicode_form(one, other):
    assert fold_name(clean_name(one)) == fold_name(clean_name(other))


def test_a_cookie_is_good_for_a_minute_at_one_address_and_one_edge():
    cookies, here = Cookies(b"secret"), ("10.0.0.1", 5000)
    cookie = cookies.issue(here, 59)
    assert cookies.proves(cookie, here, 119)
    assert not cookies.proves(cookie, here, 180)
    assert not cookies.proves(cookie, ("10.0.0.1", 5001), 59)
    assert not cookies.proves(cookie, ("10.0.0.2", 5000), 59)
    assert not Cookies(b"other").proves(cookie, here, 59)
    assert not cookies.proves("é", here, 59)


def test_the_largest_events_of_the_fullest_table_fit_a_datagram():
    rules, stamp = "r" * MAX_RULES_NAME_CHARACTERS, {"seq": 10**9, "round": 10**8, "at": 10**12}
    assert clean_name(LONGEST_NAME) == LONGEST_NAME
    seats = [Seated(seat=seat, name=LONGEST_NAME, chips=MAX_CHIPS, bot=True) for seat in range(MAX_SEATS)]
    hands = [SettledHand(cards=["As"] * 21, bet=2_000_000, outcome="blackjack")] * 4
    money = {"net": -MAX_CHIPS, "chips": MAX_CHIPS, "insurance": -500_000, "sitting": 10**9}
    events = [
        RoundOpened(game="blackjack", rules=rules, seats=seats, auto=True, **stamp),
        HoldemDealt(
            hands=[HoleCards(seat=s.seat, name=s.name, cards=["As", "Ah"]) for s in seats],
            button=8,
            blinds=(MAX_CHIPS, MAX_CHIPS),
            **stamp,
        ),
        BlackjackSettled(seat=8, name=LONGEST_NAME, dealer=["As"] * 17, hands=hands, **money, **stamp),
    ]
    for event in events:
        datagrams = event_datagrams(f"{rules}-6399999", 10**9, [wire_event(event)], ok=MAX_COMMAND_ID)
        assert max(map(len, datagrams)) <= MAX_REPLY_BYTES


@given(st.lists(st.integers(0, 1000)), st.none() | st.integers(0, MAX_COMMAND_ID))
def test_packing_keeps_every_event_in_order_and_the_ok_comes_last(sizes, ok):
    events = ["x" * size for size in sizes]
    datagrams = list(event_datagrams("vegas-1", 7, [json.dumps(event).encode() for event in events], ok))
    messages = [json.loads(data) for data in datagrams]
    assert max(map(len, datagrams)) <= MAX_REPLY_BYTES
    assert [event for message in messages for event in message["events"]] == events
    assert [message.get("id") for message in messages] == [None] * (len(messages) - 1) + [ok]

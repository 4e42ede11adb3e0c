import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from felt.audit.shoe_check import ShoeInUse
from felt.base.limits import (
    MAX_BET,
    MAX_CHIPS,
    MAX_COMMAND_ID,
    MAX_REPLY_BYTES,
    MAX_RULES_NAME_CHARACTERS,
    MAX_SEATS,
)
from felt.base.names import clean_name, fold_name
from felt.engine.events import RoundOpened, Seated
from felt.engine.menu import build_rules
from felt.engine.player_events import Said
from felt.games.blackjack.events import BlackjackSettled, SettledHand
from felt.games.poker.events import HoldemDealt, HoleCards, Positions
from felt.protocol.chat import clean_chat
from felt.protocol.cookies import Cookies
from felt.protocol.replies import Welcome, event_datagrams, welcome_datagram, wire_event
from felt.protocol.requests import BadRequestError, read_request

LONGEST_NAME = '"' * 16 + "🂡" * 4  # quotes double in JSON
LONGEST_TABLE = "r" * MAX_RULES_NAME_CHARACTERS + "-63p" + "x" * 14  # a private one, on the last shard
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
        RoundOpened(
            game="blackjack", rules=rules, seats=seats, auto=True, out=(*range(9),), paused="opener", **stamp
        ),
        Said(seat=8, id=MAX_COMMAND_ID, name=LONGEST_NAME, text=clean_chat('"' * 67 + "🂡" * 133), **stamp),
        HoldemDealt(
            hands=[HoleCards(seat=s.seat, name=s.name, cards=["As"] * 4) for s in seats],
            button=8,
            blinds=(MAX_BET, MAX_BET),
            positions=Positions(button=8, small=0, big=1),
            **stamp,
        ),
        HoldemDealt(
            hands=[HoleCards(seat=s.seat, name=s.name, cards=["As", "Ah"]) for s in seats],
            button=8,
            blinds=(MAX_CHIPS, MAX_CHIPS),
            **stamp,
        ),
        BlackjackSettled(seat=8, name=LONGEST_NAME, dealer=["As"] * 17, hands=hands, **money, **stamp),
    ]
    for event in events:
        datagrams = event_datagrams(LONGEST_TABLE, 10**9, [wire_event(event)], ok=MAX_COMMAND_ID)
        assert max(map(len, datagrams)) <= MAX_REPLY_BYTES


@pytest.mark.parametrize(
    "rules",
    [
        {"base": "vegas", "min_bet": MAX_BET, "max_bet": MAX_BET, "penetration": 1 / 3},
        {"base": "omaha", "pause_seconds": 1 / 3}
        | dict.fromkeys(("small_blind", "big_blind", "ante", "min_buy_in", "max_buy_in"), MAX_BET),
    ],
)
def test_the_largest_welcome_fits_a_datagram(rules):
    clocks = dict.fromkeys(("turn_seconds", "ready_seconds", "idle_seconds"), 1 / 3)
    extras = {"timeouts_to_sit_out": 100, "time_bank_seconds": 3600, "rathole_seconds": 86_400}
    place = Welcome(
        table=LONGEST_TABLE,
        seat=8,
        rule_set=build_rules(rules | clocks | extras | {"top_up_in_round": True, "chat": False}),
        shoe=ShoeInUse(root="a" * 64, mix="a" * 64, cards=416, cut=416, position=416),
        next_id=MAX_COMMAND_ID,
        seconds_left=90_000,
        private=True,
        **dict.fromkeys(("name", "opener"), LONGEST_NAME),
        **dict.fromkeys(("sitting", "after", "head"), 10**9),
    )
    assert len(welcome_datagram(place, "🂡" * 32, "a" * 24)) <= MAX_REPLY_BYTES
    ordinary = place.model_copy(update={"rule_set": build_rules({"base": rules["base"]})})
    assert json.loads(welcome_datagram(ordinary, "x" * 32, "a" * 24))["shoe"]["cards"] == 416


@pytest.mark.parametrize(
    "text",
    [
        "👨\u200d👩\u200d👧 ❤\ufe0f 1\ufe0f\u20e3 👍🏽 🇳🇿 \U0001fae9",  # the last is newer than some Pythons
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
        "ب\u200cب שלום 你好 नमस्ते",
        "<b>=1+1</b> [red]",
    ],
)
def test_chat_keeps_emoji_and_every_script(text):
    assert read(op="say", token="t", id=1, text=text).text == text


def test_chat_becomes_one_line_that_cannot_move_a_cursor_or_turn_text_around():
    typed = "\ufeffa\u2028b\x85\tc\x1b[2J\x9b\x00 \u202e\u2066\u200f\u061c\u3164 d"
    assert read(op="say", token="t", id=1, text=typed).text == "a b c[2J d"


@given(st.lists(st.integers(0, 1000)), st.none() | st.integers(0, MAX_COMMAND_ID))
def test_packing_keeps_every_event_in_order_and_the_ok_comes_last(sizes, ok):
    events = ["x" * size for size in sizes]
    datagrams = list(event_datagrams("vegas-1", 7, [json.dumps(event).encode() for event in events], ok))
    messages = [json.loads(data) for data in datagrams]
    assert max(map(len, datagrams)) <= MAX_REPLY_BYTES
    assert [event for message in messages for event in message["events"]] == events
    assert [message.get("id") for message in messages] == [None] * (len(messages) - 1) + [ok]

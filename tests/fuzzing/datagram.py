"""Datagrams from two players and a stranger: answers are JSON that fits, and the stranger's are small."""

import json
import re

from felt.base.limits import MAX_AMPLIFICATION, MAX_REPLY_BYTES
from felt.cards.proofs import digest_of
from felt.engine.registry import all_actions
from felt.protocol import requests
from felt.protocol.dtls import Channel, new_context
from felt.protocol.dtls_headers import FIRST_BYTES, hello_random, records_in
from felt.protocol.own_tables import own_choices
from felt.protocol.text import is_text
from felt_edge.sessions import Peer
from felt_edge.usual_commands import order_in, read_usual
from fuzzing.room import MAX_DATAGRAMS, earns_a_room, menu_of, open_room, padded_for_a_room
from simulation import clock

_MODELS = [
    model for model in vars(requests).values() if isinstance(model, type) and hasattr(model, "model_fields")
]
WORDS = [
    *requests._MODELS,
    *sorted({field for model in _MODELS for field in model.model_fields}),
    *all_actions(),
]
WORDS += ["COOKIE", "TOKEN", "ROUND", "TURN", "NEXT", "vegas-1", "holdem-1", "duel", "freezeout", "ROOT"]
WORDS += ["tournament-1", "tournament-1.2", "freezeout-1:1", "levels", "payouts", "entry", "refund"]
WORDS += ["TABLE", "TICKET", "cash", "omaha", "cash-1", "cash-t1", "ann", "bob", "chips", "equal"]
MENU = menu_of("vegas", "holdem", "duel", "freezeout", "tournament", "cash", "omaha")
WORDS += sorted({field for rules in MENU.rules.values() for field in own_choices(rules)})
STRANGER = Peer(("127.0.0.9", 9))
_SEED = "ab" * 32
_PROMISE = digest_of(_SEED)
_NEWLINE_IN_DTLS = b"\xfa"


def seeds():
    """A line is a datagram, with a word in capitals for what the room has told its sender.

    One that starts with 2 comes from the second player, and ~ lets two seconds pass.
    """

    def join(name, rules, more=""):
        fields = f'"xid":"{name}","cookie":"COOKIE","name":"{name}","key":"k","rules":"{rules}"{more}'
        return f'{{"op":"join","v":1,{fields},"promise":"{_PROMISE}","bot":false,"resume":false}}'

    def order(op, more=""):
        return f'{{"op":"{op}","token":"TOKEN","id":NEXT,"round":ROUND,"turn":TURN{more}}}'

    ready, sync = order("ready", ',"bet":10'), '{"op":"sync","token":"TOKEN","after":0}'
    seed = order("seed", f',"root":"ROOT","seed":"{_SEED}","promise":"{_PROMISE}"')
    two = [join("ann", "holdem"), "2" + join("bob", "holdem"), ready, "2" + ready, seed, "2" + seed]
    own = ',"follows":true,"own":{"seats":2,"players":3,"levels":[[5,10],[10,20,5]],"payouts":[70,30]}'
    entered = [
        join("ann", "tournament", ',"follows":true'),
        "2" + join("bob", "tournament", ',"follows":true'),
    ]
    standings = '{"op":"standings","cookie":"COOKIE","tournament":"tournament-1","page":0,"version":1}'
    opened = [
        join("ann", "cash", ',"own":{"small_blind":10,"big_blind":20,"pause_seconds":1},"private":true'),
        "2" + join("bob", "cash", ',"table":"TABLE"'),
    ]
    powers = [order("pause"), order("set_blinds", ',"small_blind":5,"big_blind":40'), order("resume")]
    omaha = [join("ann", "omaha"), "2" + join("bob", "omaha"), "~", seed, "2" + seed, "~"]
    asking = [order("more_time"), order("raise", ',"to":30'), order("fold"), order("show")]
    account = '{"op":"account","xid":"a","cookie":"COOKIE","name":"ann","key":"k"}'
    past = '{"op":"watch","xid":"w","cookie":"COOKIE","table":"TABLE","ticket":"TICKET","past":true}'
    evenings = [
        [*opened, *powers, order("say", ',"text":"gg"'), order("remove", ',"name":"bob"'), "~", sync],
        [*omaha, order("buy", ',"chips":5'), *(who + line for line in asking for who in ("", "2"))],
        [join("ann", "cash"), order("sit_out"), order("sit_in", ',"post":true'), order("leave")],
        [
            opened[0],
            order("leave"),
            "~",
            account,
            past,
            sync,
            '{"op":"winnings","xid":"n","cookie":"COOKIE"}',
        ],
        [*entered, order("start"), standings, order("call_off", ',"division":"equal"'), standings],
        [*entered, '{"op":"sync","token":"TOKEN","after":0,"table":"tournament-1.2"}', order("pause")],
        [join("ann", "tournament", own), '{"op":"tournaments","cookie":"COOKIE","page":0}', order("leave")],
        [join("ann", "vegas", ',"buy_in":100'), order("buy", ',"chips":50'), ready, seed, order("hit"), sync],
        [join("ann", "vegas", ',"table":"vegas-1"'), ready, seed, order("double"), order("leave"), sync],
        [*two, order("raise", ',"to":40'), "2" + order("call"), "2" + order("fold")],
        [join("ann", "freezeout", ',"players":3'), "2" + join("bob", "freezeout"), order("start"), ready],
        ['{"op":"watch","xid":"w","cookie":"COOKIE","table":"vegas-1","code":"word"}', sync, order("leave")],
        ['{"op":"discover","v":1,"xid":"d","game":"duel","rules":"duel","port":7,"pad":"%s"}' % ("." * 99)],
        ['{"op":"tables","xid":"t","cookie":"COOKIE","page":0}', '{"op":"rules","cookie":"COOKIE","page":1}'],
    ]
    (hello,) = Channel(new_context()).connect()
    texts = [hello.replace(b"\n", _NEWLINE_IN_DTLS), *("\n".join(lines).encode() for lines in evenings)]
    return [padded_for_a_room(text) for text in texts]


def check(data):
    lines = [line for line in data.split(b"\n")[:MAX_DATAGRAMS] if not is_text(line.removeprefix(b"2"))]
    for line in filter(None, lines):
        hello_random(line), list(records_in(line))
        _read_both_ways(
            re.sub(rb"NEXT|ROUND|TURN", b"1", line.removeprefix(b"2")).replace(b"ROOT", b"0" * 64)
        )
    if earns_a_room(data):
        clock.run(_visit(lines))


def _read_both_ways(data):
    """What the edge's quick reading takes, the full one must take as the same."""
    usual = read_usual(data)
    try:
        request = requests.read_request(data)
    except requests.BadRequestError as error:
        assert error.message.isprintable() and not usual
    else:
        assert not usual or usual == (request.token, order_in(request))


async def _visit(lines):
    players = [Peer(("127.0.0.1", 1)), Peer(("127.0.0.2", 2))]
    told = {player.address[0]: {"TOKEN": "", "ROUND": 1, "TURN": 0} for player in players}
    async with open_room(MENU) as room:
        for player in players:
            _hear(await room.exchange(b'{"op":"discover","pad":"%s"}' % (b"." * 50), player), told)
        for number, line in enumerate(lines, 1):
            player, data = players[line.startswith(b"2")], line.removeprefix(b"2")
            for word, value in (told[player.address[0]] | {"NEXT": number}).items():
                data = data.replace(word.encode(), str(value).encode())
            if data[:1] in FIRST_BYTES:
                data = data.replace(_NEWLINE_IN_DTLS, b"\n")
            else:
                _hear(await room.exchange(data, player, 2 if data == b"~" else 0.05), told)
            sent = await room.exchange(data, STRANGER)
            _hear([(answer, peer) for answer, peer in sent if peer.address[0] in told], told)
            size = sum(len(answer) for answer, peer in sent if peer.address[0] not in told)
            assert size <= MAX_AMPLIFICATION * len(data), sent


def _hear(sent, told):
    for answer, peer in sent:
        assert len(answer) <= MAX_REPLY_BYTES, answer
        message, facts = json.loads(answer), told[peer.address[0]]
        assert message.get("message", "").isprintable(), answer
        facts |= {name.upper(): message[name] for name in ("cookie", "token") if name in message}
        if message["op"] == "account":
            facts["TICKET"] = message["account"].get("ticket")
        elif message["op"] == "welcome":
            for anyones in told.values():
                anyones["TABLE"] = message["table"]
        for event in message.get("events", ()):
            facts |= {name.upper(): event[name] for name in ("round", "root") if name in event}
            facts |= {"TURN": event["seq"]} if event["type"] == "turn" else {}

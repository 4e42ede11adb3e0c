"""Two browsers' WebSocket messages, to a gateway and a whole room: nothing fails, and each frame is JSON."""

import asyncio
import json
import tempfile
from contextlib import aclosing, asynccontextmanager, suppress
from typing import get_args

from pydantic import ValidationError
from starlette.websockets import WebSocket

from felt.client.keyring import Keyring
from felt.engine.registry import all_actions
from felt.presentation.table_form import FIELD_NAMES
from felt.protocol.access import Limits
from felt_edge.sessions import Peer
from felt_web.gateway import Gateway
from felt_web.room_client import RoomClient
from felt_web.visitor import MAX_MESSAGE_BYTES, Message, Page, Verb
from fuzzing.network import ROOM, Network
from fuzzing.room import MAX_DATAGRAMS, earns_a_room, menu_of, open_room, padded_for_a_room
from simulation import clock

MENU = menu_of("cash", "omaha", "duel", "tournament")
WORDS = [*Message.model_fields, *FIELD_NAMES, *all_actions(), *MENU.rules, "ROUND", "TURN", "TABLE"]
WORDS += [word for kind in (Page, *get_args(Verb)) for word in get_args(kind)]
WORDS += ["cash-1", "tournament-1", "tournament-1.2", "sit_out", "sit_in", "post", "show", "pause", "resume"]
_HEADERS = [(b"host", b"localhost:8121"), (b"origin", b"http://localhost:8121")]


def seeds():
    """A line is a message. One that starts with 2 is from the second browser, and a page opens a socket."""

    def page(do, name="ann", **fields):
        return "2" * (name == "bob") + json.dumps({"do": do, "name": name, "key": "k", **fields})

    def both(do, more=""):
        return [f'{who}{{"do":"{do}","round":ROUND,"turn":TURN{more}}}' for who in ("", "2")]

    form = {"blinds": "10/20", "buy_ins": "200-900", "seats": "3", "clock": "20 s"}
    fold, entry = both("move", ',"action":"fold"'), {"players": "2", "entry": "50", "length": "10 min"}
    evenings = [
        [
            *(page("sit", rules="cash", form=form, private=True), page("sit", "bob", table="TABLE")),
            *both("blinds", ',"text":"20/40"'),
            *both("say", ',"text":"gg"'),
            *both("take", ',"action":"sit_out"'),
            *both("buy", ',"amount":50'),
            *both("remove", ',"name":"bob"'),
            page("link", table="TABLE", address="192.168.1.5"),
        ],
        [
            *(page("sit", rules="omaha", buy_in=300), page("sit", "bob", rules="omaha", device="d")),
            *both("ahead", ',"action":"call"'),
            *both("move", ',"action":"raise","amount":20'),
            *(*fold, *both("leave"), page("hands"), page("replay", "bob", table="TABLE", round=1)),
            *both("more"),
        ],
        [
            *(page("sit", rules="tournament", form=entry), page("sit", "bob", table="TABLE")),
            *(*both("start"), *fold, *both("call_off", ',"text":"chips"'), page("tournament", table="TABLE")),
        ],
        [
            *(page("sit", rules="duel", new_table=True), page("watch", "bob", table="TABLE")),
            *(*both("invite"), *both("ready"), *both("hint"), *both("demo", ',"on":true')),
            page("sit", resume=True, unasked=True, since=["TABLE", 1]),
        ],
        [page("lobby", code="word"), page("bank", "bob"), *both("chart", ',"name":"ann"'), page("account")],
    ]
    return [padded_for_a_room("\n".join(lines).encode()) for lines in evenings]


def check(data):
    lines = [line[:MAX_MESSAGE_BYTES] for line in data.decode(errors="replace").split("\n")[:MAX_DATAGRAMS]]
    for line in lines:
        with suppress(ValidationError):
            Message.model_validate_json(line.removeprefix("2").replace("ROUND", "1").replace("TURN", "1"))
    if earns_a_room(data):
        clock.run(_visit(lines))


class _Browser:
    def __init__(self, gateway, told):
        self._told, self._messages = told, asyncio.Queue()
        self._messages.put_nowait({"type": "websocket.connect"})
        scope = {"type": "websocket", "client": ("127.0.0.1", 1), "headers": _HEADERS}
        self.task = asyncio.create_task(gateway.attend(WebSocket(scope, self._messages.get, self._hear)))

    def send(self, text):
        for word, value in self._told.items():
            text = text.replace(word, str(value))
        self._messages.put_nowait({"type": "websocket.receive", "text": text})

    async def close(self):
        self._messages.put_nowait({"type": "websocket.disconnect", "code": 1000})
        await asyncio.wait([self.task], timeout=20)  # one that was still joining has yet to look
        if not self.task.cancel():
            self.task.result()

    async def _hear(self, sent):
        if sent["type"] == "websocket.send":
            frame = json.loads(sent["text"], parse_constant=_no_json)
            assert str(frame.get("message", "")).isprintable(), frame
            if frame.get("show") == "table":
                self._told |= {"TABLE": frame["table"], "ROUND": frame["scene"]["round"]}
                self._told["TURN"] = (frame["ask"] or {}).get("turn") or self._told["TURN"]


def _no_json(word):
    raise AssertionError(f"a browser cannot read {word}")


@asynccontextmanager
async def _gateway():
    network = Network(lambda data, address: room.receive(data, Peer(address)))
    async with open_room(MENU, lambda data, peer: network.deliver(data, peer.address)) as room:
        with tempfile.TemporaryDirectory() as keys, network.in_place():
            client = RoomClient(*ROOM, Keyring(keys), Limits(), False, ROOM[0], None, None)
            async with aclosing(client):
                yield Gateway(client)


async def _visit(lines):
    browsers, told = {}, {"TABLE": "cash-1", "ROUND": 1, "TURN": 0}
    async with _gateway() as gateway:
        for line in lines:
            who, text = line.startswith("2"), line.removeprefix("2")
            if who in browsers and any(f'"do": "{page}"' in text for page in get_args(Page)):
                await browsers.pop(who).close()
            if who not in browsers:
                browsers[who] = _Browser(gateway, told)
            browsers[who].send(text)
            await asyncio.sleep(0.7)
        for browser in browsers.values():
            await browser.close()

"""The whole rounds on the protocol page. `scripts/rounds` writes them there.

The real dealer, bank and edge play them on a virtual clock, so they come out the same each time.
"""

import asyncio
import json
import re
from random import Random

from felt.engine.menu import build_menu
from felt.storage.service import ServiceLoop
from felt_bank import bank_role
from felt_dealer import dealer_role
from felt_edge.relay import Relay
from felt_edge.sessions import Peer
from simulation.clock import now, run
from simulation.memory import MemoryStore
from support.needs import ROOT

PAGE = ROOT / "docs/protocol.md"
BLOCK = re.compile(r"(<!-- round of (?P<rules>[\w-]+) -->\n```\n).*?(```)", re.DOTALL)
# Each player makes the first of its moves that is legal, and then crosses it off if it is not the last.
PLAYS = {
    "vegas": {"ann": ["hit", "stand"]},
    "duel-blind": {"ann": ["hit", "stand"], "bob": ["stand"]},
    "holdem": {"ann": ["raise", "check", "call"], "bob": ["call", "check"]},
    "omaha": {"ann": ["raise"], "bob": ["call", "fold"]},
}
_LONG = re.compile(r'"(pad|cookie|token|key)":"[^"]*"')


class Client:
    def __init__(self, relay, name, moves, port):
        self.relay, self.name, self.moves, self.peer = relay, name, list(moves), Peer(("127.0.0.1", port))
        self.lines, self.replies, self.events, self.id = [], [], {}, 0

    def hear(self, data):
        self.lines.append(f"← {data.decode()}")
        self.replies.append(reply := json.loads(data))
        assert reply["op"] != "error", reply
        self.events |= {event["seq"]: event for event in reply.get("events", ())}

    async def say(self, op, **fields):
        self.lines.append("→ " + (text := json.dumps({"op": op, **fields}, separators=(",", ":"))))
        self.relay.receive([(text.encode(), self.peer)])
        await asyncio.sleep(1)
        return self.replies[-1]

    async def join(self, rules):
        offer = await self.say("discover", v=1, xid="k1", rules=rules, pad="." * 400)
        await self.say("join", v=1, xid="k2", cookie=offer["cookie"], name=self.name, key="k", rules=rules)
        self.place = next(reply for reply in self.replies if reply["op"] == "welcome")
        await self.say("sync", token=self.place["token"], after=self.place["after"])

    async def command(self, op, **fields):
        self.id += 1
        await self.say(op, token=self.place["token"], id=self.id, **fields)

    async def move(self, turn):
        action = next(move for move in self.moves if move in turn["actions"])
        if action in ("hit", "raise") or "fold" in self.moves:
            self.moves.remove(action)
        await self.command(action, turn=turn["seq"], **({"to": 30} if action == "raise" else {}))


async def _play(rules):
    store, clients = MemoryStore(), {}
    menu = build_menu({rules: {"shuffle": "none"}}, rules)
    relay = Relay(store, lambda data, peer: clients[peer.address[1]].hear(data), Random(0))
    roles = dealer_role(menu, Random(0)), bank_role(refill=True)
    services = [ServiceLoop(role, store, "one", lambda: 1_800_000_000 + int(now())).run() for role in roles]
    tasks = [asyncio.create_task(work) for work in (*services, relay.run())]
    await asyncio.sleep(5.5)
    for port, (name, moves) in enumerate(PLAYS[rules].items(), 1):
        clients[port] = Client(relay, name, moves, port)
        await clients[port].join(rules)
    ann = clients[1]
    if ann.events[1].get("auto"):
        await ann.command("say", text="Good luck!")
        await asyncio.sleep(menu.rules[rules].pause_seconds)
    else:
        for client in clients.values():
            await client.command("ready", round=1, **({"bet": 10} if rules == "vegas" else {}))
    while not any(event["type"] == "settled" for event in ann.events.values()):
        turn = [event for event in ann.events.values() if event["type"] == "turn"][-1]
        await next(c for c in clients.values() if c.place["seat"] == turn["seat"]).move(turn)
    if any(event["type"] == "may_show" for event in ann.events.values()):
        await ann.command("show")
    await ann.command("leave")
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    return ann.lines


def transcript(rules):
    """Each datagram that Ann sends or gets."""
    return "".join(_LONG.sub(r'"\1":"…"', line) + "\n" for line in run(_play(rules)))


def written_afresh(page):
    return BLOCK.sub(lambda block: block[1] + transcript(block["rules"]) + block[3], page)


if __name__ == "__main__":
    PAGE.write_text(written_afresh(PAGE.read_text(encoding="utf-8")), encoding="utf-8")

"""A provable table in memory, with real clients at it, for a dealer who may be made to cheat."""

import json
from random import Random

from felt.audit.log_check import LogCheck
from felt.audit.shoe_check import ShoeInUse
from felt.base.errors import RefusedError
from felt.base.records import encode, reader
from felt.cards.provable import ProvableShoe
from felt.engine.commands import Sit, StartRound
from felt.engine.menu import build_rules
from felt.engine.table import Table, first_round
from felt.engine.views import view
from felt.messages.kinds import Order
from felt.protocol.connection import Connection
from felt.protocol.replies import Welcome, event_datagrams, wire_event
from felt.protocol.requests import Join, Watch

_read_order = reader(Order)


class Parlour:
    """Nothing is lost and no time passes. `largest` is the most that was sent in one datagram."""

    def __init__(self, base, seed=0, table=Table, shoe=ProvableShoe, title="test-1", **rules):
        self.chance, self.shoe = Random(seed), shoe(Random(-seed))
        opened = first_round(title, "test", build_rules({"base": base, **rules}), at=0)
        self.table = (table if issubclass(table, Table) else Table)(opened, self.shoe)
        if not issubclass(table, Table):  # it is the croupier who cheats
            self.table.croupier.__class__ = table
        self.log, self.clients, self.sent, self.largest = [opened, *self.table.begin()], {}, [], 0
        self.mute = set()  # those whose datagrams do not arrive
        self._now = 0

    @property
    def state(self):
        return self.table.state

    def join(self, *names, seeds=True, **fields):
        for name in names:
            opening = Join(xid="-", name=name, key="k", **fields) if name else Watch(table=self.state.name)
            self.clients[name] = Connection(opening, Random(self.chance.random()), self._now, seeds=seeds)
            self.talk()
        return self

    def do(self, command):
        events = self.table.handle(command, at=1_700_000_000_000 + len(self.log))
        self.log += events
        for name in self.clients:
            self._push(name, events)

    def send(self, name, op, **fields):
        pending = self.clients[name].command(op, self._now, **fields)
        self.talk()
        return pending

    def deal(self):
        for occupant in list(self.state.seats.values()):
            if occupant.bet is None and not self.state.play:
                if not occupant.chips:
                    self.send(occupant.name, "buy", chips=self.state.rules.buy_in_limits()[0])
                self.send(
                    occupant.name, "ready", round=self.state.round, bet=self.state.rules.bet_limits()[0]
                )
        if self.table.format.deals_itself and not self.state.play:
            self.do(StartRound())

    def finish(self, moves=("hit", "stand", "split", "double", "decline", "check", "call")):
        while turn := self.state.turn:
            move = self.chance.choice([action for action in turn.actions if action in moves])
            self.send(self.state.seats[turn.seat].name, move, turn=turn.seq, to=getattr(turn, "min_to", None))
        self.talk()

    def play(self, rounds=1, **how):
        for _ in range(rounds):
            self.deal()
            self.finish(**how)
        return self

    def verdicts(self, name):
        return list(self.clients[name].verifier.verdicts.values())

    def seen_by(self, viewer):
        """The log as that name saw it; a spectator, if None; and all of it, if `...`."""
        return self.log if viewer is ... else [view(event, viewer) for event in self.log]

    def export(self, viewer=...):
        lines = [encode(event).decode() for event in self.seen_by(viewer)]
        return "\n".join(lines)[:-1] + ',"end":true}\n'

    def wait(self):
        """Let every client's next resend fall due."""
        self._now += 2
        self.talk()

    def talk(self):
        while asked := [
            (name, json.loads(data))
            for name, client in self.clients.items()
            for data in client.datagrams(self._now)
            if name not in self.mute
        ]:
            self.sent += asked
            for name, request in asked:
                self._answer(name, request)

    def _answer(self, name, request):
        if request["op"] == "discover":
            self._tell(name, op="offer", xid=request["xid"], cookie="c")
        elif request["op"] in ("join", "watch"):
            self._tell(name, op="welcome", xid=request["xid"], token="t", **self._admit(name, request))
        elif request["op"] == "sync":
            self._push(name, self.log[request["after"] :])
        else:
            try:
                self.do(_read_order(json.dumps(request)).at_table(self.clients[name].welcome.seat))
            except RefusedError as refusal:
                self._tell(name, op="error", id=request["id"], code=refusal.code, message=refusal.message)
            else:
                self._push(name, [], ok=request["id"])

    def _admit(self, name, request):
        state = self.state
        resumed = any(occupant.name == name for occupant in state.seats.values())
        if name and not resumed:
            chips = state.rules.buy_in_limits()[1] or 100_000
            self.do(
                Sit(
                    name, len(self.log), chips, players=request.get("players"), promise=request.get("promise")
                )
            )
        state = self.state
        place = Welcome(
            table=state.name,
            after=state.opened.seq - 1,
            head=state.seq,
            rule_set=state.rules,
            shoe=ShoeInUse.at(state.opened),
            resumed=resumed,
        ).model_dump()
        for own in (occupant for occupant in state.seats.values() if occupant.name == name):
            place |= {"seat": own.seat, "name": name, "sitting": own.sitting, "next_id": own.last_id + 1}
        return place

    def _push(self, name, events, ok=None):
        wire = [wire_event(view(event, name)) for event in events]
        for data in event_datagrams(self.state.name, len(self.log), wire, ok):
            self._deliver(name, data)

    def _tell(self, to, /, **message):
        self._deliver(to, json.dumps(message, separators=(",", ":"), ensure_ascii=False).encode())

    def _deliver(self, name, data):
        self.largest = max(self.largest, len(data))
        self.clients[name].receive(data, self._now)


def checked(events):
    """The verdicts on a log, which must also replay."""
    check = LogCheck()
    for event in events:
        check.add(event)
    check.finish(is_head=True)
    return list(check.verdicts.values())

"""A tournament in memory: a director and its tables, with no dealer."""

from collections import Counter, defaultdict
from itertools import count
from random import Random

from felt.audit.causes import steps
from felt.audit.log_check import LogCheck
from felt.base.records import encode
from felt.cards.provable import ProvableShoe
from felt.engine import commands as c
from felt.engine.director.director import Director
from felt.engine.director.scoreboard import standings_of
from felt.engine.menu import build_rules
from felt.engine.table import Table, first_round
from felt.engine.tournament.sheet import Sheet, read_sheet
from support.tables import through_json


class Contest:
    """The players are p0, p1 and so on, and the tournament is `t-1`."""

    def __init__(self, players, entered=None, seed=0, **rules):
        self.chance, self._ids = Random(seed), count(1)
        self.logs, self.events, self._shoes = defaultdict(list), [], {}
        self.rules = build_rules({"base": "tournament", "players": players, **rules})
        self.director = Director(Sheet(name="t-1", rules_name="t", rules=self.rules), {}, self, self.chance)
        for number in range(players if entered is None else entered):
            self.enter(f"p{number}")

    def open(self, name, rules):
        self.logs[name].append(opened := first_round(name, "t", rules, at=1))
        self._shoes[name] = ProvableShoe(self.chance)
        return Table(opened, self._shoes[name])

    def run(self, table, command):
        events = table.handle(command, at=len(self.events) + 1)
        self.logs[table.state.name] += events
        self.events += events
        return events

    def restart(self):
        """With only what would be stored."""
        tables = {}
        for number, table in self.director.seating.tables.items():
            state = table.state
            last_round = through_json(self.logs[state.name][state.opened.seq - 1 :], state.rules.game)
            tables[number] = Table.restore(last_round, self._shoes[state.name])
        self.director = Director(read_sheet(encode(self.sheet)), tables, self, self.chance)

    @property
    def sheet(self):
        return self.director.sheet

    @property
    def tables(self):
        return list(self.director.seating.in_use().values())

    @property
    def counts(self):
        return [len(table.state.seats) for table in self.tables]

    @property
    def standings(self):
        return standings_of(self.director, 0)

    @property
    def places(self):
        return {each.name: (each.place, each.prize) for each in self.standings.places}

    @property
    def paid(self):
        paid = Counter()
        for event in self.of_type("paid"):
            paid[event.name] += event.amount
        return paid

    def of_type(self, *types):
        return [event for event in self.events if event.type in types]

    def find(self, name):
        return next((table, who) for table, who in self.director.seating.players() if who.name == name)

    def enter(self, name):
        self.director.enter(c.Sit(name, next(self._ids), self.rules.entry))

    def do(self, table, command):
        self.director.handle(table, command, at=len(self.events) + 1)

    def ask(self, name, kind, **fields):
        table, who = self.find(name)
        self.do(table, kind(seat=who.seat, id=next(self._ids), **fields))

    def move(self, table, action, to=None):
        turn = table.state.turn
        self.do(table, c.Move(turn.seat, next(self._ids), turn.seq, action, to))

    def push(self, table):
        """All in, or as near as may be."""
        turn = table.state.turn
        self.move(table, turn.actions[-1], turn.max_to or None)

    def hand(self, table, pushers=()):
        """Deal one, in which all but these fold. Returns its `dealt`."""
        self.do(table, c.StartRound())
        dealt = self.of_type("dealt")[-1]
        while table.state.play:
            if table.state.turn is None:
                self.do(table, c.EndShowing())
            elif table.state.seats[table.state.turn.seat].name in pushers:
                self.push(table)
            else:
                self.move(table, "fold")
        return dealt

    def bust(self, table, *names):
        """Hands until one of these, or of the table's first two, is out of chips."""
        names = names or [who.name for who in table.state.seats.values()][:2]
        before = len(self.events)
        while not any(event.type == "settled" and not event.chips for event in self.events[before:]):
            self.hand(table, names)

    def check_logs(self, most=None):
        """Each replays from its JSON, with every hand's proofs and button right, and every cause known."""
        for log in list(self.logs.values())[:most]:
            check = LogCheck()
            for event in through_json(log, self.rules.game):
                check.add(event)
            check.finish(is_head=True)
            assert [v for v in check.verdicts.values() if v.proof != "verified"] == []
            assert len(check.verdicts) >= sum(event.type == "dealt" for event in log) - 1
            assert all(step.cause.kind != "unknown" for step in steps(log))

"""The seven promises, checked at every commit and for every datagram, from the stored JSON."""

from collections import Counter, defaultdict

from pydantic_core import from_json, to_json

from felt.audit.replay import Replay
from felt.base.limits import MAX_REPLY_BYTES
from felt.engine.registry import event_reader
from felt.messages import keys
from simulation.card_room import CardRoom
from simulation.clock import now
from simulation.games import as_shown
from simulation.tournaments import Tournament, in_order_of_cause
from support import second_verifier

SLACK_SECONDS = 1


def _last_wait(log):
    """When the table last asked a player for something in this round, and how many seconds it allows."""
    added = 0
    for event in reversed(log):
        if event["type"] == "round_opened":
            break
        if event["type"] == "time_added":
            added += event["seconds"]
        elif event["type"] in ("turn", "may_show"):
            return event["at"] / 1000, event["seconds"] + added
    return None


class Shoe:
    """What a table's log says of the shoe in use."""

    def __init__(self, shuffled):
        self.dealt, self._shuffled, self._seeds, self._refills = [], shuffled, {}, []
        self._orders = {}  # by secret

    def add(self, event, cards):
        self.dealt += cards
        if event["type"] == "seeded":
            self._seeds[event["seat"]], self._orders = bytes.fromhex(event["seed"]), {}
        elif event["type"] == "shuffled":
            self._refills, self._orders = [*self._refills, event], {}

    def order(self, secret):
        if secret not in self._orders:
            mix = second_verifier.mix_of(bytes.fromhex(self._shuffled["root"]), self._seeds)
            size = self._shuffled["cards"]
            self._orders[secret] = second_verifier.order_of(secret, mix, size, self._refills)
        return self._orders[secret]


class Promises:
    def __init__(self, world):
        self.world, self.tally = world, Counter()
        self.logs = defaultdict(list)
        self.accepted = defaultdict(list)  # command ids, by sitting
        self.stacks = {}  # by sitting, as the tables have them; a tournament's chips count as none
        self.tournaments = {}  # by name
        self.viewers = {}  # by address: the client's name and connection
        self._seats = defaultdict(dict)
        self._rounds, self._shoes = {}, {}
        self._secrets = {}  # in each table's vault
        self._ledger = Counter()
        self._posted, self._kicked = set(), set()
        self._dealer_since = Counter()  # by writer
        self._committed_at = Counter()
        self._outages = defaultdict(list)
        self._leaving = defaultdict(dict)  # by table and sitting: since when
        self._top_ups = set()  # by sitting and command id, until the round ends
        self.asked = set()  # the sitting, id and op of each command that a player has given
        self.card_room = CardRoom(world, self._ledger, self.tally)
        world.store.committed = self._committed

    def lease_taken(self, writer):
        self._dealer_since[writer] = now()
        self._outages[writer].append((self._committed_at[writer], now()))

    def _committed(self, writer, batch):
        self._committed_at[writer] = now()
        try:
            stored = {key: [from_json(data) for _, data in a.entries] for key, a in batch.appends.items()}
            logs = {key.rpartition(":")[2]: stored.pop(key) for key in list(stored) if "}:table:" in key}
            for table, event in in_order_of_cause(logs):
                self._event(table, event)
            for key, entries in stored.items():
                for fields in entries:
                    self._stored(key, fields)
            for tournament in dict.fromkeys(filter(None, map(self.tournament_at, logs))):
                tournament.check_commit(self.world.store)
            self._check_shoes(batch, logs)
            self._check_stacks()
        except Exception as error:
            self.world.fail(error)

    def _stored(self, key, fields):
        if key == keys.LEDGER:
            self._posting(fields)
        elif key.endswith(":feed"):
            for answer in fields.get("answers", ()):
                self._answer(answer)
        elif key.endswith(":dead"):
            assert fields["data"] == "poison", f"a real message was set aside: {fields}"
            self.tally["set aside"] += 1

    def tournament_at(self, table):
        return self.tournaments.get(table.partition(".")[0])

    def _event(self, table, event):
        self.world.note(f"{table} {event}")
        log, seats, kind = self.logs[table], self._seats[table], event["type"]
        assert event["seq"] == len(log) + 1, "1: the log has a gap or a repeat"
        log.append(event)
        self.tally[kind] += 1
        self.tally["events on a second shard"] += keys.shard_of(table).number
        if event["seq"] == 1 and event["start"]["rules"].get("tournament") and "." not in table:
            rules, outages = self.world.menu.rules[event["rules"]], self._outages[keys.shard_of(table)]
            opener = event["start"].get("opener")
            self.tournaments[table] = Tournament(table, rules, opener, outages, self.tally)
        tournament = self.tournament_at(table)
        if kind == "joined":
            assert "moved_from" in event or event["sitting"] not in self.accepted, "3: a sitting began twice"
            seats[event["seat"]] = event["sitting"]
            self.accepted.setdefault(event["sitting"], [])
        if kind == "leaving" and not tournament:
            self._leaving[table].setdefault(seats[event["seat"]], now())
        elif kind in ("stayed", "left"):
            self._leaving[table].pop(seats[event["seat"]], None)
        self.tally["called off"] += event.get("called_off", False)
        if event.get("reason") == "kicked":
            self.tally[f"{kind} by a kick"] += 1
            self._kicked.add(seats[event["seat"]])
        if "id" in event:
            self._took_effect(seats[event["seat"]], event["id"], kind)
        if kind in ("joined", "bought", "settled"):
            self.stacks[event["sitting"]] = 0 if tournament else event["chips"]
        elif kind == "left":
            chips = self.stacks.pop(event["sitting"])
            assert tournament or chips == event["chips"], "4: a stack changed on the way out"
        if event.get("timed_out") and kind != "sat_out" and not self.card_room.is_away(table, event["seat"]):
            self._check_timeout(table, log)
        self.card_room.event(table, event, tournament)
        if tournament:
            tournament.event(table, event)
        record = event_reader(log[0]["game"])(to_json(event))
        if event.get("source") == "new_shoe":
            self._shoes[table] = Shoe(event)
        elif table in self._shoes:
            self._shoes[table].add(event, record._drawn())
        self._replay(table, record)

    def _took_effect(self, sitting, command_id, kind):
        if kind == "bought" and (sitting, command_id) in self._top_ups:
            self._top_ups.remove((sitting, command_id))
            return
        ids = self.accepted[sitting]
        assert not ids or command_id > ids[-1], "3: a command took effect twice"
        ids.append(command_id)
        if kind == "topping_up":
            self._top_ups.add((sitting, command_id))
        assert kind != "showing" or (sitting, command_id, "show") in self.asked, "5: a hand is shown unasked"

    def _replay(self, table, event):
        """6: each round is checked by a replay that has seen nothing before it."""
        if table in self._rounds:
            self._rounds[table].add(event)
        if event.type == "round_opened":
            self._rounds[table] = Replay()
            self._rounds[table].add(event)

    def _check_timeout(self, table, log):
        self.tally["timed out"] += 1
        asked_at, seconds = _last_wait(log[:-1])
        began = max(asked_at, self._dealer_since[keys.shard_of(table)])
        assert log[-1]["at"] / 1000 >= began + seconds - 0.002, "7: a clock did not start afresh"

    def _check_shoes(self, batch, tables):
        """1: whatever crashes, the cards come from the secret that the vault stored and the logged seeds."""
        for key, append in batch.appends.items():
            if table := key.partition("}:vault:")[2]:
                self._secrets[table] = bytes.fromhex(from_json(append.entries[-1][1])["secret"])
        for table in tables:
            if (shoe := self._shoes.get(table)) and shoe.dealt:
                assert shoe.dealt == shoe.order(self._secrets[table])[: len(shoe.dealt)], (
                    "1: not the stored shoe"
                )

    def check_proofs(self):
        """An honest dealer fails nobody's check, whatever was lost, late or restarted."""
        for viewer in self.viewers.values():
            self.check_verdicts(*viewer)
        for table, log in self.logs.items():
            assert set(second_verifier.verdicts(log).values()) <= {"verified"}, f"1: {table} is not proven"

    def check_verdicts(self, name, connection):
        for verdict in connection.verifier.verdicts.values():
            assert verdict.proof != "failed", f"1: {name} was told: {verdict}"
            self.tally[f"{verdict.proof}{' with own seed' * verdict.own_seed}"] += 1

    def _answer(self, answer):
        ids = self.accepted.get(answer.get("sitting"), [])
        if answer["kind"] == "command" and ids[-1:] == [answer["id"]] and "refusal" in answer:
            code = answer["refusal"]["code"]
            assert code in ("replaced", "not_seated", "busy"), f"3: an accepted command was answered {code}"

    def _posting(self, entry):
        assert sum(entry["postings"].values()) == 0, "4: an entry does not balance"
        self._ledger.update(entry["postings"])
        for account in entry["postings"].keys() - {"mint", "house"}:
            assert self._ledger[account] >= 0 or account.startswith("pool:"), f"4: {account} is below zero"
        self.card_room.posting(entry)
        if entry["type"] in ("given", "taken"):
            assert entry["xid"] not in self._posted, "3: an order of the host's was posted twice"
            self._posted.add(entry["xid"])
        if "seq" in entry:
            assert (entry["table"], entry["seq"]) not in self._posted, "3: an event was posted twice"
            self._posted.add((entry["table"], entry["seq"]))
        self.tally[f"ledger {entry['type']}"] += 1

    @property
    def bank_has_caught_up(self):
        store = self.world.store
        return all(
            store.state(keys.BANK).cursor(shard.feed).number
            == int(store.hashes[shard.heads].get(shard.feed, 0))
            for shard in self.world.shards
        )

    def _check_stacks(self):
        if self.bank_has_caught_up:
            held = {int(a[5:]): chips for a, chips in self._ledger.items() if a.startswith("seat:") and chips}
            assert held == {s: chips for s, chips in self.stacks.items() if chips}, (
                "4: the ledger and a stack differ"
            )

    def shown(self, data, address):
        try:
            self._check_datagram(data, *self.viewers[address])
        except Exception as error:
            self.world.fail(error)

    def _check_datagram(self, data, name, connection):
        assert len(data) <= MAX_REPLY_BYTES
        message = from_json(data)
        log = self.logs[message["table"]] if "head" in message else []
        assert message.get("head", 0) <= len(log), "2: an event was announced before it was stored"
        for event in message.get("events", ()):
            assert event["seq"] <= len(log), "2: an event was shown before it was stored"
            right = as_shown(event, name, log)
            assert event == right, f"2 or 5: {name} was shown {event}, not {right}"

    def answered(self, connection, pending):
        """What a client was told of its command must be what happened, now and for ever."""
        order, ids = pending.order, self.accepted[connection.welcome.sitting]
        if pending.failure is None:
            self.tally[f"ok {order.op}"] += 1
            gone = connection.welcome.sitting in self._kicked or connection.welcome.sitting not in self.stacks
            assert order.id in ids or (order.op == "leave" and gone), (
                f"2: {order} was accepted, but is not stored"
            )
        elif pending.failure.code not in ("replaced", "not_seated"):
            assert order.id not in ids, f"3: {order} was refused, but took effect"
            self.tally[f"refused {pending.failure.code}"] += 1

    def check_waits(self, calm_since):
        """7: once the faults have stopped, no turn, and no time for showing, outlasts its clock."""
        for table, log in self.logs.items():
            if wait := _last_wait(log):
                began = max(wait[0], self._dealer_since[keys.shard_of(table)], calm_since)
                assert now() <= began + wait[1] + SLACK_SECONDS, f"7: {table} waits for ever"

    def check_deserted_tables(self, calm_since, seconds):
        """7: a table comes to rest once its players are gone."""
        for table, leaving in self._leaving.items():
            seated = {sitting for sitting in self._seats[table].values() if sitting in self.stacks}
            if seated and seated == leaving.keys():
                deserted_at = max(*leaving.values(), calm_since)
                assert now() <= deserted_at + seconds, f"7: {table} is deserted, and still plays"

    def check_closed_books(self):
        in_transit = ("seat:", "held:", "pool:")
        astray = {a: chips for a, chips in self._ledger.items() if chips and a.startswith(in_transit)}
        assert not astray, f"4: everyone has left, but {astray}"

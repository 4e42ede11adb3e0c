"""A card room's own rules, held against the stored JSON: who may do what, and where chips may come from."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from felt.messages import keys
from felt.storage.archive.history import History
from felt_bank.results import read_results, settle_up
from simulation.games import GAMES, POKER


@dataclass
class Table:
    rules: dict = field(default_factory=dict)
    opener: str | None = None
    game: str = ""  # what a player may not rathole at: the rule set, or a player's own table
    names: dict = field(default_factory=dict)  # by seat
    out: set = field(default_factory=set)  # seats
    silent: set = field(default_factory=set)  # seats whose clock has run out since they last sat in
    top_ups: dict = field(default_factory=dict)  # by seat: the chips that wait for the round's end
    removed: set = field(default_factory=set)  # names
    paused_by: str | None = None
    net: int = 0  # of this round

    @property
    def plays_to_the_end(self):
        return self.rules.get("freezeout") or self.rules.get("tournament")


def _winnings(event, tournament):
    if not tournament:
        return event["net"] if event["type"] == "settled" else 0
    return event["amount"] if event["type"] == "paid" else -event.get("entry", 0)


class CardRoom:
    def __init__(self, world, ledger, tally):
        self._world, self._ledger, self._tally = world, ledger, tally
        self._tables = defaultdict(Table)
        self._taken = {}  # by name and game: the chips, and until when they must come back
        self._reserved = {}  # by sitting: when it was asked for, and what the player then had
        self._accounts = defaultdict(set)  # by name
        self._refill = Counter()  # by name, if the player's last entry was one
        self._nets = []  # when, where, whose and how much

    def event(self, name, event, tournament):
        table, kind = self._tables[name], event["type"]
        if kind == "round_opened":
            assert not table.top_ups, "a top-up did not arrive before the next round"
            assert not (table.net and GAMES[event["game"]] is POKER), "4: a hand of poker made or lost chips"
            table.rules, table.opener, table.net = event["start"]["rules"], event["start"].get("opener"), 0
            table.game = name if table.opener else event["rules"]
        elif kind == "joined":
            assert event["name"] not in table.removed, "one whom the opener removed has come back"
            table.names[event["seat"]] = event["name"]
            table.out.discard(event["seat"])
            if event.get("brings", {}).get("out"):
                table.out.add(event["seat"])
            self._check_no_ratholing(table, event)
            self._tally["joined an own table"] += bool(table.opener)
        elif kind == "left" and table.rules.get("rathole_seconds") and not table.plays_to_the_end:
            until = event["at"] + 1000 * table.rules["rathole_seconds"]
            self._taken[event["name"], table.game] = event["chips"], until
        elif kind == "settled":
            table.net += event["net"]
        elif kind == "topping_up":
            table.top_ups[event["seat"]] = event["amount"]
        elif kind == "bought":
            assert event["amount"] <= table.top_ups.pop(event["seat"], event["amount"]), "4: a top-up grew"
        if net := _winnings(event, tournament):
            self._nets.append((event["at"], tournament.name if tournament else name, event["name"], net))
        self._check_attendance(table, event)
        self._check_powers(table, event, tournament)

    def is_away(self, name, seat):
        """Nobody waits for such a player."""
        table = self._tables[name]
        return seat in table.out and (seat in table.silent or table.plays_to_the_end)

    def _check_attendance(self, table, event):
        if event.get("timed_out"):
            table.silent.add(event["seat"])
        elif event["type"] in ("sat_in", "joined"):
            table.silent.discard(event["seat"])
        if event["type"] == "sat_out":
            table.out.add(event["seat"])
            self._tally["sat out by the clock"] += event.get("timed_out", False)
        elif event["type"] in ("sat_in", "readied"):
            table.out.discard(event["seat"])
            self._tally["sat in to post"] += event.get("posts", False)
        elif event["type"] == "dealt":
            assert not table.paused_by, "a paused table deals"
            assert table.plays_to_the_end or table.out.isdisjoint(hand["seat"] for hand in event["hands"]), (
                "one who sits out is dealt in"
            )
        self._tally["posted out of turn"] += event.get("out_of_turn", False)

    def _check_powers(self, table, event, tournament):
        kind, who = event["type"], "opener" if "seat" in event or event.get("by_opener") else "host"
        powers = ("paused", "resumed", "blinds_set", "removed", "called_off")
        if "seat" in event and (kind in powers or (tournament and kind == "started")):
            opener = (tournament or table).opener
            assert table.names[event["seat"]] == opener, f"{kind} by one who is not the opener"
            assert kind != "resumed" or table.paused_by == "opener", "an opener ended the host's pause"
        elif kind in ("paused", "resumed"):
            self._tally[f"{kind} by the {who}"] += 1
        if kind in ("paused", "resumed"):
            table.paused_by = who if kind == "paused" else None
        elif kind == "removed":
            table.removed.add(event["name"])

    def _check_no_ratholing(self, table, joined):
        chips, until = self._taken.get((joined["name"], table.game), (0, 0))
        asked_at, funds = self._reserved[joined["sitting"]]
        if chips and asked_at < until:
            assert joined["chips"] >= min(chips, funds), f"{joined['name']} took {chips}, and ratholes"
            self._tally["came back with what they took"] += 1

    def posting(self, entry):
        """The ledger already includes it."""
        name, kind, minted = entry["name"], entry["type"], -entry["postings"].get("mint", 0)
        self._accounts[name] |= {a for a in entry["postings"] if a.startswith(("player:", "held:", "seat:"))}
        refill, self._refill[name] = self._refill[name], minted if kind == "refilled" else 0
        if kind == "reserved" and not entry.get("id"):
            purse = f"player:{name}"
            funds = self._ledger[purse] - entry["postings"][purse] - refill
            self._reserved[entry["sitting"]] = entry["at"], funds
        if kind == "refilled":
            self._check_refill(name)
        elif kind in ("given", "taken"):
            order = self._world.host_orders[entry["xid"]]
            assert (name, minted) == (order.name, order.chips if kind == "given" else -order.chips)
        else:
            assert minted == (self._world.starting_chips if kind == "opened" else 0), "4: chips were made"

    def _check_refill(self, name):
        """Only the host's figures set its size, whatever a table's opener asks for."""
        world = self._world
        level = max(world.starting_chips, *(rules.buy_in_limits()[0] for rules in world.menu.rules.values()))
        worth = sum(self._ledger[account] for account in self._accounts[name])
        assert world.refill and worth <= level, f"4: a refill made chips: {name} has {worth}"

    async def check_results(self):
        """What `felt results` would say, of the whole evening and of a part. Everyone has left."""
        store, chance = self._world.store, self._world.chance
        head = int(store.hashes[keys.BANK.heads][keys.LEDGER])
        part = chance.choice([None, *self._tables]), *sorted(chance.sample(range(30_000), 2))
        whole = None, 0, 10**9
        for table, since, until in [whole, part]:
            results, due = await read_results(History(store), head, table, since, until), Counter()
            for at, where, name, net in self._nets:
                due[name] += net if (table or where).partition(".")[0] == where and since <= at < until else 0
            nets = Counter({each.name: each.net for each in results.players})
            assert nets == due, f"the results are {nets}, but the logs say {due}"
            assert all(each.at_table >= 0 for each in results.players), "the results have a stack below zero"
            assert (table, since, until) != whole or not any(each.at_table for each in results.players)
            nets.update({each.name: each.net for each in (results.house, *results.pools)})
            assert nets.total() == 0, "the results do not add up to zero"
            for payer, payee, chips in settle_up(results):
                nets[payer] += chips
                nets[payee] -= chips
            assert not any(nets.values()), "settling up leaves a debt"

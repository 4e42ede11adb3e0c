"""What a tournament promises, worked out from its tables' logs and held against its stored standings."""

import json
from collections import Counter, defaultdict, deque
from math import ceil, inf

from felt.messages import keys

SLACK_SECONDS = 0.1


def in_order_of_cause(events_by_table):
    """One commit's events, each with its table, so that a player leaves a table before joining the next."""
    queues, on_the_way = {table: deque(events) for table, events in events_by_table.items()}, {}

    def can_happen(table):
        event = queues[table][0]
        return "moved_from" not in event or on_the_way.get(event["sitting"]) == (event["moved_from"], table)

    while waiting := [table for table in queues if queues[table]]:
        table = next(filter(can_happen, waiting), None)
        assert table, f"a moved player has two seats: {queues[waiting[0]][0]}"
        event = queues[table].popleft()
        if "moved_to" in event:
            on_the_way[event["sitting"]] = table, event["moved_to"]
        elif "moved_from" in event:
            del on_the_way[event["sitting"]]
        yield table, event
    assert not on_the_way, f"a moved player has no seat: {on_the_way}"


class Tournament:
    def __init__(self, name, rules, opener, outages, tally):
        """`outages` are its dealer's, each from the last commit before it until the lease is taken again."""
        self.name, self.began, self.finished = name, None, False
        self._rules, self._opener, self._outages, self._tally = rules, opener, outages, tally
        self._seats = defaultdict(dict)  # by table and sitting: the name
        self._stacks = {}  # by sitting
        self._entries = defaultdict(list)  # by name: the sittings, but for those refunded before the start
        self._seats_at_a_table = rules.seats  # which its opener may change
        self._taken_out = 0  # chips
        self._paid, self._places = Counter(), {}  # by name
        self._in_play, self._held, self._pauses = set(), {}, []
        self._called_off = self._entry_has_closed = False
        self._news = []  # of this commit: the table and the event

    @property
    def opener(self):
        return self._opener or min(self._entries, key=self._entries.get, default=None)

    def event(self, table, event):
        self._news.append((table, event))
        match event["type"]:
            case "joined":
                self._joined(table, event)
            case "left":
                self._left(table, event)
            case "settled":
                self._stacks[event["sitting"]] = event["chips"]
            case "paid" if self.began is not None or event["why"] != "refund":
                self._paid[event["name"]] += event["amount"]
            case "placed" if not event.get("provisional"):
                assert event["name"] not in self._places, f"{event['name']} is placed twice"
                self._places[event["name"]] = event["place"]
            case "called_off":
                self._called_off = True
            case _:
                self._follow_play(table, event)

    def _follow_play(self, table, event):
        seconds = event.get("at", 0) / 1000
        match event["type"]:
            case "round_opened":
                self._in_play.discard(table)
                self._held[table], self._seats_at_a_table = (
                    event.get("held"),
                    event["start"]["rules"]["seats"],
                )
            case "dealt":
                assert not self._held[table], f"{table} deals, though it is held for {self._held[table]}"
                self._in_play.add(table)
            case "held" | "released":
                self._held[table] = why = event.get("why")
                self._tally[f"held for {why}"] += bool(why)
                if self.began is None and why not in ("gathering", "called_off"):
                    self.began = seconds
            case "paused" if table == self.name:
                self._pauses.append([seconds, inf])
            case "resumed" if table == self.name:
                for pause in self._pauses:
                    pause[1] = min(pause[1], seconds)

    def _joined(self, table, event):
        name, sitting = event["name"], event["sitting"]
        self._seats[table][sitting] = name
        if "moved_from" in event:
            assert event["chips"] == self._stacks[sitting], f"4: {name}'s stack changed between tables"
            self._tally["moves"] += 1
            return
        assert not self._entry_has_closed, f"{name} enters after a place was final"
        self._stacks[sitting] = event["chips"]
        self._entries[name].append(sitting)
        assert len(self._entries[name]) <= 1 + self._rules.reentries, f"{name} enters too often"
        if self.began is not None:
            self._tally["re-entries" if len(self._entries[name]) > 1 else "late entries"] += 1

    def _left(self, table, event):
        del self._seats[table][event["sitting"]]
        assert event["chips"] == self._stacks[event["sitting"]], "4: a stack changed on the way out"
        if "moved_to" in event:
            return
        del self._stacks[event["sitting"]]
        if self.began is None:
            del self._entries[event["name"]]
            self._tally["left before the start"] += 1
        else:
            self._taken_out += event["chips"]

    def check_commit(self, store):
        news, self._news = self._news, []
        names = [name for seats in self._seats.values() for name in seats.values()]
        assert len(names) == len(set(names)) == len(self._stacks), f"not one seat each: {self._seats}"
        entries = sum(map(len, self._entries.values()))
        chips = sum(self._stacks.values()) + self._taken_out
        assert chips == entries * self._rules.stack, f"4: {entries} entries have {chips} chips"
        assert self._paid.total() <= entries * self._rules.entry, "4: more is paid than the pool has"
        if self.began is None:
            return
        self._entry_has_closed = bool(self._places)
        for _, event in news:
            if event["type"] == "left" and event["chips"] and event["reason"] not in ("moved", "kicked"):
                assert not names, f"{event['name']} is put out with chips"
            elif event["type"] == "level_set":
                self._check_level(event)
        if not names:
            self._check_end(store.hashes[keys.shard_of(self.name).finished], entries * self._rules.entry)
        elif not self._called_off:
            self._check_balance(news)

    def _check_balance(self, news):
        """Nobody moves during a hand, so tables may differ until the larger one's is over."""
        sizes = {table: len(seats) for table, seats in self._seats.items() if seats}
        needed = ceil(sum(sizes.values()) / self._seats_at_a_table)
        if not self._in_play:
            assert len(sizes) == needed, f"the tables are not balanced, but too many: {sizes}"
            assert max(sizes.values()) - min(sizes.values()) <= 1, f"the tables are not balanced: {sizes}"
        if len(sizes) == needed and not any(event["type"] in ("joined", "left") for _, event in news):
            for table in (table for table, event in news if event["type"] == "dealt"):
                is_even = max(sizes.values()) - 1 <= sizes[table] <= min(sizes.values()) + 1
                assert is_even, f"{table} deals, though the tables are not balanced: {sizes}"

    def _check_level(self, event):
        """The clock stops for a pause and for an outage."""
        played, reached = 0, self.began
        for start, end in sorted([*map(tuple, self._pauses), *self._outages, (inf, inf)]):
            played += max(0, min(start, event["at"] / 1000) - reached)
            reached = max(reached, end)
        due = (event["level"] - 1) * self._rules.level_minutes * 60
        assert played >= due - SLACK_SECONDS, f"level {event['level']} comes after only {played:.1f} seconds"

    def _check_end(self, finished, pool):
        assert self.name in finished, "a tournament has nobody left, but is not finished"
        standings, self.finished = json.loads(finished[self.name]), True
        rows = standings["places"]
        assert sorted(row["name"] for row in rows) == sorted(self._entries), f"not one place each: {rows}"
        assert self._paid.total() == standings["pool"] == pool, "4: the prizes are not the pool"
        for row in rows:
            better = [other for other in rows if other["place"] < row["place"]]
            assert row["place"] == 1 + len(better), f"a place is skipped: {rows}"
            assert row["place"] == self._places.get(row["name"], row["place"]), f"a place has changed: {row}"
            assert row["prize"] == self._paid[row["name"]], f"4: the standings say {row}, but {self._paid}"
            assert self._called_off or all(other["prize"] >= row["prize"] for other in better), rows
        self._tally[f"tournaments ended by {standings.get('called_off') or 'a win'}"] += 1
        self._tally["tournaments of several tables"] += len(self._seats) > 1
        self._tally["shared places"] += len(rows) - len({row["place"] for row in rows})

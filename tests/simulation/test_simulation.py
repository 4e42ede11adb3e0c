from collections import Counter
from dataclasses import replace

import pytest

from felt.engine.formats.freezeout import Freezeout
from felt.engine.registry import installed_games
from felt.messages import keys
from felt_bank.bank import Bank
from felt_bank.ledger import Movement
from felt_dealer import dealer
from simulation import games
from simulation.evening import BrokenPromiseError, simulate
from simulation.memory import MemoryStore
from simulation.world import Process


def test_every_registered_game_is_simulated():
    assert games.GAMES.keys() == installed_games().keys()


def test_a_quick_batch_keeps_every_promise_through_every_kind_of_fault():
    tally, trace = Counter(), ""
    for seed in range(30):
        world = simulate(seed)
        tally += world.promises.tally
        trace += "\n".join(world.trace)
    for kind in (
        "settled",
        "bought",
        "leaving",
        "timed out",
        "set aside",
        "ledger voided",
        "ledger refilled",
        "refused illegal",
        "promised",
        "withheld",
        "called off",
        "ledger given",
        "leaving by a kick",
        "events on a second shard",
        "verified with own seed",
    ):
        assert tally[kind], kind
    for fault in (
        "crashes",
        "is stopped",
        "pauses",
        "commit is unanswered",
        "commit is late",
        "store is down",
    ):
        assert fault in trace


def test_a_seed_always_gives_the_same_evening():
    assert simulate(11).trace == simulate(11).trace != simulate(12).trace


def no_duplicate_check(patch):
    once = dealer.Dealer._once

    def forgetful(self, sender, *rest):
        if found := self._floor.find(sender.sitting):
            remembered, found[1].last_id = found[1].last_id, 0
        result = once(self, sender, *rest)
        if found:
            found[1].last_id = max(found[1].last_id, remembered)
        return result

    patch.setattr(dealer.Dealer, "_once", forgetful)


def no_lease_check(patch):
    patch.setattr(MemoryStore, "check_lease", lambda *arguments: False)


def answering_before_the_commit(patch):
    async def commit(process, writer, epoch, number, batch):
        if feed := batch.appends.pop(keys.FEED, None):
            process.world.store.add(keys.FEED, {b"n": b"%d" % (feed.after + 1), b"data": feed.entries[0][1]})
            batch.heads[keys.FEED] = feed.after + 1
            batch.set(writer.heads, keys.FEED, b"%d" % (feed.after + 1))
        await process.__getattr__("commit")(writer, epoch, number, batch)

    patch.setattr(Process, "commit", commit, raising=False)


def the_cursor_stored_apart_from_its_events(patch):
    async def commit(process, writer, epoch, number, batch):
        cursors = batch.hashes.pop(writer.state, {})
        await process.__getattr__("commit")(writer, epoch, number, replace(batch, trims={}))
        process.world.store.hashes[writer.state] |= {name: value.decode() for name, value in cursors.items()}

    patch.setattr(Process, "commit", commit, raising=False)


def a_payout_posted_twice(patch):
    post = Bank._post

    def twice(self, entry):
        post(self, entry)
        if entry.type is Movement.SETTLED and entry.postings["house"] < 0 and entry.seq % 5 == 0:
            post(self, entry)

    patch.setattr(Bank, "_post", twice)


def a_deserted_tournament_plays_on(patch):
    patch.setattr(Freezeout, "_is_deserted", False)


@pytest.mark.parametrize(
    ("plant", "symptom"),
    [
        (no_duplicate_check, "3: "),
        (no_lease_check, "set aside|went back|3: |4: "),
        (answering_before_the_commit, "2: .* before it was stored"),
        (the_cursor_stored_apart_from_its_events, "could not be handled|3: |4: "),
        (a_payout_posted_twice, r"posted twice|it leaves \d+ chips in sitting"),
        (a_deserted_tournament_plays_on, "is deserted, and still plays"),
    ],
)
def test_a_planted_fault_is_caught_and_its_seed_printed(monkeypatch, plant, symptom):
    plant(monkeypatch)
    with pytest.raises(BrokenPromiseError, match=rf"(?s)seed \d+: .*({symptom}).*--seed \d+"):
        for seed in range(200):
            simulate(seed)

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from msgspec import structs

from felt.engine.croupier import Croupier
from felt.engine.director.seating import Seating
from felt.engine.formats.freezeout import Freezeout
from felt.engine.formats.tournament_table import TournamentTable
from felt.engine.menu import build_rules
from felt.engine.proof_events import Proved
from felt.engine.registry import installed_games
from felt.engine.terms import Terms
from felt.games.poker.events import Mucked
from felt.messages import keys
from felt_bank import buy_ins
from felt_bank.bank import Bank
from felt_bank.ledger import Movement
from felt_dealer import dealer
from simulation import games
from simulation.evening import BrokenPromiseError, seeds_of, simulate
from simulation.memory import MemoryStore
from simulation.world import Process


def test_the_long_run_shares_its_seeds_among_processes_and_counts_them():
    command = [sys.executable, "-m", "simulation", "--first", "7", "--seeds", "2", "--jobs", "2"]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=True)
    assert run.stdout.splitlines()[-1].startswith("2 passed, 0 failed, from seed 7: ")


def test_every_registered_game_is_simulated():
    played = {build_rules(rules(Random(0))).game for rules in games.EVENINGS.values()}
    assert played == games.GAMES.keys() == installed_games().keys()


REACHED = {
    *("settled", "bought", "leaving", "timed out", "set aside", "refused illegal", "called off"),
    *("ledger voided", "ledger refilled", "ledger given", "ledger taken", "leaving by a kick"),
    *("promised", "withheld", "verified with own seed", "events on a second shard"),
    *("mucked", "topping_up", "came back with what they took", "opened a private table"),
    *(f"ok {op}" for op in ("sit_out", "sit_in", "more_time", "show", "say", "pause", "resume")),
    *("paused by the host", "moves", "followed a move", "late entries", "held for break"),
    *("tournaments ended by a win", "tournaments ended by chips"),
}
FAULTS = {"crashes", "is stopped", "pauses", "commit is unanswered", "commit is late", "store is down"}


def test_a_quick_batch_keeps_every_promise_through_every_kind_of_fault():
    """Any change to the product gives other evenings, so it goes on where 30 have not reached everything."""
    missing = REACHED | FAULTS
    for seed in range(90):
        world = simulate(seed)
        trace = "\n".join(world.trace)
        missing -= {*+world.promises.tally, *(fault for fault in FAULTS if fault in trace)}
        if seed >= 29 and not missing:
            break
    assert not missing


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


def a_mucked_hand_is_proved_to_all(patch):
    prove = Croupier.prove

    def careless(self):
        prove(self)
        if isinstance(mucked := self.state.played[-1], Mucked):
            position = [hand.seat for hand in self.state.played[0].hands].index(mucked.seat)
            salt, path = self._prover.prove(position)
            self.emit(Proved(position=position, owner=None, salt=salt, path=path))

    patch.setattr(Croupier, "prove", careless)


def the_bank_forgets_what_was_taken(patch):
    patch.setattr(buy_ins, "taken_from", lambda *arguments: None)


def an_opener_sets_the_size_of_a_refill(patch):
    refill_for = buy_ins.refill_for
    patch.setattr(
        buy_ins, "refill_for", lambda worth, terms, start: refill_for(worth, Terms(least=terms.least), start)
    )


def a_move_is_stored_in_two_steps(patch):
    async def commit(process, writer, epoch, number, batch):
        arrivals = {
            key: append
            for key, append in batch.appends.items()
            if keys.is_table_log(key) and any(b'"moved_from"' in data for _, data in append.entries)
        }
        rest = {key: append for key, append in batch.appends.items() if key not in arrivals}
        await process.__getattr__("commit")(writer, epoch, number, replace(batch, appends=rest))
        for key, append in arrivals.items():
            for n, (kind, data) in enumerate(append.entries, append.after + 1):
                process.world.store.add(key, {b"type": kind.encode(), b"data": data}, f"{n}-0")

    patch.setattr(Process, "commit", commit, raising=False)


def a_moved_player_gains_a_chip(patch):
    obey = TournamentTable._obey

    def generous(self, event):
        obey(
            self, structs.replace(event, chips=event.chips + 1) if getattr(event, "moved_from", 0) else event
        )

    patch.setattr(TournamentTable, "_obey", generous)


def nobody_is_moved_to_a_short_table(patch):
    patch.setattr(Seating, "_balance", lambda *arguments: False)


PLANTS = [
    (no_duplicate_check, "blackjack", "3: "),
    (no_lease_check, "blackjack", "set aside|went back|have been read|3: |4: "),
    (answering_before_the_commit, "duel", "2: .* before it was stored"),
    (the_cursor_stored_apart_from_its_events, "blackjack", "could not be handled|3: |4: "),
    (a_payout_posted_twice, "blackjack", r"posted twice|it leaves \d+ chips in sitting"),
    (a_deserted_tournament_plays_on, "holdem", "is deserted, and still plays"),
    (a_mucked_hand_is_proved_to_all, "omaha", "5: .* was shown .*'proved'"),
    (the_bank_forgets_what_was_taken, "cash", "ratholes"),
    (an_opener_sets_the_size_of_a_refill, "cash", "a refill made chips"),
    (a_move_is_stored_in_two_steps, "tournament", "a moved player has no seat"),
    (a_moved_player_gains_a_chip, "tournament", "stack changed between tables"),
    (nobody_is_moved_to_a_short_table, "tournament", "the tables are not balanced"),
]


@pytest.mark.long("an_opener_sets_the_size_of_a_refill", "nobody_is_moved_to_a_short_table")
@pytest.mark.parametrize(("plant", "evening", "symptom"), PLANTS, ids=[row[0].__name__ for row in PLANTS])
def test_a_planted_fault_is_caught_and_its_seed_printed(monkeypatch, plant, evening, symptom):
    plant(monkeypatch)
    with pytest.raises(BrokenPromiseError, match=rf"(?s)seed \d+: .*({symptom}).*--seed \d+"):
        for seed in seeds_of(evening):
            simulate(seed)

import json
from random import Random

import pytest

from felt.engine.commands import StartRound
from felt.messages.batch import StoreDamagedError
from felt_dealer.vault import restore_table, secret_of, shuffle_undealt
from support.proofs import Parlour, checked

TABLES = [
    {"base": "european", "decks": 1, "penetration": 1},
    {"base": "duel-blind"},
    {"base": "holdem"},
    {"base": "vegas", "shuffle": "perfect"},
]


class Restarting(Parlour):
    """Its dealer remembers nothing from one command to the next but the last round and the vault."""

    vault = None

    def do(self, command):
        self.restart()
        before = len(self.log)
        super().do(command)
        if any(event.type == "shuffled" for event in self.log[before:]):
            self.vault = secret_of(self.state, self.shoe)

    def restart(self):
        if self.state.shoe.number and not self.vault:
            self.vault = secret_of(self.state, self.shoe)
        last_round = self.log[self.state.opened.seq - 1 :]
        self.table, self.shoe = restore_table(last_round, self.vault, Random(len(self.log)))

    def lose_data(self):
        self.restart()
        self.log += (events := shuffle_undealt(self.table, self.shoe, at=0))
        self.vault = secret_of(self.state, self.shoe)
        for name in self.clients:
            self._push(name, events)


def proofs(verdicts):
    return [verdict.proof for verdict in verdicts]


@pytest.mark.parametrize("rules", TABLES, ids=lambda rules: rules["base"])
def test_a_dealer_that_restarts_before_every_command_keeps_to_its_commitment(rules):
    parlour = Restarting(**rules).join("ann", "bob", *["cy"] * (rules["base"] == "european")).play(15)
    assert set(proofs(checked(parlour.log))[:10]) == {"unproven" if "shuffle" in rules else "verified"}
    assert ("order" in json.loads(parlour.vault)) == ("shuffle" in rules)
    assert any(getattr(e, "source", "") == "discards" for e in parlour.log) == ("penetration" in rules)


@pytest.mark.parametrize("base", ["vegas", "duel-blind", "holdem"])
@pytest.mark.parametrize("in_play", [False, True])
def test_after_a_loss_of_data_one_round_is_unproven_and_its_cards_are_new(base, in_play):
    parlour, twin = (Restarting(base, seed=1).join("ann", "bob").play(2) for _ in range(2))
    for table in (parlour, twin) if in_play else ():
        table.deal()
        assert table.state.turn
    parlour.lose_data()
    for table in (parlour, twin):
        table.deal()
    new, old = ([table.shoe.card_at(at) for at in range(table.state.shoe.size)] for table in (parlour, twin))
    assert new[-10:] != old[-10:]
    assert sorted(new) == sorted(old)
    parlour.play(2).send("ann", "leave")
    parlour.send("bob", "leave")
    due = ["verified", "verified", "unproven", "verified"]
    assert proofs(parlour.verdicts("bob")) == proofs(checked(parlour.log)) == due
    assert "loss of data" in parlour.verdicts("bob")[2].reason


def test_a_loss_of_data_while_a_seed_is_awaited_does_not_stop_the_deal():
    parlour = Restarting("duel").join("ann")
    parlour.send("ann", "ready", round=1)
    parlour.mute.add("ann")
    parlour.join("bob").send("bob", "ready", round=1)
    parlour.lose_data()
    parlour.do(StartRound())
    parlour.mute.clear()
    parlour.wait()
    assert proofs(parlour.play(2).verdicts("ann")) == ["unproven", "verified"]


@pytest.mark.parametrize("stored", [None, b'{"shoe":2,"secret":"00"}', b'{"shoe":1}'])
def test_a_vault_that_does_not_fit_the_log_is_damage(stored):
    parlour = Parlour("vegas").join("ann")
    with pytest.raises(StoreDamagedError, match="does not hold the shoe"):
        restore_table(parlour.log, stored, Random(0))

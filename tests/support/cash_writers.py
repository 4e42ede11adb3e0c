"""`Writers` for any rule sets, at a time that the test sets."""

from random import Random

from msgspec.structs import replace

from felt.engine.menu import build_menu
from felt.engine.terms import Terms
from felt.messages.batch import Moment
from felt.messages.kinds import HostOrder, Power
from felt_bank.bank import Bank
from felt_dealer.dealer import Dealer
from felt_dealer.floor import Floor
from support.writers import NOW, Writers


class CashWriters(Writers):
    """`poker` is hold'em with `cash`'s rules for chips, dealt when both players confirm."""

    def __init__(self, starting_chips=1000, refill=True):
        self._starting_chips, self.now = starting_chips, NOW
        super().__init__(refill)
        poker = {"base": "holdem", "rathole_seconds": 3600, "top_up_in_round": True, "shuffle": "none"}
        high = poker | {"min_buy_in": 5000, "max_buy_in": 10_000}
        self.floor = Floor(build_menu({"poker": poker, "other": poker, "high": high}), Random(0))
        self.floor.publish_menu(NOW)
        self.dealer = Dealer(self.floor, NOW)

    def restart_bank(self):
        super().restart_bank()
        self.bank = Bank(self.books, refill=self._refill, starting_chips=self._starting_chips)

    def _run(self, service, messages):
        while messages:
            service.handle(messages.pop(0), self.now)
        return super()._run(service, [])

    def wait(self, minutes):
        self.now = Moment(0, self.now.at + minutes * 60_000)

    def join_request(self, name, xid=None, rules="poker", own=False, **fields):
        self.terms = Terms.of(self.floor.menu.rules[rules], own=own)
        return replace(super().join_request(name, f"x{len(self.ledger)}", **fields), rules=rules)

    def ask(self, name, **fields):
        """The bank's answer to a join, which the dealer has yet to hear: a credit, or a refusal."""
        self.to_bank(self.join_request(name, **fields))
        return self.answers.pop().refusal if self.answers else self.credits[-1]

    def host(self, power, name="", chips=0, **fields):
        fields.setdefault("xid", f"h{len(self.ledger)}")
        self.to_bank(HostOrder(power=Power(power), name=name, chips=chips, **fields))
        return self.answers.pop()

    def act(self, place, op, **fields):
        _, occupant = self.floor.find(place.sitting)
        assert self.play(place, occupant.last_id + 10, op, **fields) == "ok"

    def deal(self, *places):
        for place in places:
            self.act(place, "ready")

    def move(self, places, op, **fields):
        """By whichever of them has the turn."""
        seat = self.floor.tables[places[0].table].table.state.turn.seat
        self.act(next(place for place in places if place.seat == seat), op, **fields)

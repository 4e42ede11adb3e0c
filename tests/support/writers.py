"""Bank and dealer with their streams held in lists, so that a test chooses the order of everything."""

import json
from random import Random

from felt.engine.menu import build_menu
from felt.engine.terms import Terms
from felt.messages import keys
from felt.messages.batch import Batch, Moment
from felt.messages.kinds import (
    BuyRequest,
    JoinRequest,
    Order,
    PlayCommand,
    read_answer,
    read_credit,
    read_feed,
)
from felt_bank.bank import Bank
from felt_bank.books import Books
from felt_bank.ledger import read_entry
from felt_dealer.dealer import Dealer
from felt_dealer.floor import Floor

NOW = Moment(0, 0)


class Writers:
    """The cards come in a new deck's order, so a lone player who stands at once loses."""

    def __init__(self, refill=True, **rules):
        menu = build_menu({"vegas": {"shuffle": "none", "penetration": 0, "max_bet": 1000, **rules}})
        self.floor, self._refill = Floor(menu, Random(0)), refill
        self.floor.publish_menu(NOW)
        self.dealer, self.terms = Dealer(self.floor, NOW), Terms(least=menu.rules["vegas"].min_bet)
        self.heads, self.ledger, self.credits, self.feed, self.answers, self.events = {}, [], [], [], [], []
        self.restart_bank()

    def restart_bank(self):
        self.books = Books()
        for entry in self.ledger:
            self.books.apply(entry)
        self.bank = Bank(self.books, refill=self._refill)

    def _run(self, service, messages):
        batch = Batch(self.heads, keys.DEALER if service is self.dealer else keys.BANK)
        while messages:
            service.handle(messages.pop(0), NOW)
        service.flush(batch)
        self.heads |= {key: append.after + len(append.entries) for key, append in batch.appends.items()}
        return lambda key: [data for _, data in batch.appends[key].entries] if key in batch.appends else []

    def to_bank(self, *messages):
        written = self._run(self.bank, list(messages))
        self.ledger += map(read_entry, written(keys.LEDGER))
        self.credits += map(read_credit, written(keys.CREDITS))
        self.answers += map(read_answer, written(keys.ANSWERS))

    def to_dealer(self, *messages):
        for commit in map(read_feed, self._run(self.dealer, list(messages))(keys.FEED)):
            self.feed.append(commit)
            self.answers += commit.answers
            self.events += [json.loads(bytes(event)) for log in commit.logs for event in log.events]

    def settle(self):
        """Let each read what the other has written. Returns the answers since the last time."""
        credits, self.credits = self.credits, []
        self.to_dealer(*credits)
        feed, self.feed = self.feed, []
        self.to_bank(*feed)
        answers, self.answers = self.answers, []
        return answers

    def join_request(self, name, xid="x1", client_id=None, **fields):
        fields.setdefault("key_hash", name)
        return JoinRequest(
            client_id=client_id or name, xid=xid, name=name, rules="vegas", terms=self.terms, **fields
        )

    def join(self, name, xid="x1", **fields):
        self.to_bank(self.join_request(name, xid, **fields))
        (answer,) = self.settle()
        return answer.welcome or answer.refusal.code

    def buy_request(self, place, command_id, chips):
        return BuyRequest(
            client_id=place.name, sitting=place.sitting, id=command_id, chips=chips, terms=self.terms
        )

    def buy(self, place, command_id, chips):
        self.to_bank(self.buy_request(place, command_id, chips))
        return codes(self.settle())[0]

    def order(self, place, command_id, op, client_id=None, **fields):
        state = self.floor.tables[place.table].table.state
        order = Order(
            op=op, id=command_id, round=state.round, turn=state.turn.seq if state.turn else 0, **fields
        )
        return PlayCommand(client_id=client_id or place.name, sitting=place.sitting, order=order)

    def play(self, place, command_id, op, **fields):
        self.to_dealer(self.order(place, command_id, op, **fields))
        return codes(self.settle())[-1]

    def chips(self, name):
        account = self.books.account(name)
        return self.books.purse(account), self.books.at_table(account)

    def movements(self):
        return [entry.type for entry in self.ledger]


def codes(answers):
    return [answer.refusal.code if answer.refusal else "ok" for answer in answers]

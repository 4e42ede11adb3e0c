"""Tables in memory."""

from random import Random

from felt.audit.replay import Replay
from felt.audit.scenario import play_scenario
from felt.base.records import encode
from felt.cards import parse_cards
from felt.cards.shoe import ShuffledShoe, StackedShoe
from felt.engine.commands import Move, Ready, Sit
from felt.engine.menu import build_menu, build_rules
from felt.engine.registry import event_reader
from felt.engine.table import Table, first_round


class Played:
    """A table that keeps its log."""

    def __init__(self, cards=None, seed=0, opener=None, **rules):
        self.shoe = ShuffledShoe(Random(seed)) if cards is None else StackedShoe(parse_cards(cards))
        opened = first_round("test-1", "test", build_rules(rules), at=0, opener=opener)
        self.table = Table(opened, self.shoe)
        self.state = self.table.state
        self.log = [opened, *self.table.begin()]

    def do(self, command):
        events = self.table.handle(command, at=len(self.log))
        self.log += events
        return events

    def sit(self, *names, chips=1000, bot=False, players=None):
        for name in names:
            self.do(Sit(name, len(self.log), chips, bot, players))
        return self

    def ready(self, *seats, bet=10):
        return [e for seat in seats for e in self.do(Ready(seat, len(self.log), self.state.round, bet))]

    def move(self, action, to=None):
        turn = self.state.turn
        return self.do(Move(turn.seat, len(self.log), turn.seq, action, to))


def scenario(cards, actions="", bets=(10,), chips=1000, **rules):
    seats = [{"name": f"p{seat}", "chips": chips, "bet": bet} for seat, bet in enumerate(bets)]
    fields = {"cards": cards, "actions": actions.split(), "seats": seats, "rules": rules}
    return play_scenario(fields, build_menu({}))


def replayed(events):
    replay = Replay()
    for event in events:
        replay.add(event)
    replay.finish(is_head=True)
    return replay.rounds


def through_json(events, game="blackjack"):
    return [event_reader(game)(encode(event)) for event in events]

"""A strategy played through the real table code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt
from random import Random

from felt.base.limits import MAX_CHIPS
from felt.cards.shoe import ShuffledShoe
from felt.engine.commands import Move, Ready, Sit
from felt.engine.table import Table, first_round
from felt.games.blackjack.events import BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.chart import Column
from felt.games.blackjack.strategy.strategies import StrategyBot

_STACK = MAX_CHIPS // 2  # so that no move is ever beyond it


@dataclass
class Tally:
    """Sums over rounds, in chips. `marks` are pairs of rounds played and the net by then."""

    rounds: int = 0
    bets: int = 0
    net: int = 0
    bet_squares: int = 0
    net_squares: int = 0
    products: int = 0
    marks: list[tuple[int, int]] = field(default_factory=list)

    def add(self, later: "Tally") -> None:
        self.marks += [(self.rounds + rounds, self.net + net) for rounds, net in later.marks]
        self.rounds += later.rounds
        self.bets += later.bets
        self.net += later.net
        self.bet_squares += later.bet_squares
        self.net_squares += later.net_squares
        self.products += later.products

    @property
    def edge_pct(self) -> float:
        """The house's winnings, as a share of the first bets."""
        return -100 * self.net / self.bets

    @property
    def stderr_pct(self) -> float | None:
        """That of a ratio, since bets may vary. One round has none."""
        if self.rounds < 2:
            return None
        rate = self.net / self.bets
        spread = self.net_squares - 2 * rate * self.products + rate**2 * self.bet_squares
        return 100 * sqrt(max(spread, 0) * self.rounds / (self.rounds - 1)) / self.bets


@dataclass(frozen=True)
class Session:
    """Rounds at a new table. Its cards depend only on `seed` and `first`, the rounds before it."""

    rules: BlackjackRules
    strategy: str
    chart: Mapping[int, Column]
    seed: int
    first: int
    rounds: int
    mark_every: int

    def play(self) -> Tally:
        rules, tally = _for_one(self.rules), Tally(rounds=self.rounds)
        player = StrategyBot(self.strategy, lambda _, up: self.chart[up])
        opened = first_round("simulation-1", "simulation", rules, at=0)
        table = Table(opened, ShuffledShoe(Random(f"{self.seed} {self.first}")))
        state, handle, counts = table.state, table.handle, self.strategy != "basic"
        events = [opened, *table.begin(), *handle(Sit("player", 1, _STACK), 0)]
        for played in range(1, self.rounds + 1):
            if counts:
                for event in events:
                    player._see(event)
            before, bet = state.seats[0].chips, player._bet(rules, _STACK)
            events = handle(Ready(0, None, state.round, bet), 0)
            while turn := state.turn:
                assert isinstance(turn, BlackjackTurn)
                if counts:
                    for event in events:
                        player._see(event)
                events = handle(Move(0, None, turn.seq, player._move(rules, turn)), 0)
            net = state.seats[0].chips - before
            tally.bets += bet
            tally.net += net
            tally.bet_squares += bet * bet
            tally.net_squares += net * net
            tally.products += bet * net
            if (self.first + played) % self.mark_every == 0:
                tally.marks.append((played, tally.net))
        return tally


def _for_one(rules: BlackjackRules) -> BlackjackRules:
    """A table without stakes is given some, of which no payout leaves a fraction."""
    unit = 2 * rules.blackjack_pays[1]
    stakes = {} if rules.max_bet else {"min_bet": unit, "max_bet": 50 * unit}
    return rules.model_copy(update={"min_players": 1, **stakes})

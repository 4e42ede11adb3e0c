"""Many rounds of one player, and what they add up to."""

from dataclasses import dataclass, field
from itertools import islice
from math import sqrt
from random import Random

from felt.cards.shoe import ShuffledShoe
from felt.engine.interface.bot import Bot
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.solo_play import at_a_table, without_a_table
from felt.games.blackjack.strategy.strategies import StrategyBot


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
    seed: int
    first: int
    rounds: int
    mark_every: int

    def play(self, bot: Bot) -> Tally:
        """Raises RefusedError if the bot bets or moves against the rules."""
        rules, tally = _for_one(self.rules), Tally(rounds=self.rounds)
        shoe = ShuffledShoe(Random(f"{self.seed} {self.first}"))
        results = (
            without_a_table(rules, shoe, bot) if type(bot) is StrategyBot else at_a_table(rules, shoe, bot)
        )
        for played, (bet, net) in enumerate(islice(results, self.rounds), 1):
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

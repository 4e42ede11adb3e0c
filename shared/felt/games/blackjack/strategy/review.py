"""Reviewing a player's blackjack."""

from collections.abc import Iterable

from felt.base.errors import BadInputError, FeltError, nearest, shown
from felt.base.names import fold_name
from felt.cards import Card
from felt.cards.totals import count, describe
from felt.engine.events import Joined, Leaving, Left, Readied, RoundOpened
from felt.engine.interface.bot import Cache, Decision, Review
from felt.engine.interface.events import Event, Moved
from felt.engine.interface.rules import Rules
from felt.games.blackjack.events import Action, BlackjackSettled, BlackjackTurn, Doubled
from felt.games.blackjack.hands import winnings
from felt.games.blackjack.rules import BlackjackRules
from felt.games.blackjack.strategy.memory import Memory
from felt.games.blackjack.strategy.reasons import DOING, best_of, compared, signed
from felt.games.blackjack.strategy.values import best_edge_pct, blackjack_rules, turn_values

_SAME = 1e-12
_NOTIONAL_BET = 10**6  # where there are no stakes; so large that no fraction of it is lost


class BlackjackReviewer:
    """`rules` stand in where events have come by datagram, and lack them. Unfinished rounds are left out."""

    def __init__(self, name: str, rules: Rules | None, cache: Cache) -> None:
        self._name, self._cache = name.strip(), cache
        self._rules = blackjack_rules(rules) if rules else None
        self._memory = Memory()
        self._names: dict[str, None] = {}
        self._seat: int | None = None
        self._bet = 0
        self._turn: BlackjackTurn | None = None
        self._pending: list[tuple[Decision, float]] = []  # of this round, each with its gain over the hint
        self._decisions: list[Decision] = []
        self._leaving = False
        self._ungraded = self._ungraded_pending = 0
        self._rounds, self._staked = 0, False
        self._net = self._expected = self._skill = 0.0

    def see(self, event: Event) -> None:
        match event:
            case RoundOpened():
                self._open(event)
            case Joined():
                self._meet(event.seat, event.name)
            case Left() if event.seat == self._seat:
                self._seat = None
            case Leaving() if event.seat == self._seat:
                self._leaving = True
            case Readied() if event.seat == self._seat:
                self._bet = event.bet
            case BlackjackTurn():
                self._turn = event if event.seat == self._seat else None
            case Moved() if self._turn and event.seat == self._seat:
                if event.timed_out or self._leaving:
                    self._ungraded_pending += 1
                else:
                    self._pending.append(self._judge(self._turn, event))
                self._turn = None
            case BlackjackSettled() if event.seat == self._seat:
                self._settle(event)
        self._memory.see(event)  # only now, since a move's event shows the card that it drew

    def _open(self, event: RoundOpened) -> None:
        if event.start:
            self._rules = blackjack_rules(event.start.rules, event.start.table)
        self._seat, self._bet, self._turn, self._pending = None, 0, None, []
        self._leaving, self._ungraded_pending = False, 0
        for seated in event.seats:
            self._meet(seated.seat, seated.name)
        if self._seat is None:
            self._memory.forget()

    def _meet(self, seat: int, name: str) -> None:
        self._names[name] = None
        if fold_name(name) == fold_name(self._name):
            self._seat, self._name, self._leaving = seat, name, False

    @property
    def _table(self) -> BlackjackRules:
        if self._rules is None:
            raise BadInputError("The log does not say what its rules are; name them with --rules.")
        return self._rules

    def _judge(self, turn: BlackjackTurn, move: Moved) -> tuple[Decision, float]:
        action = str(move.action)
        if action not in turn.actions or not _can_be_asked(turn):
            raise BadInputError(f"Event {move.seq} is against the rules; check the log with 'felt replay'.")
        values = self._memory.values(self._table, turn)
        hint = turn_values(self._table, turn, self._memory.splits(turn.seat))
        best, hinted = best_of(values), best_of(hint)
        if values[best] - values[action] < _SAME:
            best = action
        # An odd bet is insured for less than half.
        bet = self._bet // 2 * 2 if Action.INSURE in values else self._bet or 1
        cost, mistake = bet * (values[best] - values[action]), action not in (best, hinted)
        moved = "declined insurance" if action == Action.DECLINE else move.type
        did = f"{describe(turn.cards)} against {turn.up}: {moved}"
        loss = f"{cost:,.{2 if cost >= 0.005 else 4}f} {'chips' if self._bet else 'bets'}"
        if action == best:
            sentence = f"{did}, the best move ({compared(values, best)})."
        else:
            better = f"{DOING[best]} was best ({compared({m: values[m] for m in (best, action)}, best)})"
            sentence = (
                f"{did}, but {better}. That cost {loss}."
                if mistake
                else f"{did}, as the hint would. By the cards already seen, {better}, by {loss}."
            )
        decision = Decision(move.seq, move.round, action, best, cost, mistake, sentence)
        return decision, bet * (values[action] - values[hinted])

    def _settle(self, event: BlackjackSettled) -> None:
        rules = self._table
        if self._bet:
            self._net += event.net
        else:
            self._net += sum(self._unstaked(rules, event)) / _NOTIONAL_BET
        self._expected -= (self._bet or 1) * best_edge_pct(rules, self._cache) / 100
        self._skill += sum(gain for _, gain in self._pending)
        self._decisions += (decision for decision, _ in self._pending)
        self._ungraded += self._ungraded_pending
        self._rounds, self._staked, self._pending = self._rounds + 1, self._staked or bool(self._bet), []

    def _unstaked(self, rules: BlackjackRules, event: BlackjackSettled) -> Iterable[int]:
        doubled = {e.hand for e in self._memory.round if isinstance(e, Doubled) and e.seat == event.seat}
        for index, hand in enumerate(event.hands):
            yield winnings(rules, _NOTIONAL_BET * (1 + (index in doubled)), hand.outcome)

    def result(self) -> Review:
        if not self._rounds:
            raise FeltError(self._why_no_rounds())
        decisions, unit = tuple(self._decisions), "chips" if self._staked else "bets"
        mistakes = [decision for decision in decisions if decision.mistake]
        accuracy = 1 - len(mistakes) / len(decisions) if decisions else None
        cost, luck = sum(m.cost for m in mistakes), self._net - self._expected - self._skill
        play = (
            f"{self._name} played {_some(self._rounds, 'round')} and made {_some(len(decisions), 'decision')}"
        )
        if accuracy is not None:
            play += f", {accuracy:.1%} of them right"
        faults = f"{_some(len(mistakes), 'mistake')} cost {cost:,.2f} {unit}." if mistakes else "No mistakes."
        if self._ungraded:
            faults += (
                f" Not graded, and counted as luck: {_some(self._ungraded, 'move')} "
                "that the table made when the player was out of time or leaving."
            )
        parts = (
            f"The result, {signed(self._net, 0 if self._staked else 2)} {unit}, "
            f"is {signed(self._expected, 2)} from the house edge, {signed(self._skill, 2)} from skill "
            "(measured against the hint) "
            f"and {signed(luck, 2)} from luck."
        )
        return Review(
            *(self._name, self._rounds, unit, self._net, self._expected, self._skill, luck),
            *(cost, accuracy, (f"{play}.", faults, parts), decisions),
        )

    def _why_no_rounds(self) -> str:
        if self._name in self._names:
            return f"{self._name} finished no round here."
        if match := nearest(self._name, self._names):
            return f"Nobody called {shown(self._name)} played here; did you mean {shown(match)}?"
        if not self._names:
            return "Nobody played here."
        others = ", ".join(list(self._names)[:30])
        return f"Nobody called {shown(self._name)} played here; the players are {others}."


def _can_be_asked(turn: BlackjackTurn) -> bool:
    known = Card.HIDDEN not in (*turn.cards, turn.up) and set(turn.actions) <= set(Action)
    if Action.DECLINE in turn.actions:
        return known and Action.INSURE in turn.actions
    return known and Action.INSURE not in turn.actions and len(turn.cards) >= 2 and count(turn.cards)[0] < 21


def _some(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"

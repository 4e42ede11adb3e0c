"""A sensible poker player: position, estimated equity and pot odds, from its own view only."""

from collections.abc import Sequence
from random import Random

from felt.base.errors import FeltError
from felt.cards import Card
from felt.engine.interface.bot import Advice, Bot
from felt.engine.interface.events import Event
from felt.games.poker.events import Action, HoldemTurn
from felt.games.poker.ranking import IDS, evaluator, omaha_evaluator, why_unavailable
from felt.games.poker.sight import Sight, sight_of

_TRIALS = 120
_VALUE_MARGIN = 0.22  # how far from an even share towards certainty a hand must be to bet it
_RESPECT = 0.3  # for each raise on this street: those who raise hold better than random cards
_OUT_OF_POSITION = 0.015  # equity given up for each opponent who acts later
_STAB_CHANCE = 0.15


class HoldemBot(Bot):
    def advise(self, rules: object, turn: HoldemTurn, seen: Sequence[Event]) -> Advice:
        if reason := why_unavailable():
            raise FeltError(reason)
        return advise(sight_of(seen), turn, Random())


def equity(cards: Sequence[Card], board: Sequence[Card], opponents: int, chance: Random) -> float:
    """The share of the pot that the cards win against random hands, by sampling."""
    own, known, held = [IDS[card] for card in cards], [IDS[card] for card in board], len(cards)
    evaluate = evaluator() if held == 2 else omaha_evaluator()
    unseen = [number for number in IDS.values() if number not in own and number not in known]
    won, to_come = 0.0, 5 - len(known)
    for _ in range(_TRIALS):
        drawn = chance.sample(unseen, to_come + held * opponents)
        full = known + drawn[:to_come]
        mine = evaluate(*full, *own)
        theirs = [evaluate(*full, *drawn[at : at + held]) for at in range(to_come, len(drawn), held)]
        won += (mine <= min(theirs)) / (1 + theirs.count(mine))
    return won / _TRIALS


def advise(sight: Sight, turn: HoldemTurn, chance: Random) -> Advice:
    live = list(sight.live)
    behind = sum(seat not in sight.all_in for seat in live[live.index(turn.seat) + 1 :])
    # Before the flop, most of those who have yet to pay will fold.
    paid = sum(sight.live[seat] >= sight.bet or seat in sight.all_in for seat in live if seat != turn.seat)
    opponents = len(live) - 1 if sight.board else max(1, paid + (len(live) - 1 - paid) // 3)
    estimate = equity(sight.cards, sight.board, opponents, chance)
    worth = estimate ** (1 + _RESPECT * sight.raises) - _OUT_OF_POSITION * behind
    even, price = 1 / (opponents + 1), turn.to_call / (turn.pot + turn.to_call)
    order = f"with {behind} to act later" if behind else "acting last"
    facts = f"about {estimate:.0%} to win against {opponents} opponent{'s' if opponents > 1 else ''}, {order}"
    if Action.RAISE in turn.actions:
        margin = _VALUE_MARGIN * (1 + 0.5 * sight.raises) * (1 if sight.board else 0.6)
        if worth > even + margin * (1 - even):
            return _raise(sight, turn, 0.75, f"{facts}, is worth betting")
        if (
            sight.board
            and not (turn.to_call or behind)
            and worth > 0.7 * even
            and chance.random() < _STAB_CHANCE
        ):
            return _raise(sight, turn, 0.5, f"{facts}, and nobody has shown strength")
    if not turn.to_call:
        return Advice(Action.CHECK, f"Check: {facts}, is not worth betting.")
    if worth > price:
        return Advice(Action.CALL, f"Call: {facts}, and the price needs only {price:.0%}.")
    return Advice(Action.FOLD, f"Fold: {facts}, is too little where the price needs {price:.0%}.")


def _raise(sight: Sight, turn: HoldemTurn, share_of_pot: float, why: str) -> Advice:
    to = max(turn.min_to, min(sight.bet + round(share_of_pot * (turn.pot + turn.to_call)), turn.max_to))
    return Advice(Action.RAISE, f"{'Raise to' if sight.bet else 'Bet'} {to:,}: {why}.", to)

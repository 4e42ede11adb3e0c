"""A sensible poker player: position, estimated equity and pot odds, from its own view only.

With a short stack it plays **push or fold** before the flop: it bets all that it may, or nothing.
"""

import random
from collections.abc import Sequence
from random import Random

from felt.base.errors import FeltError
from felt.cards import Card
from felt.engine.interface.bot import Advice, Bot
from felt.engine.interface.view import View
from felt.games.poker.ranking import IDS, evaluator, omaha_evaluator, why_unavailable
from felt.games.poker.starting_hands import best_first

_TRIALS = 120
_ALL_IN_TRIALS = 250
_VALUE_MARGIN = 0.22  # how far from an even share towards certainty a hand must be to bet it
_RESPECT = 0.3  # for each raise on this street: those who raise hold better than random cards
_OUT_OF_POSITION = 0.015  # equity given up for each opponent who acts later
_STAB_CHANCE = 0.15
_SHORT_BIG_BLINDS = 12
_COMMITTED = 0.5  # a raise that takes this share of the stack might as well take it all
_PUSHING, _CALLING = 3.0, 2.0  # for `_share_of_hands`
_NARROWEST = 0.06  # of all hands, that anyone is taken to play


class HoldemBot(Bot):
    def act(self, view: View) -> Advice:
        if reason := why_unavailable():
            raise FeltError(reason)
        return advise(view, Random(random.getrandbits(64)))  # so that `random.seed` fixes its play


def equity(cards: Sequence[Card], board: Sequence[Card], opponents: int, chance: Random) -> float:
    """The share of the pot that the cards win against random hands, by sampling."""
    own, known, held = [IDS[card] for card in cards], [IDS[card] for card in board], len(cards)
    unseen = [number for number in IDS.values() if number not in own and number not in known]
    won, to_come = 0.0, 5 - len(known)
    for _ in range(_TRIALS):
        drawn = chance.sample(unseen, to_come + held * opponents)
        theirs = [drawn[at : at + held] for at in range(to_come, len(drawn), held)]
        won += _share_won(own, theirs, known + drawn[:to_come])
    return won / _TRIALS


def equity_against_best(cards: Sequence[Card], share: float, opponents: int, chance: Random) -> float:
    """The same before the flop, where each opponent holds one of the best `share` of hands."""
    own, hands = [IDS[card] for card in cards], best_first(len(cards))
    likely, won = [hand for hand in hands[: round(share * len(hands))] if not set(hand) & set(own)], 0.0
    for _ in range(_ALL_IN_TRIALS):
        taken, theirs = set(own), []
        for _ in range(opponents):
            # So many may be after the same few cards that one of them must make do with others.
            hand = next((hand for hand in chance.choices(likely, k=4) if taken.isdisjoint(hand)), None)
            theirs.append(hand or _drawn(len(own), taken, chance))
            taken.update(theirs[-1])
        won += _share_won(own, theirs, _drawn(5, taken, chance))
    return won / _ALL_IN_TRIALS


def _drawn(count: int, taken: set[int], chance: Random) -> Sequence[int]:
    return [card for card in chance.sample(range(len(IDS)), count + len(taken)) if card not in taken][:count]


def _share_won(own: Sequence[int], others: Sequence[Sequence[int]], board: Sequence[int]) -> float:
    evaluate = evaluator() if len(own) == 2 else omaha_evaluator()
    mine, theirs = evaluate(*board, *own), [evaluate(*board, *hand) for hand in others]
    return (mine <= min(theirs)) / (1 + theirs.count(mine))


def advise(view: View, chance: Random) -> Advice:
    assert view.blinds is not None
    others = [seat for seat in view.live if seat != view.seat]
    raisers = [move.seat for move in view.moves if move.action == "raise" and move.street == view.street]
    if not view.board:
        short = _at_stake(view, others) <= _SHORT_BIG_BLINDS * view.blinds[1]
        if raisers and (short or not view.stacks[raisers[-1]] or view.to_call >= _COMMITTED * view.stack):
            return _answer_push(view, others, raisers, chance)
        if short:
            return _push_or_fold(view, others, chance)
    return _play_deep(view, others, len(raisers), chance)


def _at_stake(view: View, others: Sequence[int]) -> int:
    """The most that this seat can come to have bet on this street, and have called by one of those."""
    held = [stack + bet for stack, bet in zip(view.stacks, view.bets, strict=True)]
    return min(held[view.seat], max(held[seat] for seat in others))


def _share_of_hands(view: View, looseness: float, chips: int, rivals: int) -> float:
    """How many hands are worth so many chips: fewer the more it is, and the more rivals there are.

    Heads-up with ten big blinds, it has three hands in five push, and two in five call.
    """
    assert view.blinds is not None
    looseness *= 1.5 if len(view.cards) > 2 else 1  # Omaha's hands run closer together
    return max(_NARROWEST, min(1.0, looseness / float((chips / view.blinds[1]) ** 0.7 * rivals**0.6)))


def _push_or_fold(view: View, others: Sequence[int], chance: Random) -> Advice:
    """Nobody has raised. Going all in wins the pot if all fold, and else its share against a good hand."""
    assert view.blinds is not None
    stake, own_bet = _at_stake(view, others), view.bets[view.seat]
    calling = _share_of_hands(view, _CALLING, stake, len(others))
    all_fold = (1 - calling) ** len(others) if all(view.stacks[seat] for seat in others) else 0
    estimate = equity_against_best(view.cards, calling, 1, chance)
    final_pot = view.pot + 2 * stake - own_bet - min(stake, max(view.bets[seat] for seat in others))
    gain = all_fold * view.pot + (1 - all_fold) * (estimate * final_pot - (stake - own_bet))
    facts = f"with {stake / view.blinds[1]:.0f} big blinds at stake and about {estimate:.0%} to win if called"
    checking = 0 if view.to_call else view.pot / (len(others) + 1)  # what a free flop is worth
    if gain > checking:
        return _push(view, facts)
    action = "fold" if view.to_call else "check"
    return Advice(action, f"{action.capitalize()}: {facts}, it is not worth going all in.")


def _answer_push(view: View, others: Sequence[int], raisers: Sequence[int], chance: Random) -> Advice:
    """A raise before the flop that is for all of somebody's chips, or soon will be."""
    raiser, own_bet = raisers[-1], view.bets[view.seat]
    stake = _at_stake(view, [raiser])
    paid = [seat for seat in others if view.bets[seat] >= view.bets[raiser] or not view.stacks[seat]]
    waiting = len(others) - len(paid)
    depth = min(stake, 3 * view.bets[raiser])  # a small raise from a deep stack promises less than a push
    pushing = _share_of_hands(view, _PUSHING / len(raisers), depth, len(others))
    estimate = equity_against_best(view.cards, pushing, len(paid), chance)
    beyond_reach = sum(max(0, bet - stake) for bet in view.bets)
    final_pot = view.pot - beyond_reach + sum(max(0, stake - view.bets[seat]) for seat in (view.seat, raiser))
    price = (stake - own_bet) / final_pot
    facts = f"about {estimate:.0%} to win against the hands that raise so"
    if estimate - _OUT_OF_POSITION * waiting <= price and view.to_call:
        return Advice("fold", f"Fold: {facts}, is too little where the price needs {price:.0%}.")
    if view.to_call >= _COMMITTED * view.stack or view.stacks[raiser]:
        return _push(view, f"{facts}, and the price needs only {price:.0%}")
    return _stay(view, f"{facts}, and the price needs only {price:.0%}")


def _push(view: View, why: str) -> Advice:
    return _raise_to(view, view.max_to, why) if "raise" in view.actions else _stay(view, why)


def _stay(view: View, why: str) -> Advice:
    action = "call" if view.to_call else "check"
    return Advice(action, f"{action.capitalize()}: {why}.")


def _play_deep(view: View, others: Sequence[int], raises: int, chance: Random) -> Advice:
    bet = view.bets[view.seat] + view.to_call
    behind = sum(view.stacks[seat] > 0 for seat in view.live[view.live.index(view.seat) + 1 :])
    # Before the flop, most of those who have yet to pay will fold.
    paid = sum(view.bets[seat] >= bet or not view.stacks[seat] for seat in others)
    opponents = len(others) if view.board else max(1, paid + (len(others) - paid) // 3)
    estimate = equity(view.cards, view.board, opponents, chance)
    worth = estimate ** (1 + _RESPECT * raises) - _OUT_OF_POSITION * behind
    within_reach = view.pot - sum(max(0, other - bet) for other in view.bets)
    even, price = 1 / (opponents + 1), view.to_call / max(1, within_reach + view.to_call)
    order = f"with {behind} to act later" if behind else "acting last"
    facts = f"about {estimate:.0%} to win against {opponents} opponent{'s' if opponents > 1 else ''}, {order}"
    if "raise" in view.actions:
        margin = _VALUE_MARGIN * (1 + 0.5 * raises) * (1 if view.board else 0.6)
        if worth > even + margin * (1 - even):
            return _raise(view, 0.75, f"{facts}, is worth betting")
        unclaimed = view.board and not (view.to_call or behind)
        if unclaimed and worth > 0.7 * even and chance.random() < _STAB_CHANCE:
            return _raise(view, 0.5, f"{facts}, and nobody has shown strength")
    if not view.to_call:
        return Advice("check", f"Check: {facts}, is not worth betting.")
    if worth > price:
        return Advice("call", f"Call: {facts}, and the price needs only {price:.0%}.")
    return Advice("fold", f"Fold: {facts}, is too little where the price needs {price:.0%}.")


def _raise(view: View, share_of_pot: float, why: str) -> Advice:
    chips = view.to_call + round(share_of_pot * (view.pot + view.to_call))
    to = view.max_to if chips >= _COMMITTED * view.stack else view.bets[view.seat] + chips
    return _raise_to(view, max(view.min_to, min(to, view.max_to)), why)


def _raise_to(view: View, to: int, why: str) -> Advice:
    return Advice("raise", f"{'Raise to' if any(view.bets) else 'Bet'} {to:,}: {why}.", to)

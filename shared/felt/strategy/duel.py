"""A plain duellist: it beats a finished hand that it can see, and otherwise draws to 17."""

from collections.abc import Sequence

from felt.games.duel.events import DuelDealt, DuelHit, DuelStood, DuelTurn
from felt.games.events import Event
from felt.strategy.advice import Advice

_ENOUGH = 17


def advise(turn: DuelTurn, seen: Sequence[Event]) -> Advice:
    mine, theirs, they_are_done = turn.total or 0, None, False
    for event in seen:
        match event:
            case DuelDealt():
                theirs = next(hand.total for hand in event.hands if hand.seat != turn.seat)
            case DuelHit() if event.seat != turn.seat:
                theirs, they_are_done = event.total, event.done
            case DuelStood() if event.seat != turn.seat:
                they_are_done = True
    if theirs is not None and they_are_done and (theirs > 21 or mine > theirs):
        return Advice("stand", f"Stand: {mine} has won against {theirs}.")
    if theirs is not None and mine < theirs:
        return Advice("hit", f"Hit: {mine} would lose to {theirs}.")
    if mine < _ENOUGH:
        return Advice("hit", f"Hit: {mine} is seldom enough.")
    return Advice("stand", f"Stand: another card would too often bust {mine}.")

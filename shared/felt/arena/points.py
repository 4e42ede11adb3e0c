"""A round's result in a unit that does not depend on the stakes."""

from felt.arena.arena import Arena
from felt.engine.interface.events import Settled
from felt.engine.interface.rules import Rules

_POINTS = {"blackjack": 1.0, "win": 1.0, "push": 0.0, "surrender": -0.5, "lose": -1.0, "bust": -1.0}


def unit_of(rules: Rules) -> tuple[str, int]:
    """Its name, and the chips that one is worth. Where nothing is staked that is 0."""
    if big_blind := getattr(rules, "big_blind", 0):
        return "big blinds", big_blind
    least = rules.bet_limits()[0]
    return ("smallest bets", least) if least else ("points", 0)


def points(arena: Arena, seat: int) -> float:
    """Of a finished round. Where nothing is staked, a win is 1 and a loss -1."""
    assert arena.nets is not None
    if chips := unit_of(arena.rules)[1]:
        return arena.nets[seat] / chips
    results = [event for event in arena._played if isinstance(event, Settled) and event.seat == seat]
    hands = [hand for result in results for hand in getattr(result, "hands", [result])]
    return float(arena.nets[seat] or sum(_POINTS.get(getattr(hand, "outcome", ""), 0) for hand in hands))

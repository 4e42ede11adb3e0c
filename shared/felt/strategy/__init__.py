"""Private: how to play well."""

from collections.abc import Sequence
from random import Random

from felt.errors import FeltError
from felt.games.blackjack.events import BlackjackTurn
from felt.games.blackjack.rules import BlackjackRules
from felt.games.duel.events import DuelTurn
from felt.games.events import Event, Turn
from felt.games.holdem.events import HoldemTurn
from felt.games.holdem.ranking import why_unavailable
from felt.games.holdem.sight import sight_of
from felt.games.rules import Rules
from felt.strategy import basic, duel, holdem
from felt.strategy.advice import Advice


def advise(rules: Rules, turn: Turn, seen: Sequence[Event], chance: Random) -> Advice:
    """`seen` is the player's own view of the round so far."""
    if isinstance(turn, BlackjackTurn) and isinstance(rules, BlackjackRules):
        return basic.advise(rules, turn)
    if isinstance(turn, DuelTurn):
        return duel.advise(turn, seen)
    if isinstance(turn, HoldemTurn):
        if reason := why_unavailable():
            raise FeltError(reason)
        return holdem.advise(sight_of(seen), turn, chance)
    raise FeltError(f"This version of Felt has no strategy for {rules.game}.")

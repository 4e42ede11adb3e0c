"""Every game that the room can deal."""

from typing import Annotated

from pydantic import BeforeValidator, SerializeAsAny

from felt.errors import FeltError, shown
from felt.games.blackjack import BLACKJACK
from felt.games.duel import DUEL
from felt.games.game import Game
from felt.games.holdem import HOLDEM
from felt.games.rules import Rules

GAMES = {game.name: game for game in (BLACKJACK, DUEL, HOLDEM)}
Rules._by_game |= {name: game.rules for name, game in GAMES.items()}

PRESETS = {name: rules for game in GAMES.values() for name, rules in game.presets.items()}
ACTIONS = tuple(dict.fromkeys(action for game in GAMES.values() for action in game.actions))
DEFAULT_RULES = "vegas"


def game_named(name: str) -> Game:
    if name not in GAMES:
        raise FeltError(f"This version of Felt does not know the game {shown(name)}; upgrade it.")
    return GAMES[name]


AnyRules = Annotated[SerializeAsAny[Rules], BeforeValidator(Rules._from_fields)]

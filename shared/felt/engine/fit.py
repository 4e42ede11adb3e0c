"""Whether a game fits the engine. One that does not is refused when it is loaded, and not in mid-round."""

import re
from collections import Counter

from felt.base.limits import MAX_RULES_NAME_CHARACTERS
from felt.engine.events import TABLE_EVENTS
from felt.engine.interface.events import Dealt
from felt.engine.interface.game import Game
from felt.engine.interface.markings import check_markings

RULES_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{MAX_RULES_NAME_CHARACTERS - 1}}}")
_ACTION = re.compile("[a-z][a-z_]{0,19}")
_OPS = {
    "discover",
    "tables",
    "rules",
    "join",
    "watch",
    "sync",
    "ready",
    "buy",
    "leave",
    "start",
    "seed",
    "sit_out",
    "sit_in",
    "more_time",
    "show",
    "say",
    "pause",
    "resume",
    "set_blinds",
    "remove",
    "call_off",
    "standings",
    "error",
}


def check_fit(game: Game) -> None:
    for name in (game.name, *game.presets):
        if not RULES_NAME.fullmatch(name):
            raise ValueError(f"'{name}' cannot name a game or a preset; use a few letters, digits, - and _")
    if not game.presets or any(type(rules) is not game.rules for rules in game.presets.values()):
        raise TypeError(f"it needs a preset, and each must be a {game.rules.__name__}")
    if not any(issubclass(kind, Dealt) for kind in game.events):
        raise TypeError("its events need a subclass of Dealt, with which each round begins")
    for kind, times in Counter(event.type for event in (*TABLE_EVENTS, *game.events)).items():
        if times > 1:
            raise ValueError(f"two events have the type '{kind}'; it may be one of the table's own")
    for action in game.actions:
        if action in _OPS or not _ACTION.fullmatch(action):
            raise ValueError(f"'{action}' cannot name a move: use a lower-case word that is no other command")
    for event in () if game._dealing else game.events:
        check_markings(event)

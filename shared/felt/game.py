"""What a game of your own is written with. docs/games.md is the manual."""

from felt.base.errors import RefusedError
from felt.base.records import Record
from felt.engine.interface.bot import Advice, Bot
from felt.engine.interface.events import Dealt, DealtHand, Event, Moved, Settled, Turn
from felt.engine.interface.game import Entrant, Game, Luck, Round
from felt.engine.interface.markings import Discarded, FaceDown, FaceUp, Public, Revealed, Secret
from felt.engine.interface.rules import Rules

__all__ = [
    "Advice",
    "Bot",
    "Dealt",
    "DealtHand",
    "Discarded",
    "Entrant",
    "Event",
    "FaceDown",
    "FaceUp",
    "Game",
    "Luck",
    "Moved",
    "Public",
    "Record",
    "RefusedError",
    "Revealed",
    "Round",
    "Rules",
    "Secret",
    "Settled",
    "Turn",
]

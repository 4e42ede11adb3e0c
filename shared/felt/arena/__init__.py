"""For bot authors: the real rules in your own process, with no room. docs/arena.md is the manual."""

from felt.arena.arena import Arena
from felt.arena.bots import BotError, load_bot
from felt.arena.encoding import Encoding
from felt.arena.environments import gymnasium_env, pettingzoo_env
from felt.engine.interface.view import Move, Pot, View

__all__ = [
    "Arena",
    "BotError",
    "Encoding",
    "Move",
    "Pot",
    "View",
    "gymnasium_env",
    "load_bot",
    "pettingzoo_env",
]

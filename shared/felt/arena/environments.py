"""Environments for reinforcement learning. Their libraries are the extra `rl`, and are loaded late."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from felt.arena.arena import Arena
from felt.arena.setting import RulesAsked
from felt.base.errors import FeltError


def gymnasium_env(
    rules: RulesAsked = "vegas",
    players: int | None = None,
    *,
    opponent: object = "basic",
    stacks: int | Sequence[int] | None = None,
    render_mode: str | None = None,
) -> Any:
    """A `gymnasium.Env` for seat 0. By default there are as few `players` as the rules allow.

    `opponent` is what `load_bot` takes, and plays the other seats.
    """
    _require("gymnasium")
    from gymnasium.envs.registration import EnvSpec

    from felt.arena.gymnasium_table import GymnasiumTable

    env = GymnasiumTable(rules, players, opponent, stacks, render_mode)
    arguments = {"rules": rules, "players": players, "opponent": opponent, "stacks": stacks}
    env.spec = EnvSpec("Felt-v0", "felt.arena:gymnasium_env", kwargs=arguments | {"render_mode": render_mode})
    return env


def pettingzoo_env(
    rules: RulesAsked = "holdem",
    players: int = 2,
    *,
    stacks: int | Sequence[int] | None = None,
    render_mode: str | None = None,
) -> Any:
    """A `pettingzoo.AECEnv`, with an agent in every seat."""
    _require("pettingzoo")
    from felt.arena.pettingzoo_table import PettingZooTable

    return PettingZooTable(Arena(rules, players, stacks=stacks), render_mode)


def _require(package: str) -> None:
    if not find_spec(package):
        raise FeltError(f"This needs {package}; install it with: pip install 'felt-casino[rl]'")

"""One seat of an arena as a Gymnasium environment."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from felt.arena.arena import Arena
from felt.arena.bots import load_bot
from felt.arena.episodes import RENDER_MODES, Episodes, Observation
from felt.arena.seated_bots import SeatedBots
from felt.arena.setting import RulesAsked, read_rules
from felt.engine.interface.view import View


class GymnasiumTable(gymnasium.Env[Observation, Any]):
    """The agent has seat 0, and an `opponent` of its own plays each other seat."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        rules: RulesAsked,
        players: int | None,
        opponent: object,
        stacks: int | Sequence[int] | None,
        render_mode: str | None = None,
    ) -> None:
        seats = read_rules(rules)[1].min_players if players is None else players
        self.arena, self.render_mode = Arena(rules, seats, stacks=stacks), render_mode
        self._episodes = episodes = Episodes(self.arena, render_mode)
        self.encoding = episodes.encoding
        self.observation_space, self.action_space = episodes.observation_space(), episodes.action_space()
        self._opponents = {seat: load_bot(opponent) for seat in range(1, len(self.arena.names))}
        self._last, self._is_over = episodes.waiting(), True

    @property
    def view(self) -> View | None:
        """The agent's, while it has a move to make."""
        return self.arena.view

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if self._opponents:
            self._bots = SeatedBots(self._opponents, self.arena.rules, self.arena.seen)
            self._let_opponents_play(lambda: self.arena.reset(seed=seed, bets=self._bots.bet))
        else:
            self.arena.reset(seed=seed)
        view, self._is_over = self.arena.view, False
        self._last = self._episodes.asking(view) if view else self._episodes.waiting(must_step=True)
        return self._last, {"action_mask": self._last["action_mask"].copy()}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._is_over:
            raise gymnasium.error.ResetNeeded("No round is being played; call reset().")
        illegal = self._episodes.step(action)
        if self._opponents:
            self._let_opponents_play(lambda: self.arena.view)
        view, episodes = self.arena.view, self._episodes
        self._last, self._is_over = episodes.asking(view) if view else episodes.waiting(self._last), not view
        info = {"action_mask": self._last["action_mask"].copy(), "illegal": illegal}
        return self._last, 0.0 if view else episodes.reward(0), self._is_over, False, info

    def _let_opponents_play(self, first_view: Callable[[], View | None]) -> None:
        """Up to the agent's turn. What they draw from `random` follows the environment's seed."""
        callers = random.getstate()
        random.seed(int(self.np_random.integers(2**63)))
        try:
            with self._bots.answerable():
                view = first_view()
                while view and view.seat:
                    view = self.arena.step(self._bots.act(view))
                if not view:
                    self._bots.show_the_end()
        finally:
            random.setstate(callers)

    def action_masks(self) -> NDArray[np.bool_]:
        """The name that sb3-contrib's MaskablePPO asks for."""
        return np.asarray(self._last["action_mask"], np.bool_)

    def render(self) -> Any:
        return self._episodes.story() if self.render_mode else None

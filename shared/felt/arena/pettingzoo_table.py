"""All the seats of an arena as a PettingZoo environment, whose agents take turns."""

from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from felt.arena.arena import Arena
from felt.arena.episodes import RENDER_MODES, Episodes, Observation
from felt.base.errors import FeltError
from felt.engine.interface.view import View


class PettingZooTable(AECEnv):  # type: ignore[misc]
    """`player_0` has seat 0, and so on."""

    metadata = {"name": "felt_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}

    def __init__(self, arena: Arena, render_mode: str | None) -> None:
        super().__init__()
        self.arena, self.render_mode = arena, render_mode
        self._episodes = episodes = Episodes(arena, render_mode)
        self.encoding = episodes.encoding
        self.possible_agents = [f"player_{seat}" for seat in range(len(arena.names))]
        self.agents: list[str] = []
        self.observation_spaces = {agent: episodes.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: episodes.action_space() for agent in self.possible_agents}

    @property
    def view(self) -> View | None:
        """That of `agent_selection`, while it has a move to make."""
        return self.arena.view

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._last_views: dict[str, View] = {}
        self._select(self.arena.reset(seed=seed))

    def _select(self, view: View | None) -> None:
        self.agent_selection = self.possible_agents[view.seat if view else 0]
        if view:
            self._last_views[self.agent_selection] = view

    def observe(self, agent: str) -> Observation:
        """One who is not to act is given what they saw at their last turn."""
        view, episodes = self._last_views.get(agent), self._episodes
        if view and view is self.arena.view:
            return episodes.asking(view)
        must_step = agent == self.agent_selection and not self.terminations.get(agent, True)
        return episodes.waiting(episodes.asking(view) if view else None, must_step=must_step)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise FeltError("No round is being played; call reset().")
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        self.infos[agent] = {"illegal": self._episodes.step(action)}
        self._select(self.arena.view)
        if self.arena.view is None:
            self.rewards = {each: self._episodes.reward(seat) for seat, each in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def render(self) -> str | None:
        return self._episodes.story() if self.render_mode else None

    def close(self) -> None:
        """It holds nothing that must be given back."""

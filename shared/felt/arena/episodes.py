"""What the two environments share: an episode is one round, and its result is the only reward."""

from typing import Any

import numpy as np
from gymnasium import spaces

from felt.arena.arena import Arena
from felt.arena.encoding import Encoding
from felt.arena.points import points
from felt.base.errors import unknown
from felt.engine.interface.plain_story import tell_plainly
from felt.engine.interface.sentences import sentence
from felt.engine.interface.view import View

RENDER_MODES = ["ansi"]

_IDLE_MOVES = ("stand", "check")

Observation = dict[str, Any]


class Episodes:
    def __init__(self, arena: Arena, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", str(render_mode), RENDER_MODES)
        self.arena, self.encoding = arena, Encoding(arena.rules, len(arena.names))
        actions = self.encoding.actions
        self._idle = next((actions.index(move) for move in _IDLE_MOVES if move in actions), 0)

    def observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(0, 1, (self.encoding.size,), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.encoding.actions),), np.int8),
        )

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(len(self.encoding.actions))

    def asking(self, view: View) -> Observation:
        return {"observation": self.encoding.observation(view), "action_mask": self.encoding.mask(view)}

    def waiting(self, last: Observation | None = None, *, must_step: bool = False) -> Observation:
        """For one who has no move. Neither interface lets an episode end before its first step, so one who
        `must_step` is offered a move that does nothing."""
        numbers = last["observation"].copy() if last else np.zeros(self.encoding.size, np.float32)
        mask = np.zeros(len(self.encoding.actions), np.int8)
        numbers[0], mask[self._idle] = 1, must_step
        return {"observation": numbers, "action_mask": mask}

    def step(self, number: int) -> bool:
        """Whether the move was illegal, so that the default one was made."""
        arena = self.arena
        if arena.view is None:
            return False
        action, to = self.encoding.move(arena.view, number)
        if illegal := action not in arena.view.actions:
            action, to = arena.default_action, None
        arena.step(action, to)
        return illegal

    def reward(self, seat: int) -> float:
        return points(self.arena, seat)

    def story(self) -> str:
        """The round so far, with every card."""
        who, lines = self.arena.names.__getitem__, []
        for event in self.arena._played:
            told = self.arena._game.tell(event, who)
            lines += tell_plainly(event, who) if told is None else told
        return "\n".join(map(sentence, lines))

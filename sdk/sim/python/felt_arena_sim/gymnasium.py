"""The Gymnasium view of the rules: one player against built-in bots. An episode is a hand, paid in chips."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._arguments import GameLike, GameOptions
from ._native import Game
from ._tables import StepResult, Tables

if TYPE_CHECKING:
    from typing_extensions import Unpack

Observation = NDArray[np.float32]


def env(
    game: GameLike = "holdem",
    opponent: str = "tight",
    *,
    strict: bool = False,
    **options: Unpack[GameOptions],
) -> PokerEnv:
    """Returns an environment with `opponent` in every other seat. `options` are those of `Game`."""
    return PokerEnv(Game.of(game, **options), opponent, strict)


class PokerEnv(gymnasium.Env[Observation, np.int64]):
    """The player changes seats from hand to hand. Hands in which it has no turn are passed over.

    Gymnasium takes every action of the space to be allowed. So an action that is masked plays the first legal
    one, which in betting is to fold or else to check, and sets `info["illegal"]`. With `strict`, it raises
    ValueError instead.
    """

    def __init__(self, game: Game, opponent: str = "tight", strict: bool = False) -> None:
        self.game = game
        self.action_space = gymnasium.spaces.Discrete(len(game.actions))
        self.observation_space = gymnasium.spaces.Box(0, game.observation_high, (game.observation_size,))
        self.tables = Tables(game, bots=dict.fromkeys(range(1, game.seats), opponent), rotate=True)
        """The one table, which has the score so far and can save the hands."""
        self._strict = strict
        self._turn: StepResult | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        # After a hand that was played to its end, the table has dealt the next one already.
        is_dealt = seed is None and self._turn is not None and self._turn.done[0]
        self._turn = self.tables.current() if is_dealt else self.tables.reset(seed)
        return self._turn.observation[0], self._info(illegal=False)

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._turn is None or self._turn.done[0]:
            raise RuntimeError("no hand is in play; call reset() first")
        mask = self._turn.mask[0]
        seat = self._turn.seat[0]
        illegal = not self._strict and self.action_space.contains(action) and not mask[action]
        self._turn = self.tables.step(np.array([mask.argmax() if illegal else action]))
        done = bool(self._turn.done[0])
        observation = np.zeros_like(self._turn.observation[0]) if done else self._turn.observation[0]
        return observation, float(self._turn.reward[0, seat]), done, False, self._info(illegal=illegal)

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are legal. Trainers that mask actions look for a method of this name."""
        if self._turn is None or self._turn.done[0]:
            return np.zeros(len(self.game.actions), np.bool_)
        return np.array(self._turn.mask[0])

    def _info(self, *, illegal: bool) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8), "illegal": illegal}

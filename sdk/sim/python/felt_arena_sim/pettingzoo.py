"""The PettingZoo view of the rules. An episode is one hand, an agent is a seat, and rewards are in chips."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._arguments import GameLike, GameOptions
from ._native import Game, Hand

if TYPE_CHECKING:
    from typing_extensions import Unpack

Observation = dict[str, NDArray[Any]]


def env(
    game: GameLike = "holdem", render_mode: str | None = None, **options: Unpack[GameOptions]
) -> PokerEnv:
    """Returns an environment. `options` are those of `Game`, such as `seats` and `bets`."""
    return PokerEnv(Game.of(game, **options), render_mode)


class PokerEnv(AECEnv[str, Observation, int | None]):
    """Deals a seed's hands in order, one for each reset. An action that is not legal raises ValueError."""

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "name": "felt_arena_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f'`render_mode` is {render_mode!r}; give "ansi" or None')
        self.game = game
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.seats)]
        self.observation_spaces = {agent: _observation_space(game) for agent in self.possible_agents}
        self.action_spaces = {agent: _action_space(game) for agent in self.possible_agents}
        self._seed: int | str = secrets.token_hex(16)
        self._deal = 0
        self._actions: list[int] = []
        self._hand: Hand | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seed = seed
            self._deal = 0
        self._deal += 1
        self._actions = []
        self._hand = Hand(self.game, seed=self._seed, deal=self._deal)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._follow_hand()

    def step(self, action: int | None) -> None:
        hand = self._hand_in_play()
        if hand.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to act; give one of {hand.legal_actions()}")
        hand.apply(action)
        self._actions.append(int(action))
        self._follow_hand()

    def observe(self, agent: str) -> Observation:
        hand = self._hand_in_play()
        seat = self.possible_agents.index(agent)
        mask = hand.mask() & (hand.seat == seat)
        return {"observation": hand.observation(seat), "action_mask": mask.astype(np.int8)}

    def render(self) -> str | None:
        """Returns a line with every seat's cards."""
        return repr(self._hand_in_play()) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_hand": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._deal:
            self._hand = Hand(self.game, seed=self._seed, deal=self._deal)
            for action in self._actions:
                self._hand.apply(action)

    def _hand_in_play(self) -> Hand:
        if self._hand is None:
            raise RuntimeError("no hand is in play; call reset() first")
        return self._hand

    def _follow_hand(self) -> None:
        """Selects the agent to act, or pays all of them if the hand is over."""
        hand = self._hand_in_play()
        payoffs = hand.payoffs() if hand.is_over else [0] * hand.seats
        self.rewards = dict(zip(self.agents, map(float, payoffs), strict=True))
        self.terminations = dict.fromkeys(self.agents, hand.is_over)
        self._accumulate_rewards()
        if hand.seat is not None:
            self.agent_selection = self.agents[hand.seat]


def _action_space(game: Game) -> spaces.Space[Any]:
    return spaces.Discrete(len(game.actions))


def _observation_space(game: Game) -> spaces.Space[Any]:
    observation = spaces.Box(0, game.observation_high, (game.observation_size,), np.float32)
    return spaces.Dict(observation=observation, action_mask=spaces.Box(0, 1, (len(game.actions),), np.int8))

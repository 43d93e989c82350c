"""What the Python SDK calls. A project may hold an older copy of the SDK, so these must stay as they are."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import action_numbers
from ._native import Game, LiveTurns, answer_engine_call, check_match

__all__ = ["Policy", "answer_engine_call", "answer_turns", "check_match"]

Policy: TypeAlias = Callable[[NDArray[np.float32], NDArray[np.bool_]], ArrayLike]


def answer_turns(game: Game, policy: Policy, turns: list[bytes]) -> list[bytes]:
    """Takes encoded Turn messages, and returns the policy's answer to each as an encoded Reply."""
    live = LiveTurns(game, turns)
    shape = live.mask.shape
    answer = np.asarray(policy(live.observation, live.mask))
    if answer.shape == shape and answer.dtype.kind in "biuf":
        return live.mixed_replies(np.require(answer, np.float64, ["C", "A"]))
    if answer.ndim != 1:
        raise ValueError(
            f"the policy returned {answer.dtype} in the shape {answer.shape}; "
            f"return actions in the shape ({shape[0]},), or probabilities in the shape {shape}"
        )
    return live.replies(action_numbers(answer, len(turns), "observation"))

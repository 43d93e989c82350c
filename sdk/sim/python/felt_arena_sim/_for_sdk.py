"""What the Python SDK calls. A project may hold an older copy of the SDK, so these must stay as they are."""

import os
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from ._arguments import action_numbers
from ._native import Game, LiveTurns, answer_engine_call, check_match, take_turns

__all__ = ["Policy", "answer_engine_call", "answer_turns", "check_match", "limit_threads", "take_turns"]

Policy: TypeAlias = Callable[[NDArray[np.float32], NDArray[np.bool_]], ArrayLike]


def limit_threads() -> None:
    """Keeps numpy's matrix products on one thread, unless the author has chosen a number.

    Other bots are using the other cores, and each product would wait many times its length for one of them.
    """
    if not {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"} & os.environ.keys():
        threadpool_limits(limits=1, user_api="blas")


def answer_turns(game: Game, policy: Policy, turns: list[bytes]) -> tuple[list[int], list[bytes]]:
    """Takes encoded Turn messages. Returns their ids, and the policy's answer to each as an encoded Reply."""
    live = LiveTurns(game, turns)
    shape = live.mask.shape
    answer = np.asarray(policy(live.observation, live.mask))
    if answer.shape == shape and answer.dtype.kind in "biuf":
        return live.ids, live.mixed_replies(np.require(answer, np.float64, ["C", "A"]))
    if answer.ndim != 1:
        raise ValueError(
            f"the policy returned {answer.dtype} in the shape {answer.shape}; "
            f"return actions in the shape ({shape[0]},), or probabilities in the shape {shape}"
        )
    return live.ids, live.replies(action_numbers(answer, len(turns), "observation"))

"""The types of arguments that several modules take, and the checks on them."""

import operator
import os
from collections.abc import Sequence
from typing import TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Game

GameLike: TypeAlias = str | os.PathLike[str] | Game
"""A preset's name, the path of a game file, or a Game."""


class GameOptions(TypedDict, total=False):
    """The arguments of `Game`, which may be given beside a game's name."""

    seats: int
    bets: Sequence[float] | None
    stack: int | None
    blinds: Sequence[int] | None
    ante: int | None


def whole_number(name: str, value: int, least: int, most: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"`{name}` is {value!r}; give a whole number from {least} to {most:,}")
    if not least <= operator.index(value) <= most:
        raise ValueError(f"`{name}` is {value}; give a whole number from {least} to {most:,}")
    return operator.index(value)


def action_numbers(actions: ArrayLike, count: int, row: str) -> NDArray[np.int64]:
    """Returns one number for each of `count` rows. `row` says what a row stands for."""
    numbers = np.asarray(actions)
    wanted = f"give one whole number for each {row}, as an array of the shape ({count},)"
    if numbers.shape != (count,):
        raise ValueError(f"the actions have the shape {numbers.shape}; {wanted}")
    if numbers.dtype.kind not in "iu":
        raise TypeError(f"the actions are of the type {numbers.dtype}; {wanted}")
    return np.require(numbers, np.int64, ["C", "A"])

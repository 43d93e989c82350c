"""Many tables, stepped together."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import GameLike, GameOptions, action_numbers, whole_number
from ._native import Game, NativeTables

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MAX_TABLES = 65_536
_MAX_KEPT_HANDS = 1_000_000


class StepResult(NamedTuple):
    """The turn that each table waits for, and the hands that just ended. The arrays are yours to keep."""

    observation: NDArray[np.float32]
    """[tables, size]: what the seat to act may see. `Game.fields` says where each field is."""
    mask: NDArray[np.bool_]
    """[tables, actions]: which actions are legal."""
    seat: NDArray[np.int64]
    """[tables]: the seat to act. Seats count from the button's left, so heads-up the button is 1."""
    done: NDArray[np.bool_]
    """[tables]: whether a hand ended in this step. The turn is then that of the table's next hand."""
    reward: NDArray[np.float64]
    """[tables, seats]: the chips that each seat won in the hand that ended, or else 0."""
    deal: NDArray[np.int64]
    """[tables]: the number of the hand in play, from 1, which with the seed fixes its cards."""
    player: NDArray[np.int64]
    """[tables]: the player to act. It differs from `seat` only with `rotate=True`."""


class Tables:
    """Plays `count` hands at once, by the referee's rules. A table whose hand ends gets the next deal."""

    def __init__(
        self,
        game: GameLike = "holdem",
        count: int = 1,
        seed: int | str | None = None,
        *,
        bots: Mapping[int, str] | None = None,
        rotate: bool = False,
        keep: int = 1000,
        **options: Unpack[GameOptions],
    ) -> None:
        """`options` are those of `Game`, such as `seats` and `bets`. Without a `seed`, one is made up.

        `bots` gives seats to built-in bots, as in {1: "tight"}. With `rotate`, the players change seats from
        deal to deal as they do in a match, and the keys of `bots` are players. The first `keep` hands after
        each reset are kept for `save`.
        """
        self._game = Game.of(game, **options)
        self._count = whole_number("count", count, 1, _MAX_TABLES)
        self._keep = whole_number("keep", keep, 0, _MAX_KEPT_HANDS)
        self._bots = _bot_of_each_player({} if bots is None else bots, self._game.seats)
        self._rotate = bool(rotate)
        self._start(secrets.token_hex(16) if seed is None else seed)

    @property
    def game(self) -> Game:
        """The game, which has the names of the actions and the fields of an observation."""
        return self._game

    @property
    def count(self) -> int:
        """The number of tables."""
        return self._count

    @property
    def seed(self) -> str:
        """The seed, as `arena match --seed` takes it."""
        return self._seed

    @property
    def hands(self) -> int:
        """The hands that have ended since the last reset, with those in which only bots had a turn."""
        return self._native.hands

    @property
    def chips(self) -> NDArray[np.int64]:
        """What each player has won in those hands."""
        return self._native.chips

    def reset(self, seed: int | str | None = None) -> StepResult:
        """Drops the hands in play, and deals the next ones. With a `seed`, it starts from deal 1."""
        if seed is not None:
            self._start(seed)
        return StepResult(*self._native.reset())

    def step(self, actions: ArrayLike) -> StepResult:
        """Plays one action at each table. If any is not legal, this raises ValueError and plays none."""
        return StepResult(*self._native.step(action_numbers(actions, self._count, "table")))

    def current(self) -> StepResult:
        """Returns the turns that the tables wait for, as after unpickling or Ctrl-C. No hand is `done`."""
        return StepResult(*self._native.current())

    def save(self, folder: str | os.PathLike[str]) -> int:
        """Writes the kept hands as a run, for `arena view` and `arena replay`, and returns their number.

        A run has no gaps, so it ends before the first deal that is still in play.
        """
        return self._native.save(folder)

    def __repr__(self) -> str:
        return f"<Tables: {self._count} of {self._game!r}, {self.hands} hands played>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": self._native.state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start(self._seed)
        self._native.restore(state["_native"])

    def _start(self, seed: int | str) -> None:
        self._native = NativeTables(self._game, self._count, seed, self._bots, self._rotate, self._keep)
        self._seed = str(seed)


def _bot_of_each_player(bots: Mapping[int, str], seats: int) -> list[str | None]:
    if not (isinstance(bots, Mapping) and all(isinstance(name, str) for name in bots.values())):
        raise TypeError(f'`bots` is {bots!r}; give a name for each seat of a bot, as in {{1: "tight"}}')
    for seat in bots:
        if seat not in range(seats):
            raise ValueError(f"`bots` has the seat {seat!r}, and the seats are 0 to {seats - 1}")
    return [bots.get(seat) for seat in range(seats)]

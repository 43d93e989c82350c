import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, Unpack

from felt_arena import Turn

from ._arguments import GameLike, GameOptions
from ._cards import Range

__all__ = [
    "Game",
    "Hand",
    "LiveTurns",
    "NativeTables",
    "Stream",
    "answer_engine_call",
    "check_match",
    "equities",
    "range_equities",
    "rank",
    "read_cards",
    "read_range",
    "restore_game",
    "take_turns",
]

@final
class Game:
    """A game at a table, with the actions and the observation that go with it."""

    def __new__(
        cls,
        game: str | os.PathLike[str] | None = None,
        *,
        seats: int = 2,
        bets: Sequence[float] | None = None,
        stack: int | None = None,
        blinds: Sequence[int] | None = None,
        ante: int | None = None,
    ) -> Self:
        """`game` is a preset's name or the path of a game file, and by default "holdem".

        `bets` are the sizes of the raises below the largest, as shares of the pot after calling. They are
        [0.5, 1.0] by default, and none in fixed-limit. The rest are as in arena.yaml.
        """

    @staticmethod
    def of(game: GameLike, **options: Unpack[GameOptions]) -> Game:
        """Returns `game` if it is a Game already, and otherwise the one that it names."""

    @property
    def name(self) -> str: ...
    @property
    def seats(self) -> int: ...
    @property
    def stack(self) -> int: ...
    @property
    def big_blind(self) -> int:
        """The chips that scores count in: the big blind, or without blinds the ante."""

    @property
    def bets(self) -> list[float]: ...
    @property
    def actions(self) -> list[str]:
        """The name of each action, by its number."""

    @property
    def observation_size(self) -> int: ...
    @property
    def observation_high(self) -> float:
        """No value of an observation is above this, and none is below 0."""

    @property
    def fields(self) -> dict[str, slice]:
        """Where each field of an observation is, as in `observation[:, game.fields["board"]]`."""

@final
class Hand:
    """One hand, for search and for CFR. Its actions and observations are those of `Tables`."""

    def __new__(
        cls,
        game: GameLike | None = None,
        *,
        seed: int | str | None = None,
        deal: int = 1,
        **options: Unpack[GameOptions],
    ) -> Self:
        """With a `seed`, the cards are those of its `deal`. Without one, each card is a chance outcome."""

    @staticmethod
    def from_turn(
        turn: Turn,
        *,
        bets: Sequence[float] | None = None,
        ranges: Mapping[int, Range | str] | None = None,
        seed: int | None = None,
        chance: bool = False,
    ) -> Hand:
        """Returns a hand that stands where a bot's turn does, with the unseen cards dealt at random.

        `ranges` has what opponents may hold face down, by seat. The default `seed` is that of `turn.rng`.
        With `chance`, the cards still to come are chance outcomes.
        """

    @property
    def is_over(self) -> bool: ...
    @property
    def is_chance(self) -> bool:
        """Whether the hand waits for a card, whose number is then the action to apply."""

    @property
    def seat(self) -> int | None:
        """The seat to act, or None if a card is due or the hand is over."""

    @property
    def seats(self) -> int: ...
    @property
    def round(self) -> int: ...
    @property
    def pot(self) -> int: ...
    @property
    def board(self) -> str: ...
    @property
    def stacks(self) -> list[int]:
        """Each seat's chips behind."""

    def hole(self, seat: int) -> str:
        """Returns all the cards that a seat holds."""

    def legal_actions(self) -> list[int]:
        """Returns the legal actions, or the cards that may come."""

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Returns each card that may come, with its probability."""

    def describe(self, action: int) -> str:
        """Returns what a legal action does here, such as "raise to 300"."""

    def amount(self, action: int) -> int:
        """Returns the total that a legal action raises to, or 0 if it is no raise."""

    def apply(self, action: int) -> None:
        """Plays an action or deals a card. If that is not legal, it raises ValueError and changes nothing."""

    def raise_to(self, chips: int) -> None:
        """Raises to any legal total, even one that is not among the actions."""

    def child(self, action: int) -> Hand:
        """Returns a clone with the action applied."""

    def clone(self) -> Hand: ...
    def __copy__(self) -> Hand: ...
    def __deepcopy__(self, memo: object, /) -> Hand: ...
    def payoffs(self) -> list[int]:
        """Returns the chips that each seat won, once the hand is over."""

    def key(self, seat: int | None = None) -> str:
        """Returns the information set of a seat, by default the one to act.

        Two hands of one game have the same key exactly if that seat cannot tell them apart.
        """

    def observation(self, seat: int | None = None) -> NDArray[np.float32]:
        """Returns what a seat may see, by default the one to act."""

    def mask(self) -> NDArray[np.bool_]:
        """Returns which actions the seat to act has."""

# The rest is for the other modules of this package.

_StepArrays: TypeAlias = tuple[
    NDArray[np.float32],
    NDArray[np.bool_],
    NDArray[np.int64],
    NDArray[np.bool_],
    NDArray[np.float64],
    NDArray[np.int64],
    NDArray[np.int64],
]

@final
class NativeTables:
    def __new__(
        cls, game: Game, count: int, seed: int | str, bots: list[str | None], rotate: bool, keep: int
    ) -> Self: ...
    @property
    def hands(self) -> int: ...
    @property
    def chips(self) -> NDArray[np.int64]: ...
    def reset(self) -> _StepArrays: ...
    def step(self, numbers: NDArray[np.int64]) -> _StepArrays: ...
    def current(self) -> _StepArrays: ...
    def save(self, folder: str | os.PathLike[str]) -> int: ...
    def state(self) -> tuple[Any, ...]: ...
    def restore(self, state: tuple[Any, ...]) -> None: ...

@final
class LiveTurns:
    def __new__(cls, game: Game, turns: list[bytes]) -> Self: ...
    @property
    def ids(self) -> list[int]: ...
    @property
    def observation(self) -> NDArray[np.float32]: ...
    @property
    def mask(self) -> NDArray[np.bool_]: ...
    def replies(self, numbers: NDArray[np.int64]) -> list[bytes]: ...
    def mixed_replies(self, probabilities: NDArray[np.float64]) -> list[bytes]: ...

@final
class Stream:
    """The Python SDK's `Stream` and `Outbox`. A project may hold an older SDK, so this must stay as it is."""

    def __new__(cls, address: str, hello: bytes, failure: type[Exception]) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> bytes: ...
    @property
    def notes(self) -> dict[int, str]: ...
    def set_decision_time(self, decision_ms: int) -> None: ...
    def reply(self, turn_id: int, action: bytes) -> None: ...
    def request(self, requests: bytes) -> None: ...
    def acknowledge(self) -> None: ...
    def close(self) -> None: ...

def take_turns(response: bytes) -> tuple[bytes, list[bytes]]: ...
def check_match(game: Game, name: str, files: list[str], seats: int) -> None: ...
def restore_game(settings: str, bets: Sequence[float]) -> Game: ...
def answer_engine_call(method: str, request: bytes) -> bytes: ...
def read_cards(text: str) -> NDArray[np.uint8]: ...
def read_range(
    game: Game, text: str, hole_cards: int | None, dead: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.float64]]: ...
def rank(game: Game, hands: NDArray[np.uint8], boards: NDArray[np.uint8], low: bool) -> NDArray[np.int32]: ...
def equities(
    game: Game, hands: NDArray[np.uint8], boards: NDArray[np.uint8], samples: int, seed: int
) -> NDArray[np.float64]: ...
def range_equities(
    game: Game, hands: NDArray[np.uint8], against: Range, board: NDArray[np.uint8], samples: int, seed: int
) -> NDArray[np.float64]: ...

"""Cards as numbers, ranges, ranks and equities."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import GameLike, whole_number
from ._native import Game

Cards: TypeAlias = ArrayLike | Sequence[Any]
"""Cards as text, as in "AsKd" or `turn.hole`, or as their numbers, or a list of either."""

_NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
_MAX_SAMPLES = 2**32 - 1
_MAX_SEED = 2**64 - 1


def cards(text: Cards) -> NDArray[np.uint8]:
    """Returns the numbers of cards, from 0 for 2c to 51 for As. A list of hands gives a row for each."""
    if isinstance(text, str):
        return _native.read_cards(text)
    if isinstance(text, list | tuple) and not all(isinstance(item, Number) for item in text):
        # The SDK's cards are strings with a rank, and a list of them is one hand.
        if all(hasattr(item, "rank") for item in text):
            return _native.read_cards("".join(text))
        rows = [cards(item) for item in text]
        if len({row.shape for row in rows}) > 1:
            raise ValueError("the rows have different numbers of cards; give each as many as the others")
        return np.array(rows)
    numbers = np.asarray(text)
    if numbers.size and numbers.dtype != np.uint8:
        if numbers.dtype.kind not in "iu":
            raise TypeError(f'cards are text such as "AsKd", or whole numbers, and these are {numbers.dtype}')
        if (wrong := numbers[(numbers < 0) | (numbers >= len(_NAMES))]).size:
            raise ValueError(f"{wrong[0]} is no card; cards run from 0 to 51")
    return numbers.astype(np.uint8)


def card_text(numbers: Cards) -> str:
    """Returns one hand's cards as text, such as "AsKd"."""
    return "".join(_NAMES[number] for number in cards(np.ravel(cards(numbers)).tolist()))


@dataclass(eq=False)
class Range:
    """Some hands, each with a weight. You may change the weights in place, or give other arrays."""

    hands: NDArray[np.uint8]
    """[hands, cards]: the cards of each hand."""
    weights: NDArray[np.float64]
    """[hands]: how likely each hand is, on any scale."""

    def __init__(self, hands: Cards, weights: ArrayLike | None = None) -> None:
        if isinstance(hands, str):
            raise TypeError(f"Range() takes a list of hands; for text, write Range.parse({hands!r})")
        self.hands = _shaped("hands", hands, ["hands", "cards"])
        self.weights = np.ones(len(self.hands)) if weights is None else np.array(weights, np.float64)
        if self.weights.shape != (len(self.hands),):
            raise ValueError(
                f"there are {len(self.hands)} hands, and weights of the shape {self.weights.shape}"
            )

    @staticmethod
    def parse(
        text: str, game: GameLike = "holdem", *, dead: Cards = "", hole_cards: int | None = None
    ) -> Range:
        """Reads "random", or a list such as "TT+, AQs+, KQo:0.5". Hands with a `dead` card are left out.

        A hand has as many cards as at the game's showdown, unless `hole_cards` is given.
        """
        return Range(*_native.read_range(Game.of(game), text, hole_cards, np.ravel(cards(dead))))

    def __len__(self) -> int:
        return len(self.hands)


def rank(
    hands: Cards, board: Cards = "", game: GameLike = "holdem", *, low: bool = False
) -> NDArray[np.int32]:
    """Returns the strength of each hand. The greater wins, in low games too, and 0 misses a qualifier.

    `hands` is [hands, cards]. `board` is one board, or one for each hand. `low` ranks a split pot's low half.
    """
    rows = _shaped("hands", hands, ["hands", "cards"])
    return _native.rank(Game.of(game), rows, _board_of_each(board, len(rows)), low)


def equities(
    hands: Cards, board: Cards = "", game: GameLike = "holdem", *, samples: int = 0, seed: int = 0
) -> NDArray[np.float64]:
    """Returns each player's share of the pot in each matchup, as [matchups, players].

    `hands` is [matchups, players, cards]. `board` is one board, or one for each matchup. Every way to finish
    the board is counted, unless `samples` says how many to draw.
    """
    matchups = _shaped("hands", hands, ["matchups", "players", "cards"])
    boards = _board_of_each(board, len(matchups))
    return _native.equities(Game.of(game), matchups, boards, *_sampling(samples, seed))


def range_equities(
    hands: Range | Cards,
    against: Range | str,
    board: Cards = "",
    game: GameLike = "holdem",
    *,
    samples: int = 0,
    seed: int = 0,
) -> NDArray[np.float64]:
    """Returns the share of the pot that each of `hands` has against one opponent who holds a range.

    Text is read as `Range.parse(text, dead=board)`. A share is NaN if its hand has a card of the board, or of
    every hand of the range. Every way to finish the board is counted, unless `samples` says how many to draw.
    """
    game = Game.of(game)
    board = _shaped("board", board, ["cards"])
    if isinstance(hands, str):
        hands = Range.parse(hands, game, dead=board)
    if isinstance(against, str):
        against = Range.parse(against, game, dead=board)
    if not isinstance(against, Range):
        raise TypeError(f'`against` is a Range, or text such as "TT+, AK", not {type(against).__name__}')
    rows = _shaped("hands", hands.hands if isinstance(hands, Range) else hands, ["hands", "cards"])
    # The user may have given the range arrays of other types.
    against = Range(against.hands, against.weights)
    return _native.range_equities(game, rows, against, board, *_sampling(samples, seed))


def _shaped(name: str, given: Cards, axes: list[str]) -> NDArray[np.uint8]:
    numbers = cards(given)
    if numbers.ndim != len(axes):
        raise ValueError(f"`{name}` has the shape {numbers.shape}; give [{', '.join(axes)}]")
    return numbers


def _board_of_each(board: Cards, rows: int) -> NDArray[np.uint8]:
    boards = cards(board)
    if boards.ndim == 1:
        return np.tile(boards, (rows, 1))
    if boards.ndim != 2 or len(boards) != rows:
        raise ValueError(f"`board` has the shape {boards.shape}; give one board, or {rows} of them")
    return boards


def _sampling(samples: int, seed: int) -> tuple[int, int]:
    return whole_number("samples", samples, 0, _MAX_SAMPLES), whole_number("seed", seed, 0, _MAX_SEED)

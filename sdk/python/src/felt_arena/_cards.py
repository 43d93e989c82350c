"""Cards, their ranks and their suits."""

from __future__ import annotations

from enum import IntEnum
from operator import itemgetter
from typing import TYPE_CHECKING

from ._compat import StrEnum


class Rank(IntEnum):
    """A card's rank in high poker: a number from 2 to 14."""

    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14


class Suit(StrEnum):
    """A card's suit. Suits never rank."""

    CLUBS = "c"
    DIAMONDS = "d"
    HEARTS = "h"
    SPADES = "s"


_RANKS = {
    symbol + suit.value: rank for symbol, rank in zip("23456789TJQKA", Rank, strict=True) for suit in Suit
}
_SUITS = {text: Suit(text[1]) for text in _RANKS}
_ORDER = {text: index for index, text in enumerate(_RANKS)}


class Card(str):
    """One of the 52 cards. It is the text "As", with a rank and a suit, and it sorts by rank."""

    __slots__ = ()

    def __new__(cls, text: str) -> Card:
        if text not in _CARDS:
            raise ValueError(
                f"{text!r} is not a card: write a rank of 23456789TJQKA and a suit of cdhs, as in 'As'"
            )
        return _CARDS[text]

    if TYPE_CHECKING:

        @property
        def rank(self) -> Rank: ...

        @property
        def suit(self) -> Suit: ...

    else:
        # These run no Python code, which matters to a bot that looks at every card.
        rank = property(_RANKS.__getitem__, doc="The card's rank.")
        suit = property(_SUITS.__getitem__, doc="The card's suit.")

    def __repr__(self) -> str:
        return str(self)

    def __lt__(self, other: str) -> bool:
        return _ORDER[self] < _ORDER[other] if other in _ORDER else NotImplemented

    def __le__(self, other: str) -> bool:
        return _ORDER[self] <= _ORDER[other] if other in _ORDER else NotImplemented

    def __gt__(self, other: str) -> bool:
        return _ORDER[self] > _ORDER[other] if other in _ORDER else NotImplemented

    def __ge__(self, other: str) -> bool:
        return _ORDER[self] >= _ORDER[other] if other in _ORDER else NotImplemented


_CARDS = {text: str.__new__(Card, text) for text in _RANKS}
_card = _CARDS.__getitem__
# These cut the text of 3 to 52 cards into its cards, by its length. They are twice as fast as a loop.
_CUTTERS = {
    length: itemgetter(*(slice(start, start + 2) for start in range(0, length, 2)))
    for length in range(6, 105, 2)
}
# Most turns have two hole cards and no board, and looking those up is faster still.
_SHORT_LISTS: dict[str, tuple[Card, ...]] = {
    "": (),
    **{text: (card,) for text, card in _CARDS.items()},
    **{first + second: (first, second) for first in _CARDS.values() for second in _CARDS.values()},
}


def read_cards(text: str) -> list[Card]:
    """Returns the cards in text from the referee, such as "AsKd"."""
    if (length := len(text)) > 4:
        return [*map(_card, _CUTTERS[length](text))]
    return [*_SHORT_LISTS[text]]

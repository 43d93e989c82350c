"""The rules of Felt Arena's referee, in your own process: `Tables` for training, and `Hand` for search."""

from ._cards import Range, card_text, cards, equities, range_equities, rank
from ._native import Game, Hand
from ._tables import StepResult, Tables

__all__ = [
    "Game",
    "Hand",
    "Range",
    "StepResult",
    "Tables",
    "card_text",
    "cards",
    "equities",
    "range_equities",
    "rank",
]

"""Write a poker bot for Felt Arena: subclass `Bot`, answer each `Turn` with an `Action`, and `run` it."""

from ._action import Action, Declaration
from ._bot import Bot
from ._cards import Card, Rank, Suit
from ._match import Betting, Fault, MatchEnd, MatchStart, Rules
from ._result import HandResult, SeatResult
from ._rng import Rng
from ._run import run
from ._table import Event, EventKind, Seat, SeatState
from ._turn import Turn

__all__ = [
    "Action",
    "Betting",
    "Bot",
    "Card",
    "Declaration",
    "Event",
    "EventKind",
    "Fault",
    "HandResult",
    "MatchEnd",
    "MatchStart",
    "Rank",
    "Rng",
    "Rules",
    "Seat",
    "SeatResult",
    "SeatState",
    "Suit",
    "Turn",
    "run",
]

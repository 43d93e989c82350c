"""Write a poker bot for Felt Arena: subclass `Bot`, answer each `Turn` with an `Action`, and `run` it."""

from ._action import Action, ActionKind, Declaration
from ._bot import Bot
from ._cards import Card, Rank, Suit
from ._description import Description, Destination, Ranking, Step, StepKind
from ._engine import Engine, Equities, Ranked, Ruling
from ._engine_calls import EngineError
from ._match import Betting, Fault, Format, MatchEnd, MatchStart, Rules
from ._policy import PolicyBot
from ._questions import Holding, Matchup, Situation, TurnUp
from ._result import HandResult, SeatResult
from ._ring import BuyIn, RingSeat, RingState
from ._rng import Rng
from ._run import run
from ._spot import load_spot
from ._table import Event, EventKind, Seat, SeatState
from ._tournament import Finish, Stakes, TableMove, Tournament
from ._turn import Turn

__all__ = [
    "Action",
    "ActionKind",
    "Betting",
    "Bot",
    "BuyIn",
    "Card",
    "Declaration",
    "Description",
    "Destination",
    "Engine",
    "EngineError",
    "Equities",
    "Event",
    "EventKind",
    "Fault",
    "Finish",
    "Format",
    "HandResult",
    "Holding",
    "MatchEnd",
    "MatchStart",
    "Matchup",
    "PolicyBot",
    "Rank",
    "Ranked",
    "Ranking",
    "RingSeat",
    "RingState",
    "Rng",
    "Rules",
    "Ruling",
    "Seat",
    "SeatResult",
    "SeatState",
    "Situation",
    "Stakes",
    "Step",
    "StepKind",
    "Suit",
    "TableMove",
    "Tournament",
    "Turn",
    "TurnUp",
    "load_spot",
    "run",
]

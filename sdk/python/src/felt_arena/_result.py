"""A finished hand."""

from dataclasses import dataclass

from ._action import DECLARATIONS, Declaration
from ._cards import Card, read_cards
from ._compat import lazy
from ._view import HandView, Tables
from .v1 import table_pb2


@dataclass(slots=True)
class SeatResult:
    """One seat's result in a hand."""

    player: int
    payoff: int
    """Chips won less chips put in."""
    shown: list[Card]
    """The cards shown at showdown. It is empty after a fold, a muck, or a win without a showdown."""
    declaration: Declaration | None


class HandResult(HandView):
    """A finished hand, as the bot's seat saw it. The bot may have had no turn in it."""

    _message: table_pb2.HandResult

    def __init__(self, message: table_pb2.HandResult, tables: Tables) -> None:
        self._message = message
        self._tables = tables
        self.memory = tables.memory(message, newest=True)

    @property
    def tournament(self) -> int | None:
        """The `Tournament.number`, or None outside a tournament."""
        return self._message.tournament or None

    @property
    def payoff(self) -> int:
        """The chips that the bot won, less those that it put in."""
        return self._message.seats[self._message.seat].payoff

    @lazy
    def seats(self) -> list[SeatResult]:
        """The result of each seat."""
        return [
            SeatResult(seat.player, seat.payoff, read_cards(seat.shown), DECLARATIONS.get(seat.declaration))
            for seat in self._message.seats
        ]

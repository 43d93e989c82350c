"""What a bot is told in a tournament."""

from dataclasses import dataclass
from datetime import timedelta

from ._compat import lazy
from .v1 import formats_pb2


@dataclass(frozen=True)
class Stakes:
    """The forced bets of a level. A bet that the level does not have is 0."""

    small_blind: int
    big_blind: int
    ante: int
    big_blind_ante: int


class Tournament:
    """A tournament, as it stood when the hand was dealt. Fields are read when they are asked for."""

    def __init__(self, message: formats_pb2.Tournament) -> None:
        self._message = message

    @property
    def number(self) -> int:
        """Which tournament of the run this is, from 1, as `arena replay --match` takes it."""
        return self._message.number

    @property
    def level(self) -> int:
        """The level, from 1."""
        return self._message.level

    @property
    def stakes(self) -> Stakes:
        """The forced bets of this level."""
        return _read_stakes(self._message.stakes)

    @property
    def next_stakes(self) -> Stakes:
        """The forced bets of the next level."""
        return _read_stakes(self._message.next_stakes)

    @property
    def level_hands_left(self) -> int | None:
        """The hands that the table will be dealt at this level, this one included. None if it is timed."""
        return self._message.level_hands_left or None

    @property
    def level_time_left(self) -> timedelta | None:
        """What is left of a timed level. None if the level is counted in hands."""
        return timedelta(milliseconds=self._message.level_ms_left) or None

    @property
    def entrants(self) -> int:
        """The number of players who have entered."""
        return self._message.entrants

    @property
    def players_left(self) -> int:
        """The number of players who still have chips."""
        return self._message.players_left

    @lazy
    def stacks(self) -> list[int]:
        """Everyone's chips before the forced bets, by player id. 0 for a player who is not in."""
        return self._message.stacks[:]

    @lazy
    def prizes(self) -> list[int]:
        """The prize of each paid place, first place first. They grow if more players enter."""
        return self._message.prizes[:]

    @property
    def tickets(self) -> int:
        """The number of tickets, or 0 outside a satellite. A satellite ends when that many players remain."""
        return self._message.tickets

    @property
    def registration_open(self) -> bool:
        """Whether more players may still enter."""
        return self._message.registration_open

    @property
    def on_bubble(self) -> bool:
        """Whether the next player out is the last to win nothing, as the field stands."""
        return self._message.players_left == len(self._message.prizes) + 1

    def __repr__(self) -> str:
        return f"<Tournament {self.number}: level {self.level}, {self.players_left} of {self.entrants} left>"


@dataclass(frozen=True)
class TableMove:
    """The bot's first table in a tournament, or a new one."""

    tournament: int
    """The `Tournament.number`."""
    table: int
    """The table in the room, from 1. It is not `turn.table`."""


@dataclass(frozen=True)
class Finish:
    """The bot's result in a tournament."""

    tournament: int
    """The `Tournament.number`."""
    place: int
    """The bot's place, from 1. Players who tie all have the best of the places that they share."""
    prize: int
    """The bot's prize, in the money of the buy-in. A ticket counts at the buy-in that it pays."""
    ticket: bool
    """Whether the prize holds a ticket to a later event."""


def read_move(move: formats_pb2.TableMove) -> TableMove:
    return TableMove(move.tournament, move.table)


def read_finish(finish: formats_pb2.Finish) -> Finish:
    return Finish(finish.tournament, finish.place, finish.prize, finish.ticket)


def _read_stakes(stakes: formats_pb2.Stakes) -> Stakes:
    return Stakes(stakes.small_blind, stakes.big_blind, stakes.ante, stakes.big_blind_ante)

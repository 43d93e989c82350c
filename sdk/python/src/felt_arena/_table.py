"""What everyone at a table sees: the seats, their names, and what the players did."""

from collections.abc import Iterable
from dataclasses import dataclass

from ._compat import StrEnum
from .v1 import table_pb2


class SeatState(StrEnum):
    """Whether a player is still in the hand. UNKNOWN is a state that is newer than this SDK."""

    ACTIVE = "active"
    ALL_IN = "all_in"
    FOLDED = "folded"
    UNKNOWN = "unknown"


@dataclass(slots=True)
class Seat:
    """One player's place in a hand."""

    player: int
    """Who sits here. The id is stable for the match."""
    stack: int
    """The chips behind."""
    bet: int
    """The chips put in during this betting round. Blinds count; antes do not."""
    state: SeatState


class EventKind(StrEnum):
    """What a player did. UNKNOWN is a kind that is newer than this SDK."""

    ANTE = "ante"
    BLIND = "blind"
    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    RAISE = "raise"
    DRAW = "draw"
    UNKNOWN = "unknown"


@dataclass(slots=True)
class Event:
    """Something that everyone at the table saw a player do."""

    seat: int
    kind: EventKind
    amount: int
    """The chips paid; for a raise, the total for the round; for a draw, the number of cards."""
    round: int


_STATES = {
    table_pb2.SEAT_STATE_ACTIVE: SeatState.ACTIVE,
    table_pb2.SEAT_STATE_ALL_IN: SeatState.ALL_IN,
    table_pb2.SEAT_STATE_FOLDED: SeatState.FOLDED,
}
_KINDS = {
    table_pb2.EVENT_KIND_ANTE: EventKind.ANTE,
    table_pb2.EVENT_KIND_BLIND: EventKind.BLIND,
    table_pb2.EVENT_KIND_FOLD: EventKind.FOLD,
    table_pb2.EVENT_KIND_CHECK: EventKind.CHECK,
    table_pb2.EVENT_KIND_CALL: EventKind.CALL,
    table_pb2.EVENT_KIND_RAISE: EventKind.RAISE,
    table_pb2.EVENT_KIND_DRAW: EventKind.DRAW,
}


def read_seats(seats: Iterable[table_pb2.Seat]) -> list[Seat]:
    unknown = SeatState.UNKNOWN
    return [Seat(seat.player, seat.stack, seat.bet, _STATES.get(seat.state, unknown)) for seat in seats]


def read_history(events: Iterable[table_pb2.Event]) -> list[Event]:
    unknown = EventKind.UNKNOWN
    return [Event(event.seat, _KINDS.get(event.kind, unknown), event.amount, event.round) for event in events]


def position_name(seat: int, seats: int) -> str:
    """Names a seat. Whoever opens after the blinds is UTG, unless that is the button."""
    behind = seats - 1 - seat
    if behind == 0:
        return "BTN"
    if seats == 2:
        return "BB"
    if seat <= 2:
        return ("SB", "BB", "UTG")[seat]
    if behind <= 3:
        return ("CO", "HJ", "LJ")[behind - 1]
    return f"UTG+{seat - 2}"


def tournament_of(hand: table_pb2.Turn | table_pb2.HandResult) -> int:
    """Returns the number of the hand's tournament, or 0 outside a tournament."""
    return hand.tournament.number if isinstance(hand, table_pb2.Turn) else hand.tournament


def describe_hand(hand: table_pb2.Turn | table_pb2.HandResult) -> str:
    """Describes the hand as the referee sent it, whatever the bot has since done to its own copy."""
    seats = len(hand.seats)
    history = ", ".join(_describe_event(event, seats) for event in read_history(hand.history))
    where = f" of tournament {number}" if (number := tournament_of(hand)) else ""
    return (
        f"hand {hand.hand}{where}, {position_name(hand.seat, seats)} (seat {hand.seat} of {seats})\n"
        f"  hole:    {hand.hole}\n"
        f"  board:   {hand.board or '-'}\n"
        f"  history: {history}"
    )


def _describe_event(event: Event, seats: int) -> str:
    action = f"{position_name(event.seat, seats)} {event.kind}"
    if event.kind in (EventKind.FOLD, EventKind.CHECK):
        return action
    return f"{action} to {event.amount}" if event.kind is EventKind.RAISE else f"{action} {event.amount}"

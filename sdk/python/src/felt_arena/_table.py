"""What everyone at a table sees: the seats, their names, and what the players did."""

from collections.abc import Iterable
from dataclasses import dataclass

from ._action import DECLARATIONS, Declaration
from ._compat import StrEnum
from ._match import Rules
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
    BRING_IN = "bring_in"
    DISCARD = "discard"
    TURN_UP = "turn_up"
    DECLARE = "declare"


@dataclass(slots=True)
class Event:
    """Something that everyone at the table saw a player do."""

    seat: int
    kind: EventKind
    amount: int
    """The chips paid; for a raise, the total for the round; for a draw, discard or turn-up, how many."""
    round: int

    @property
    def declaration(self) -> Declaration | None:
        """What the player declared. A history has declarations only in a game that goes on after them."""
        return _DECLARED.get(self.amount) if self.kind is EventKind.DECLARE else None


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
    table_pb2.EVENT_KIND_BRING_IN: EventKind.BRING_IN,
    table_pb2.EVENT_KIND_DISCARD: EventKind.DISCARD,
    table_pb2.EVENT_KIND_TURN_UP: EventKind.TURN_UP,
    table_pb2.EVENT_KIND_DECLARE: EventKind.DECLARE,
}
_DECLARED = {int(code): side for code, side in DECLARATIONS.items()}


def read_seats(seats: Iterable[table_pb2.Seat]) -> list[Seat]:
    unknown = SeatState.UNKNOWN
    return [Seat(seat.player, seat.stack, seat.bet, _STATES.get(seat.state, unknown)) for seat in seats]


def read_history(events: Iterable[table_pb2.Event]) -> list[Event]:
    unknown = EventKind.UNKNOWN
    return [Event(event.seat, _KINDS.get(event.kind, unknown), event.amount, event.round) for event in events]


def implies_blinds(rules: Rules) -> bool:
    """Returns whether rules have blinds. A spot's file that names no forced bets is taken to have them."""
    return rules.big_blind > 0 or rules.ante == 0


def has_blinds(hand: table_pb2.Turn | table_pb2.HandResult, rules: Rules) -> bool:
    """Returns whether a hand has blinds. A tournament's level may bring them to a game that had none."""
    return implies_blinds(rules) or any(
        event.kind == table_pb2.EVENT_KIND_BLIND and event.seat + 1 < len(hand.seats)
        for event in hand.history
    )


def position_name(seat: int, seats: int, with_blinds: bool) -> str:
    """Names a seat. The first after the blinds, or with none the first of all, is UTG unless it is BTN."""
    if not with_blinds:
        seat, seats = seat + 2, seats + 2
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

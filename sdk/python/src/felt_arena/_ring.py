"""What a bot is told in a ring game, and what it may ask for."""

from dataclasses import dataclass
from typing import SupportsInt

from ._compat import StrEnum
from .v1 import formats_pb2


@dataclass(frozen=True)
class BuyIn:
    """The limits on buying chips."""

    min: int
    """The least that a bot with no chips may buy."""
    max: int
    """The most that a bot may hold after adding chips. It may win more."""


class RingState(StrEnum):
    """Whether a bot is dealt in. A NEWCOMER has a seat and waits, and UNKNOWN is newer than this SDK."""

    PLAYING = "playing"
    NEWCOMER = "newcomer"
    SITTING_OUT = "sitting_out"
    WAITING_LIST = "waiting_list"
    UNKNOWN = "unknown"


_STATES = {
    formats_pb2.RING_STATE_PLAYING: RingState.PLAYING,
    formats_pb2.RING_STATE_NEWCOMER: RingState.NEWCOMER,
    formats_pb2.RING_STATE_SITTING_OUT: RingState.SITTING_OUT,
    formats_pb2.RING_STATE_WAITING_LIST: RingState.WAITING_LIST,
}


class RingSeat:
    """The bot's place in a ring game, between two hands.

    The referee carries out the requests in order, before the next hand, so they do not change what this
    object says. A wrong one is a fault, and changes nothing.
    """

    def __init__(self, status: formats_pb2.RingStatus) -> None:
        self._status = status
        self._requests: list[formats_pb2.Request] = []
        self._is_open = True

    @property
    def state(self) -> RingState:
        """Whether the bot plays."""
        return _STATES.get(self._status.state, RingState.UNKNOWN)

    @property
    def table(self) -> int | None:
        """The table in the room, from 1, or None if the bot has no seat."""
        return self._status.table or None

    @property
    def stack(self) -> int:
        """The bot's chips: 0 before its first buy-in, and when it is broke."""
        return self._status.stack

    @property
    def bought_in(self) -> int:
        """All the chips that the bot has bought."""
        return self._status.bought_in

    @property
    def hands(self) -> int:
        """The hands dealt so far, at all tables."""
        return self._status.hands

    def add_chips(self, chips: SupportsInt) -> None:
        """Buys this many more chips. The stack must then be within the `BuyIn`."""
        whole = int(chips)
        if whole != chips:
            raise ValueError(f"add_chips() takes whole chips, not {chips!r}; round it")
        self._ask(formats_pb2.Request(add_chips=whole))

    def sit_out(self) -> None:
        """Keeps the seat and the chips, and is dealt no hands. Asking again changes nothing."""
        self._ask(formats_pb2.Request(sit_out=formats_pb2.SitOut()))

    def come_back(self) -> None:
        """Ends sitting out. The bot is then a newcomer."""
        self._ask(formats_pb2.Request(come_back=formats_pb2.ComeBack()))

    def leave(self) -> None:
        """Cashes out for good."""
        self._ask(formats_pb2.Request(leave=formats_pb2.Leave()))

    def pay_fee(self, pays: bool) -> None:
        """Sets whether the bot, as a newcomer, pays a dead big blind to be dealt in early.

        At first it does not, and waits for the big blind.
        """
        self._ask(formats_pb2.Request(pay_fee=bool(pays)))

    def __repr__(self) -> str:
        return f"<RingSeat: {self.state}, {self.stack} chips, after {self.hands} hands>"

    def _ask(self, request: formats_pb2.Request) -> None:
        if not self._is_open:
            raise RuntimeError("a seat takes requests only in the call of between_hands() that was given it")
        self._requests.append(request)


def take_requests(seat: RingSeat) -> list[formats_pb2.Request]:
    """Returns the seat's requests and closes it, because a later request would depend on timing."""
    seat._is_open = False
    return seat._requests

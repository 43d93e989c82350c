"""What a game file says of a game's cards: the deck, the steps and the showdown."""

from dataclasses import dataclass

from ._cards import Card, read_cards
from ._compat import StrEnum
from .v1 import table_pb2


class Destination(StrEnum):
    """Where discarded cards go. UNKNOWN is a place that is newer than this SDK."""

    MUCK = "muck"
    VIEW = "view"
    BOARD = "board"
    UNKNOWN = "unknown"


class StepKind(StrEnum):
    """What happens in a step. UNKNOWN is a kind that is newer than this SDK."""

    DEAL = "deal"
    BOARD = "board"
    BET = "bet"
    DRAW = "draw"
    DISCARD = "discard"
    TURN_UP = "turn_up"
    DECLARE = "declare"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Step:
    """One stage of a hand."""

    kind: StepKind
    cards: int
    """How many cards are dealt, discarded or turned up. In a draw it is the most."""
    up_cards: int
    """In a deal, how many of the cards are face up. Those come last."""
    shared_if_short: bool
    """In a deal, whether one card goes to the board instead when the deck has too few for all."""
    to: Destination | None
    """In a discard, where the cards go."""
    opener: str
    """In a betting round, who opens, such as "usual" or "low-card"."""
    size: str
    """In a betting round of fixed-limit, its bet, such as "usual", "small" or "big"."""
    cap: int
    """In a betting round of fixed-limit, the most bets, or 0 if that is `Rules.cap`."""


@dataclass(frozen=True)
class Ranking:
    """How hands are compared for a pot, or for half of one."""

    name: str
    """The name in a game file, such as "high" or "ace-to-five"."""
    hand_size: int
    hole_cards: int
    """Exactly how many of a player's own cards play. 0 means any, with any of the board."""
    qualifier: str
    """The worst hand that can win, such as "8". It is empty if any can."""
    order: tuple[str, ...]
    """The categories of a high ranking, best first."""


@dataclass(frozen=True)
class Description:
    """A game's deck, steps and showdown."""

    file: str
    """The rules as a game file of one line, which the engine takes in the place of a game's name."""
    summary: str
    """The rules in a few sentences. Their wording may change."""
    deck: tuple[Card, ...]
    """All the cards of the deck at a full table."""
    steps: tuple[Step, ...]
    rankings: tuple[Ranking, ...]
    """What wins the pot: one ranking, or the high half's and then the low half's."""
    round_names: tuple[str, ...]
    """What players call each betting round, such as "fifth street"."""


_DESTINATIONS = {
    table_pb2.DESTINATION_UNSPECIFIED: None,
    table_pb2.DESTINATION_MUCK: Destination.MUCK,
    table_pb2.DESTINATION_VIEW: Destination.VIEW,
    table_pb2.DESTINATION_BOARD: Destination.BOARD,
}
_STEP_KINDS = {
    table_pb2.STEP_KIND_DEAL: StepKind.DEAL,
    table_pb2.STEP_KIND_BOARD: StepKind.BOARD,
    table_pb2.STEP_KIND_BET: StepKind.BET,
    table_pb2.STEP_KIND_DRAW: StepKind.DRAW,
    table_pb2.STEP_KIND_DISCARD: StepKind.DISCARD,
    table_pb2.STEP_KIND_TURN_UP: StepKind.TURN_UP,
    table_pb2.STEP_KIND_DECLARE: StepKind.DECLARE,
}


def read_destination(destination: table_pb2.Destination) -> Destination | None:
    return _DESTINATIONS.get(destination, Destination.UNKNOWN)


def read_description(description: table_pb2.Description) -> Description:
    return Description(
        file=description.file,
        summary=description.summary,
        deck=tuple(read_cards(description.deck)),
        steps=tuple(map(_read_step, description.steps)),
        rankings=tuple(
            Ranking(each.name, each.hand_size, each.hole_cards, each.qualifier, tuple(each.order))
            for each in description.rankings
        ),
        round_names=tuple(description.round_names),
    )


def _read_step(step: table_pb2.Step) -> Step:
    return Step(
        kind=_STEP_KINDS.get(step.kind, StepKind.UNKNOWN),
        cards=step.cards,
        up_cards=step.up_cards,
        shared_if_short=step.shared_if_short,
        to=read_destination(step.to),
        opener=step.opener,
        size=step.size,
        cap=step.cap,
    )

"""What a bot answers, encoded once so that a reply costs next to nothing."""

from collections.abc import Iterable
from functools import lru_cache

from ._compat import StrEnum
from .v1 import referee_pb2, table_pb2


class Action:
    """The answer to a betting turn. Get one from `turn.check_or_call()`, `fold()` or `raise_to(n)`."""

    __slots__ = ("_encoded", "_text")
    _encoded: bytes
    _text: str

    def __init__(self) -> None:
        raise TypeError("get an Action from turn.check_or_call(), turn.fold() or turn.raise_to(n)")

    def __repr__(self) -> str:
        return f"<Action: {self._text}>"

    def __eq__(self, other: object) -> bool:
        return self._encoded == other._encoded if isinstance(other, Action) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._encoded)


class Declaration(StrEnum):
    """The side of the pot that a player goes for. A swing must be strictly best both ways."""

    HIGH = "high"
    LOW = "low"
    SWING = "swing"


class WrongAnswer(TypeError):
    """A bot returned something that is no answer."""


def _encode(action: table_pb2.Action) -> bytes:
    """A Reply without its `turn_id`."""
    return referee_pb2.Reply(action=action).SerializeToString()


def _action(text: str, message: table_pb2.Action) -> Action:
    action = object.__new__(Action)
    action._text = text
    action._encoded = _encode(message)
    return action


FOLD = _action("fold", table_pb2.Action(fold=table_pb2.Fold()))
CHECK_OR_CALL = _action("check or call", table_pb2.Action(check_or_call=table_pb2.CheckOrCall()))

DECLARATIONS = {
    table_pb2.DECLARATION_HIGH: Declaration.HIGH,
    table_pb2.DECLARATION_LOW: Declaration.LOW,
    table_pb2.DECLARATION_SWING: Declaration.SWING,
}
_ENCODED_DECLARATIONS = {side: _encode(table_pb2.Action(declare=code)) for code, side in DECLARATIONS.items()}


@lru_cache(maxsize=16384)
def raise_to(chips: int) -> Action:
    return _action(f"raise to {chips}", table_pb2.Action(raise_to=chips))


def encode_action(answer: object) -> bytes:
    if isinstance(answer, Action):
        return answer._encoded
    raise WrongAnswer(
        f"the bot answered a betting turn with {answer!r}; "
        "return turn.check_or_call(), turn.fold() or turn.raise_to(n)"
    )


def encode_discard(answer: object) -> bytes:
    """Whether the text is cards that the bot holds is for the referee to judge."""
    if isinstance(answer, Iterable):
        cards = list(answer)
        if all(isinstance(card, str) for card in cards):
            if isinstance(answer, set | frozenset):
                cards.sort(key=str)  # A set's order differs from one process to the next.
            return _encode_discard("".join(cards).replace(" ", ""))
    raise WrongAnswer(f"draw() returned {answer!r}; return the cards to throw away, or [] to stand pat")


@lru_cache(maxsize=4096)
def _encode_discard(cards: str) -> bytes:
    return _encode(table_pb2.Action(discard=cards))


def encode_declaration(answer: object) -> bytes:
    try:
        return _ENCODED_DECLARATIONS[Declaration(answer)]
    except ValueError:
        raise WrongAnswer(f"declare() returned {answer!r}; return Declaration.HIGH, LOW or SWING") from None

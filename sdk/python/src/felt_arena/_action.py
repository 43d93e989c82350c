"""What a bot answers, encoded once so that a reply costs next to nothing."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, SupportsFloat

from ._cards import Card
from ._compat import StrEnum
from .v1 import referee_pb2, table_pb2


class ActionKind(StrEnum):
    """An ActionKind says what an action does. A fold where checking is free is CHECK_OR_CALL."""

    FOLD = "fold"
    CHECK_OR_CALL = "check_or_call"
    RAISE_TO = "raise_to"
    MIX = "mix"


class Action:
    """The answer to a betting turn. Get one from `turn.check_or_call()`, `fold()`, `raise_to(n)` or `mix()`.

    Two actions that come to the same, such as a free fold and a check, are equal.
    """

    __slots__ = ("_encoded",)
    _encoded: bytes

    def __init__(self) -> None:
        raise TypeError("get an Action from turn.check_or_call(), turn.fold() or turn.raise_to(n)")

    @property
    def kind(self) -> ActionKind:
        """The kind of action that this is."""
        return ActionKind(referee_pb2.Reply.FromString(self._encoded).action.WhichOneof("kind") or "mix")

    @property
    def amount(self) -> int:
        """The total that the action raises to, or 0 for any other kind."""
        return referee_pb2.Reply.FromString(self._encoded).action.raise_to

    @property
    def choices(self) -> list[tuple[Any, float]]:
        """The answers of a mix, each with its probability, as they were given.

        An answer is an Action, a tuple of the chosen cards, or a Declaration. An action that is no mix is
        its own only choice.
        """
        reply = referee_pb2.Reply.FromString(self._encoded)
        if reply.HasField("action"):
            return [(_read_answer(reply.action), 1.0)]
        return [(_read_answer(choice.action), choice.probability) for choice in reply.mix]

    def probability(self, answer: Action | Iterable[str]) -> float:
        """Returns the chance that `answer` is played, over all the choices that come to the same.

        It is an Action, the chosen cards in any order, or a Declaration.
        """
        if isinstance(answer, Action):
            wanted = answer._encoded
        else:
            wanted = encode_declaration(answer) if answer in list(Declaration) else encode_draw(answer)
        effect = _effect(_read_answer(referee_pb2.Reply.FromString(wanted).action))
        return sum((chance for choice, chance in self.choices if _effect(choice) == effect), 0.0)

    def __repr__(self) -> str:
        reply = referee_pb2.Reply.FromString(self._encoded)
        odds = ", ".join(f"{choice.probability:g} {_describe(choice.action)}" for choice in reply.mix)
        return f"<Action: {odds or _describe(reply.action)}>"

    def __eq__(self, other: object) -> bool:
        return self._encoded == other._encoded if isinstance(other, Action) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._encoded)


class _AnyAnswer(Action):
    """A mixed strategy or a policy's answer, which may be to any kind of turn."""

    __slots__ = ()

    def encoded_choices(self) -> list[tuple[bytes, float]]:
        mix = referee_pb2.Reply.FromString(self._encoded).mix
        return [(_encode(choice.action), choice.probability) for choice in mix] or [(self._encoded, 1.0)]


class Declaration(StrEnum):
    """The side of the pot that a player goes for. A swing must be strictly best both ways."""

    HIGH = "high"
    LOW = "low"
    SWING = "swing"


class WrongAnswer(TypeError):
    """A bot returned something that does not answer its turn."""


def _encode(action: table_pb2.Action) -> bytes:
    """Returns an encoded Reply without its `turn_id`."""
    return referee_pb2.Reply(action=action).SerializeToString()


def _action(encoded: bytes) -> Action:
    action = object.__new__(Action)
    action._encoded = encoded
    return action


def any_answer(encoded: bytes) -> Action:
    """Takes an encoded Reply without its `turn_id`."""
    answer = object.__new__(_AnyAnswer)
    answer._encoded = encoded
    return answer


def _read_answer(action: table_pb2.Action) -> Action | tuple[Card, ...] | Declaration:
    match action.WhichOneof("kind"):
        case "discard" | "turn_up":
            cards = action.discard or action.turn_up
            return tuple(Card(cards[at : at + 2]) for at in range(0, len(cards), 2))
        case "declare":
            return DECLARATIONS[action.declare]
        case None:
            raise TypeError("probability() takes one answer, not a mix")
        case _:
            return _action(_encode(action))


def _effect(answer: Action | tuple[Card, ...] | Declaration) -> object:
    """Returns what decides whether two answers come to the same. The order of discards does not."""
    return frozenset(answer) if isinstance(answer, tuple) else answer


def _describe(action: table_pb2.Action) -> str:
    match action.WhichOneof("kind"):
        case "raise_to":
            return f"raise to {action.raise_to}"
        case "discard":
            return f"discard {action.discard or 'nothing'}"
        case "turn_up":
            return f"turn up {action.turn_up or 'nothing'}"
        case "declare":
            return DECLARATIONS[action.declare]
        case kind:
            return str(kind).replace("_", " ")


FOLD = _action(_encode(table_pb2.Action(fold=table_pb2.Fold())))
CHECK_OR_CALL = _action(_encode(table_pb2.Action(check_or_call=table_pb2.CheckOrCall())))

DECLARATIONS = {
    table_pb2.DECLARATION_HIGH: Declaration.HIGH,
    table_pb2.DECLARATION_LOW: Declaration.LOW,
    table_pb2.DECLARATION_SWING: Declaration.SWING,
}
_ENCODED_DECLARATIONS = {side: _encode(table_pb2.Action(declare=code)) for code, side in DECLARATIONS.items()}


@lru_cache(maxsize=16384)
def raise_to(chips: int) -> Action:
    return _action(_encode(table_pb2.Action(raise_to=chips)))


def mix(choices: Iterable[tuple[object, SupportsFloat]], encode: Callable[[object], bytes]) -> Action:
    """Encodes a mixed strategy. The referee judges whether its probabilities make sense."""
    flat: list[tuple[bytes, float]] = []
    for answer, probability in choices:
        if not hasattr(probability, "__float__"):
            raise TypeError(f"mix() takes pairs of an action and a number, not {(answer, probability)!r}")
        if isinstance(answer, _AnyAnswer):
            flat += [(inner, float(probability) * share) for inner, share in answer.encoded_choices()]
        else:
            flat.append((encode(answer), float(probability)))
    # An empty mix would arrive as a reply with no action. This one is refused for the real cause, its sum.
    flat = flat or [(CHECK_OR_CALL._encoded, 0.0)]
    return any_answer(b"".join([_choice_prefix(answer) + _DOUBLE.pack(odds) for answer, odds in flat]))


_DOUBLE = struct.Struct("<d")


@lru_cache(maxsize=16384)
def _choice_prefix(encoded: bytes) -> bytes:
    """Returns an entry of Reply.mix, up to the bytes of its probability, which come last."""
    choice = referee_pb2.Choice(action=referee_pb2.Reply.FromString(encoded).action, probability=1)
    return referee_pb2.Reply(mix=[choice]).SerializeToString()[: -_DOUBLE.size]


def encode_action(answer: object) -> bytes:
    if isinstance(answer, Action):
        return answer._encoded
    raise WrongAnswer(
        f"the bot answered a betting turn with {answer!r}; "
        "return turn.check_or_call(), turn.fold() or turn.raise_to(n)"
    )


def encode_draw(answer: object) -> bytes:
    if (encoded := _encode_cards(answer, _encode_discard)) is None:
        raise WrongAnswer(f"draw() returned {answer!r}; return the cards to throw away, or [] to stand pat")
    return encoded


def encode_discard(answer: object) -> bytes:
    if (encoded := _encode_cards(answer, _encode_discard)) is None:
        raise WrongAnswer(f"discard() returned {answer!r}; return turn.cards_to_choose of turn.down_cards")
    return encoded


def encode_turn_up(answer: object) -> bytes:
    if (encoded := _encode_cards(answer, _encode_turn_up)) is None:
        raise WrongAnswer(f"turn_up() returned {answer!r}; return turn.cards_to_choose of turn.down_cards")
    return encoded


def _encode_cards(answer: object, encode: Callable[[str], bytes]) -> bytes | None:
    """Returns None unless the answer is cards or a mix. The referee judges whether the bot holds them."""
    if isinstance(answer, _AnyAnswer):
        return answer._encoded
    if isinstance(answer, Iterable):
        cards = list(answer)
        if all(isinstance(card, str) for card in cards):
            if isinstance(answer, set | frozenset):
                cards.sort(key=str)  # A set's order differs from one process to the next.
            return encode("".join(cards).replace(" ", ""))
    return None


@lru_cache(maxsize=4096)
def _encode_discard(cards: str) -> bytes:
    return _encode(table_pb2.Action(discard=cards))


@lru_cache(maxsize=4096)
def _encode_turn_up(cards: str) -> bytes:
    return _encode(table_pb2.Action(turn_up=cards))


def encode_declaration(answer: object) -> bytes:
    if isinstance(answer, _AnyAnswer):
        return answer._encoded
    try:
        return _ENCODED_DECLARATIONS[Declaration(answer)]
    except ValueError:
        raise WrongAnswer(f"declare() returned {answer!r}; return Declaration.HIGH, LOW or SWING") from None

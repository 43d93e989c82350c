"""One decision."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import SupportsFloat, SupportsInt, TypeVar

from . import _action
from ._action import CHECK_OR_CALL, FOLD, Action
from ._cards import Card, read_cards
from ._compat import lazy
from ._describe import describe_turn
from ._description import Destination, read_destination
from ._match import write_rules
from ._rng import Rng
from ._table import Seat, read_seats
from ._tournament import Tournament
from ._view import HandView, Tables
from .v1 import engine_pb2, table_pb2

Answer = TypeVar("Answer", bound=Action | Iterable[str])
_ENCODERS = {
    "draw": _action.encode_draw,
    "discard": _action.encode_discard,
    "turn_up": _action.encode_turn_up,
    "declare": _action.encode_declaration,
}
_DICT_SUM_WARNING = (
    "the probabilities in this dict sum to less than 1. Equal actions, such as a free fold and a check, are "
    "one key, so give mix() a list of (action, probability) pairs"
)


class Turn(HandView):
    """All that the bot may know about one decision. It is the bot's own, to change and to keep.

    `str(turn)` is a complete description of it, which can be a language model's prompt.
    """

    _message: table_pb2.Turn

    @property
    def round(self) -> int:
        """The betting round, from 0. Any other step belongs to the round after it, or else to the last."""
        return self._message.round

    @property
    def pot(self) -> int:
        """All chips put in so far, this round's bets included."""
        return self._message.pot

    @property
    def stack(self) -> int:
        """The bot's chips behind."""
        return self._message.seats[self._message.seat].stack

    @property
    def bet(self) -> int:
        """The chips that the bot has put in during this round."""
        return self._message.seats[self._message.seat].bet

    @property
    def to_call(self) -> int:
        """The chips that a call adds; never more than the stack. 0 means that checking is free."""
        return self._message.bet.to_call

    @property
    def can_raise(self) -> bool:
        """Whether a bet or a raise is allowed."""
        return self._message.bet.min_raise_to > 0

    @property
    def min_raise_to(self) -> int:
        """The smallest legal total to raise to, or 0."""
        return self._message.bet.min_raise_to

    @property
    def max_raise_to(self) -> int:
        """The largest legal total to raise to, or 0."""
        return self._message.bet.max_raise_to

    @property
    def max_discards(self) -> int:
        """The most cards that may be thrown away, or 0 unless this is a turn to draw."""
        return self._message.draw.max_cards

    @property
    def cards_to_choose(self) -> int:
        """Exactly how many cards must be chosen, or 0 unless this is a turn to discard or to turn up."""
        return self._message.discard.cards or self._message.turn_up.cards

    @property
    def discard_to(self) -> Destination | None:
        """Where the chosen cards go, or None unless this is a turn to discard."""
        return read_destination(self._message.discard.to)

    @lazy
    def down_cards(self) -> list[Card]:
        """The bot's cards that are face down. Only these may be thrown or turned up."""
        up_cards = self.up_cards(self.seat)
        return [card for card in read_cards(self._message.hole) if card not in up_cards]

    @lazy
    def discards(self) -> list[Card]:
        """The cards that the bot has thrown away in this hand."""
        return read_cards(self._message.discards)

    @lazy
    def seats(self) -> list[Seat]:
        """Every seat that was dealt in."""
        return read_seats(self._message.seats)

    @lazy
    def tournament(self) -> Tournament | None:
        """The level, the field and the prizes. None outside a tournament."""
        return Tournament(self._message.tournament) if self._message.HasField("tournament") else None

    @lazy
    def rng(self) -> Rng:
        """Random numbers for this turn. With them, the same seed gives the same match."""
        return Rng(self._message.random_seed)

    def note(self, text: object) -> None:
        """Leaves a remark on this decision, which `arena replay` shows and no opponent sees.

        The first `MatchStart.max_note_bytes` are kept, and a second note replaces the first.
        """
        kept = str(text).encode(errors="replace")[: self._tables.max_note_bytes]
        self._tables.notes[self._message.id] = kept.decode(errors="ignore")

    def check_or_call(self) -> Action:
        """Checks if that is free, else calls. Always legal."""
        return CHECK_OR_CALL

    def fold(self) -> Action:
        """Folds, or checks when that is free."""
        return FOLD if self._message.bet.to_call else CHECK_OR_CALL

    def raise_to(self, chips: SupportsInt) -> Action:
        """Bets or raises to this total for the round. An amount that is not legal is a fault."""
        whole = int(chips)
        if whole != chips:
            raise ValueError(f"raise_to() takes whole chips, not {chips!r}; round it, or use raise_clamped()")
        return _action.raise_to(whole)

    def raise_clamped(self, chips: SupportsFloat) -> Action:
        """Raises to the nearest legal total, or checks or calls if no raise is allowed."""
        legal = self._message.bet
        if not (least := legal.min_raise_to):
            return CHECK_OR_CALL
        # Whole numbers stay clear of floats, which cannot hold the largest stacks.
        wanted = chips if isinstance(chips, int) else float(chips)
        if wanted <= least:
            return _action.raise_to(least)
        if wanted < (most := legal.max_raise_to):
            return _action.raise_to(round(wanted))
        if wanted >= most:
            return _action.raise_to(most)
        raise ValueError("raise_clamped() takes a number of chips, not NaN")

    def mix(self, choices: Mapping[Answer, SupportsFloat] | Iterable[tuple[Answer, SupportsFloat]]) -> Action:
        """Returns a mixed strategy of up to 64 answers, each with its probability. The referee picks one.

        It is sent as it is. Unless the probabilities sum to 1 within 0.001, and every answer with a chance is
        legal, it is a `malformed_mix` fault. A mix inside a mix is multiplied out.
        """
        encode = _ENCODERS.get(self._message.WhichOneof("legal") or "", _action.encode_action)
        if not isinstance(choices, Mapping):
            return _action.mix(choices, encode)
        mix = _action.mix(choices.items(), encode)
        if sum(map(float, choices.values())) < 0.999:
            warnings.warn(_DICT_SUM_WARNING, stacklevel=2)
        return mix

    def to_bytes(self) -> bytes:
        """Returns the turn and its rules as an encoded `arena.v1.Line`, which native code can read."""
        return engine_pb2.Line(rules=write_rules(self.rules), turn=self._message).SerializeToString()

    def __str__(self) -> str:
        return describe_turn(self._message, self.rules)


def read_turns(messages: Iterable[table_pb2.Turn], tables: Tables) -> Iterator[Turn]:
    for message in messages:
        turn = Turn()  # An `__init__` would double the cost.
        turn._message = message
        turn._tables = tables
        if tables.memories:
            # The bot uses memory, so a turn that it keeps must still find its own after the hand is over.
            turn.memory = tables.memory(message, newest=True)
        yield turn

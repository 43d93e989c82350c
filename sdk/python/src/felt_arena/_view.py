"""What a turn and a result have in common: one hand, seen from the bot's seat."""

from collections.abc import Sequence
from typing import Any

from ._cards import Card, read_cards
from ._compat import lazy
from ._match import DEFAULT_NOTE_BYTES, MatchStart, Rules
from ._table import Event, EventKind, has_blinds, position_name, read_history, tournament_of
from .v1 import table_pb2


class Tables:
    """The state that the hands of one match share: the rules, and each table's memory of its hand in play."""

    def __init__(self, rules: Rules, notes: dict[int, str], start: MatchStart | None = None) -> None:
        """`start` is None for a turn that is part of no match."""
        self.rules = rules
        self.notes = notes
        self.opponent_ids = start.opponent_ids if start else ()
        self.max_note_bytes = start.max_note_bytes if start else DEFAULT_NOTE_BYTES
        self.memories: dict[int, tuple[tuple[int, int], dict[Any, Any]]] = {}

    def memory(self, message: table_pb2.Turn | table_pb2.HandResult, *, newest: bool) -> dict[Any, Any]:
        """Returns a hand's memory. Unless the message is the `newest`, it leaves a later hand's alone."""
        # Each tournament counts its hands from 1.
        hand = (tournament_of(message), message.hand)
        kept = self.memories.get(message.table)
        if kept is None or (kept[0] != hand if newest else kept[0] < hand):
            kept = self.memories[message.table] = (hand, {})
        return kept[1] if kept[0] == hand else {}


class HandView:
    """One hand as a seat sees it. Fields are read on first use, because most bots need few of them."""

    _message: table_pb2.Turn | table_pb2.HandResult
    _tables: Tables

    @property
    def hand(self) -> int:
        """The hand's number in the match, or in its tournament, from 1, as `arena replay --hand` takes it."""
        return self._message.hand

    @property
    def table(self) -> int:
        """Which of the bot's tables this is, from 0. It is not the table's number in the room."""
        return self._message.table

    @property
    def seat(self) -> int:
        """The bot's index into `seats`. Seats count from the button's left."""
        return self._message.seat

    @property
    def button(self) -> int:
        """The seat with the button."""
        return self._message.button

    @property
    def position(self) -> str:
        """The seat's name: SB, BB, UTG, UTG+1 and so on, LJ, HJ, CO or BTN.

        Heads-up it is BB or BTN. Without blinds there is no SB and no BB, and the first seat is UTG.
        """
        message = self._message
        rules = self._tables.rules
        # Most games have blinds in every hand, and are spared the two calls.
        with_blinds = (rules.big_blind > 0 and not rules.mix) or has_blinds(message, self.rules)
        return position_name(message.seat, len(message.seats), with_blinds)

    @property
    def big_blind(self) -> int:
        """The smallest bet: the big blind, or without blinds the ante, unless the game has a small bet."""
        return self._message.big_blind

    @property
    def rules(self) -> Rules:
        """The game and the stakes. In a mixed game, they are those of this hand's game."""
        rules = self._tables.rules
        return rules.mix[self._message.game] if rules.mix and self._message.game < len(rules.mix) else rules

    @lazy
    def hole(self) -> list[Card]:
        """All the bot's own cards, face up or not."""
        return read_cards(self._message.hole)

    @lazy
    def board(self) -> list[Card]:
        """The community cards so far."""
        return read_cards(self._message.board)

    @lazy
    def history(self) -> list[Event]:
        """All that the table has seen in this hand, oldest first, from the antes and blinds on."""
        return read_history(self._message.history)

    @lazy
    def memory(self) -> dict[Any, Any]:
        """What the bot keeps during a hand. It starts empty, and the hand's turns and result share it."""
        return self._tables.memory(self._message, newest=False)

    def up_cards(self, seat: int) -> list[Card]:
        """Returns a seat's cards that are face up, in the order in which they came, even after a fold."""
        return _cards_of_seat(self._message.up_cards, seat)

    def shown_discards(self, seat: int) -> list[Card]:
        """Returns the cards that a seat has discarded in view."""
        return _cards_of_seat(self._message.shown_discards, seat)

    def opponent_id(self, seat: int) -> str | None:
        """Returns an opaque id for the opponent in a seat, which stays the same through the whole run.

        It is None for the bot's own seat, and unless the settings have `opponent_ids: true` and the bot is
        persistent.
        """
        player = self._message.seats[seat].player
        ids = self._tables.opponent_ids
        return ids[player] if player < len(ids) else None

    def __str__(self) -> str:
        return describe_hand(self._message, self.rules)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: hand {self.hand}, {self.position}, {self._message.hole}>"


def _cards_of_seat(texts: Sequence[str], seat: int) -> list[Card]:
    return read_cards(texts[seat]) if -len(texts) <= seat < len(texts) else []


def describe_hand(hand: table_pb2.Turn | table_pb2.HandResult, rules: Rules) -> str:
    """Describes the hand as the referee sent it, whatever the bot has since done to its own copy."""
    seats = len(hand.seats)
    with_blinds = has_blinds(hand, rules)
    history = ", ".join(
        f"{position_name(event.seat, seats, with_blinds)} {_describe_event(event)}"
        for event in read_history(hand.history)
    )
    where = f" of tournament {number}" if (number := tournament_of(hand)) else ""
    position = position_name(hand.seat, seats, with_blinds)
    return (
        f"hand {hand.hand}{where}, {position} (seat {hand.seat} of {seats})\n"
        f"  hole:    {hand.hole}\n"
        f"  board:   {hand.board or '-'}\n"
        f"  history: {history}"
    )


def _describe_event(event: Event) -> str:
    if event.kind in (EventKind.FOLD, EventKind.CHECK):
        return str(event.kind)
    if event.kind is EventKind.RAISE:
        return f"raise to {event.amount}"
    return f"{event.kind} {event.declaration or event.amount}"

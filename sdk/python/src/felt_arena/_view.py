"""What a turn and a result have in common: one hand, seen from the bot's seat."""

from typing import Any

from ._cards import Card, read_cards
from ._compat import lazy
from ._match import DEFAULT_NOTE_BYTES, MatchStart, Rules
from ._table import Event, describe_hand, position_name, read_history, tournament_of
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
        """The seat's name: SB, BB, UTG, UTG+1 and so on, LJ, HJ, CO or BTN. Heads-up it is BB or BTN."""
        return position_name(self._message.seat, len(self._message.seats))

    @property
    def big_blind(self) -> int:
        """The big blind, or the ante in a game without blinds."""
        return self._message.big_blind

    @property
    def rules(self) -> Rules:
        """The game and the stakes."""
        return self._tables.rules

    @lazy
    def hole(self) -> list[Card]:
        """The bot's own cards."""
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
        """The bot's own notes: empty at the start of a hand, and shared by its turns and its result."""
        return self._tables.memory(self._message, newest=False)

    def opponent_id(self, seat: int) -> str | None:
        """Returns an opaque id for the opponent in a seat, which stays the same through the whole run.

        It is None for the bot's own seat, and unless the settings have `opponent_ids: true` and the bot is
        persistent.
        """
        player = self._message.seats[seat].player
        ids = self._tables.opponent_ids
        return ids[player] if player < len(ids) else None

    def __str__(self) -> str:
        return describe_hand(self._message)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: hand {self.hand}, {self.position}, {self._message.hole}>"

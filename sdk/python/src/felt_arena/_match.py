"""The start and end of a match, its rules, and a bot's faults."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from ._compat import StrEnum
from ._description import Description, read_description
from ._ring import BuyIn
from .v1 import formats_pb2, referee_pb2, table_pb2

DEFAULT_NOTE_BYTES = 200
"""The most of a note that is kept by a referee that names no limit."""


class Betting(StrEnum):
    """A betting structure. UNKNOWN is one that is newer than this SDK."""

    NO_LIMIT = "no-limit"
    POT_LIMIT = "pot-limit"
    HALF_POT = "half-pot"
    FIXED_LIMIT = "fixed-limit"
    UNKNOWN = "unknown"


class Format(StrEnum):
    """A kind of match. UNKNOWN is a format that is newer than this SDK."""

    LADDER = "ladder"
    RING = "ring"
    TOURNAMENT = "tournament"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Rules:
    """The game and the stakes, in a tournament those of the first level. A forced bet that is absent is 0."""

    game: str
    """The game's name as in arena.yaml, such as "holdem-limit" or "kkamkkami-2"."""
    family: str
    """The family, which fixes the cards and the rankings, such as "holdem". Other games have their name."""
    betting: Betting
    seats: int
    """The seats at a table. In ring games and tournaments some may be empty: count `turn.seats`."""
    stack: int
    """The starting stack of a ladder's hand or of a tournament. In a ring game, the bot's default buy-in."""
    small_blind: int
    big_blind: int
    straddle: int
    ante: int
    big_blind_ante: int
    min_bet: int
    """The smallest bet, which in fixed-limit is the small bet."""
    cap: int
    """In fixed-limit, the most bets in a round."""
    draws: tuple[int, ...]
    """The most cards that may be thrown in each draw."""
    muck: bool
    quads_scoop: bool
    big_bet: int = 0
    """In fixed-limit, the bet of the later rounds."""
    bring_in: int = 0
    """What the worst up-card posts to open the first round."""
    button_blind: int = 0
    """A live blind that the button posts, in a game with no other blinds."""
    description: Description | None = field(default=None, compare=False, repr=False)
    """The deck, the steps and the showdown. A mixed game has none.

    A ruling leaves it out for a preset that belongs to a family, since the name says as much.
    """
    mix: tuple[Rules, ...] = ()
    """The games of a mixed game, in their order. A turn's `rules` are those of its own game."""
    hands_each: int = 0
    """In a mixed game, how many hands of a table each game is played for."""

    @property
    def game_file(self) -> str:
        """The game as the engine takes it: the text of a game file, or else a preset's name."""
        return self.description.file if self.description else self.game


@dataclass(frozen=True)
class MatchStart:
    """A match that begins. In duplicate play each leg is a match of its own."""

    rules: Rules
    hands: int
    """The hands to be dealt. In a ring game it is the most, at all tables together, and in a tournament 0."""
    tables: int
    player: int
    """This bot's id, as in `Seat.player`."""
    decision_time: timedelta | None
    """The time for one decision, or None if the clock is off."""
    time_bank: timedelta
    max_batch: int
    """The turns that the bot may think about together, as granted."""
    seed_hash: str
    """A SHA-256 commitment to the seed, in hex."""
    format: Format
    buy_in: BuyIn | None
    """The limits on buying chips, or None outside a ring game."""
    opponent_ids: tuple[str | None, ...] = ()
    """Each opponent's opaque id for the whole run, by player id, and None for the bot itself.

    It is empty unless the settings have `opponent_ids: true` and the bot is persistent.
    """
    max_note_bytes: int = DEFAULT_NOTE_BYTES
    """How many bytes of a note are kept."""


@dataclass(frozen=True)
class MatchEnd:
    """The totals of one match."""

    hands: int
    chips: tuple[int, ...]
    """Each player's net chips, by player id."""


@dataclass(frozen=True)
class Fault:
    """Something that the bot did wrong. If it cost a turn, the referee played the default action."""

    code: str
    """The stable name in reports, such as "timeout", or "unknown" if it is newer than this SDK."""
    detail: str
    """A description for people to read. Its wording may change."""
    hand: int | None
    """The hand's number, or None if the fault concerns no hand."""

    def __str__(self) -> str:
        place = f" in hand {self.hand}" if self.hand else ""
        return f"{self.code}{place}: {self.detail}"


BETTING = {
    table_pb2.BETTING_NO_LIMIT: Betting.NO_LIMIT,
    table_pb2.BETTING_POT_LIMIT: Betting.POT_LIMIT,
    table_pb2.BETTING_HALF_POT: Betting.HALF_POT,
    table_pb2.BETTING_FIXED_LIMIT: Betting.FIXED_LIMIT,
}
_BETTING_CODES = {betting: code for code, betting in BETTING.items()}
# The engine knows these games by name. A call has a limited size, so their descriptions are not sent.
_PRESETS_OF_FAMILIES = {
    "holdem": ("holdem", "holdem-limit", "holdem-pot-limit", "acpc-limit", "acpc-nolimit", "mit"),
    "kkamkkami": ("kkamkkami-1", "kkamkkami-2", "kkamkkami-3"),
    **{
        family: (family,)
        for family in ("omaha", "draw", "lowball", "deuce-to-seven", "badugi", "badugi-high", "badugi-hilo")
    },
}
_FORMATS = {
    formats_pb2.FORMAT_LADDER: Format.LADDER,
    formats_pb2.FORMAT_RING: Format.RING,
    formats_pb2.FORMAT_TOURNAMENT: Format.TOURNAMENT,
}
_FAULT_CODES = {
    code: name.removeprefix("FAULT_CODE_").lower() for name, code in referee_pb2.FaultCode.items()
}


def read_start(start: referee_pb2.MatchStart) -> MatchStart:
    return MatchStart(
        rules=read_rules(start.rules),
        hands=start.hands,
        tables=start.tables,
        player=start.player,
        decision_time=timedelta(milliseconds=start.clock.decision_ms) or None,
        time_bank=timedelta(milliseconds=start.clock.time_bank_ms),
        max_batch=max(start.clock.max_batch, 1),
        seed_hash=start.seed_hash,
        format=_FORMATS.get(start.format, Format.UNKNOWN),
        buy_in=BuyIn(start.buy_in.min, start.buy_in.max) if start.HasField("buy_in") else None,
        opponent_ids=tuple(
            opponent if opponent and player != start.player else None
            for player, opponent in enumerate(start.opponent_ids)
        ),
        max_note_bytes=start.max_note_bytes or DEFAULT_NOTE_BYTES,
    )


def read_end(end: referee_pb2.MatchEnd) -> MatchEnd:
    return MatchEnd(end.hands, tuple(end.chips))


def read_fault(fault: referee_pb2.Fault) -> Fault:
    return Fault(_FAULT_CODES.get(fault.code, "unknown"), fault.detail, fault.hand or None)


def read_rules(rules: table_pb2.Rules) -> Rules:
    return Rules(
        game=rules.game,
        family=rules.family,
        betting=BETTING.get(rules.betting, Betting.UNKNOWN),
        seats=rules.seats,
        stack=rules.stack,
        small_blind=rules.small_blind,
        big_blind=rules.big_blind,
        straddle=rules.straddle,
        ante=rules.ante,
        big_blind_ante=rules.big_blind_ante,
        min_bet=rules.min_bet,
        cap=rules.cap,
        draws=tuple(rules.draws),
        muck=rules.muck,
        quads_scoop=rules.quads_scoop,
        big_bet=rules.big_bet,
        bring_in=rules.bring_in,
        button_blind=rules.button_blind,
        description=read_description(rules.description) if rules.HasField("description") else None,
        mix=tuple(map(read_rules, rules.mix)) if rules.mix else (),
        hands_each=rules.hands_each,
    )


def write_rules(rules: str | Rules | Mapping[str, Any]) -> table_pb2.Rules:
    if isinstance(rules, str):
        return table_pb2.Rules(game=rules)
    fields = dict(vars(rules) if isinstance(rules, Rules) else rules)
    if "betting" in fields:
        fields["betting"] = _BETTING_CODES.get(Betting(fields["betting"]))
    if fields.get("mix"):
        raise ValueError(f"{fields.get('game')!r} is a mix; give one of its games, such as turn.rules")
    description = fields.pop("description", None)
    if description and fields.get("game") not in _PRESETS_OF_FAMILIES.get(fields.get("family", ""), ()):
        file = description["file"] if isinstance(description, Mapping) else description.file
        fields["description"] = table_pb2.Description(file=file)
    return table_pb2.Rules(**fields)

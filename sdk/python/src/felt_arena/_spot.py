"""Reads one decision from a file, for a unit test with no referee."""

import os

from ._cards import Card
from ._match import read_start
from ._turn import Turn, read_turns
from ._view import Tables
from .v1 import referee_pb2

_LARGEST_BYTES = 4 << 20
_REMEDY = "`arena spot` writes such files"


def load_spot(path: str | os.PathLike[str]) -> Turn:
    """Returns the turn in a file that `arena spot` wrote: an `arena.v1.Spot`, as protobuf's JSON.

    Raises OSError if the file cannot be read, and ValueError if it is not a spot.
    """
    from google.protobuf import json_format  # A playing bot starts sooner without it.

    with open(path, "rb") as file:
        content = file.read(_LARGEST_BYTES + 1)
    if len(content) > _LARGEST_BYTES:
        raise ValueError(f"{path}: it is over 4 MiB, which is too large for a spot; {_REMEDY}")
    try:
        spot = json_format.Parse(content.decode("utf-8-sig"), referee_pb2.Spot(), ignore_unknown_fields=True)
    except (json_format.ParseError, UnicodeError, TypeError, RecursionError) as error:
        raise ValueError(f"{path}: it is not a spot ({error}); {_REMEDY}") from None
    if not spot.HasField("turn"):
        raise ValueError(f"{path}: it has no `turn`; {_REMEDY}")
    turn = spot.turn
    for field in ("hole", "board", "discards"):
        setattr(turn, field, _normalise_cards(getattr(turn, field), f"{path}: `turn.{field}`"))
    for field in ("up_cards", "shown_discards"):
        texts = getattr(turn, field)
        texts[:] = [_normalise_cards(text, f"{path}: `turn.{field}`") for text in texts]
    rules = spot.match_start.rules
    for game in (rules, *rules.mix):
        if game.description.deck:
            game.description.deck = _normalise_cards(game.description.deck, f"{path}: `description.deck`")
    if turn.seat >= len(turn.seats):
        raise ValueError(
            f"{path}: `turn.seat` is {turn.seat}, but `turn.seats` has {len(turn.seats)}; seats count from 0"
        )
    start = read_start(spot.match_start)
    return next(read_turns([turn], Tables(start.rules, {}, start)))


def _normalise_cards(text: str, place: str) -> str:
    cards = "".join(text.split())
    try:
        return "".join(Card(cards[start : start + 2].capitalize()) for start in range(0, len(cards), 2))
    except ValueError:
        raise ValueError(f'{place} is {text!r}; write cards as in "AsKd"') from None

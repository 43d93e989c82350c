"""Tells an author what went wrong, and in which hand."""

import os
import sys
import traceback

from ._action import WrongAnswer
from ._view import HandView, describe_hand

_HANDS_SHOWN = 3
_LIBRARY_PATHS = (
    os.path.dirname(__file__) + os.sep,
    os.path.join(os.path.dirname(os.__file__), "asyncio", ""),
)


def print_exception(error: BaseException) -> None:
    if isinstance(error, WrongAnswer):
        print(f"error: {error}", file=sys.stderr)
        return
    # Start at the bot's own code.
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(_LIBRARY_PATHS):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames or error.__traceback__)


def print_hands(verb: str, hands: list[HandView]) -> None:
    shown = [describe_hand(hand._message, hand.rules) for hand in hands[:_HANDS_SHOWN]]
    if len(hands) > 1:
        print(f"The bot {verb} in a batch of {len(hands)} turns, starting with:", file=sys.stderr)
        print(*shown, sep="\n", file=sys.stderr)
    elif hands:
        print(f"The bot {verb} in {shown[0]}", file=sys.stderr)

"""Checks a bot's settings, and turns them into its Hello."""

import inspect
import operator
import os

from ._bot import Bot, overrides
from .v1 import referee_pb2

_PROTOCOL_VERSION = 1
_EVERY_GAME = "described"
_DEFAULT_MAX_TABLES = 1024
_LARGEST_COUNT = 2**32 - 1
_METHODS = [name for name, member in vars(Bot).items() if inspect.isfunction(member)]


def hello(bot: Bot) -> referee_pb2.Hello:
    """Returns the bot's Hello, without the token."""
    if not isinstance(bot, Bot):
        raise TypeError(f"run() takes an instance of a Bot subclass, as in run(Mine()), not {bot!r}")
    batches = overrides(bot, "act_batch")
    if not (batches or overrides(bot, "act")):
        raise TypeError(f"{type(bot).__name__} needs a method act(self, turn)")
    learns = overrides(bot, "on_result")
    tables = 1 if learns else _DEFAULT_MAX_TABLES
    together = _count_setting(bot, "max_in_flight") if is_async(bot) else 1
    games = [bot.games] if isinstance(bot.games, str) else list(bot.games or ())
    return referee_pb2.Hello(
        protocol_version=_PROTOCOL_VERSION,
        # To the referee, "*" alone leaves out the games with up-cards, discards or turn-ups, and mixed games.
        games=[*games, _EVERY_GAME] if "*" in games else games,
        max_tables=tables if bot.max_tables is None else _count_setting(bot, "max_tables"),
        max_batch=_count_setting(bot, "max_batch") if batches else together,
        # The referee consults a playing bot between hands only if it takes results.
        skip_results=not (learns or overrides(bot, "between_hands")),
        version=os.environ.get("ARENA_VERSION", "").strip() if bot.version is None else str(bot.version),
    )


def is_async(bot: Bot) -> bool:
    methods = [getattr(bot, name) for name in _METHODS]
    return any(
        inspect.iscoroutinefunction(form) for method in methods for form in (method, inspect.unwrap(method))
    )


def _count_setting(bot: Bot, setting: str) -> int:
    value = getattr(bot, setting)
    if not (hasattr(value, "__index__") and 1 <= value <= _LARGEST_COUNT):
        raise ValueError(f"{type(bot).__name__}.{setting} is {value!r}; make it a whole number of 1 or more")
    return operator.index(value)

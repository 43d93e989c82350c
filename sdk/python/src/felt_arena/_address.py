"""Where the referee is, as the environment gives it."""

import os
import sys

_LOOPBACK = ("localhost:", "127.", "[::1]:")


def is_loopback(address: str) -> bool:
    """Returns whether a `host:port` is on this machine."""
    return address.lower().startswith(_LOOPBACK)


def environment(variable: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    script = sys.argv[0] if sys.argv and sys.argv[0].endswith(".py") else "bot.py"
    raise SystemExit(
        f"error: {variable} is not set. The referee starts a bot, and tells it where to connect:\n"
        f'  arena match "python3 {script}" builtin:call\n'
        "To start the bot yourself, as in a debugger, use the address and token that this prints:\n"
        "  arena match remote builtin:call"
    )

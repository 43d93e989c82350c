"""Decides when to reconnect to a host that has promised to hold a lost bot's seat."""

import random
import sys
import time

from grpc import StatusCode

_SHORTEST_PAUSE_S = 0.1
_LONGEST_PAUSE_S = 2.0
# After the grace period a bot has forfeited one match, but may still be in time for the next.
_MIN_RETRY_TIME_S = 600.0

_BROKEN_STREAM = (StatusCode.UNAVAILABLE, StatusCode.UNKNOWN, StatusCode.INTERNAL, StatusCode.CANCELLED)
# A host that all its bots come back to at once may turn some away.
_BUSY = (StatusCode.RESOURCE_EXHAUSTED, StatusCode.DEADLINE_EXCEEDED)


class Reconnect:
    """Spaces the attempts to reconnect by random pauses that grow longer."""

    def __init__(self) -> None:
        self.welcomed_at: float | None = None
        self._retry_time_s = 0.0
        self._lost_at: float | None = None
        self._ceiling_s = _SHORTEST_PAUSE_S

    def welcome(self, grace_ms: int) -> None:
        self.welcomed_at = time.monotonic()
        self._lost_at = None
        self._retry_time_s = max(grace_ms / 1000, _MIN_RETRY_TIME_S)

    def pause_after(self, code: StatusCode, problem: str) -> float | None:
        """Returns the seconds to wait before the next attempt, or None if the bot should give up."""
        if self.welcomed_at is None or not (
            code in _BROKEN_STREAM or (code in _BUSY and self._lost_at is not None)
        ):
            return None
        now = time.monotonic()
        if self._lost_at is None:
            print(f"{problem}; trying to come back", file=sys.stderr)
            self._lost_at = now
            # The pauses start short again only if the last stream lasted, to spare a failing host.
            if now - self.welcomed_at > _LONGEST_PAUSE_S:
                self._ceiling_s = _SHORTEST_PAUSE_S
        if now - self._lost_at > self._retry_time_s:
            return None
        self._ceiling_s = min(2 * self._ceiling_s, _LONGEST_PAUSE_S)
        # The shared generator is left alone, because the bot may have seeded it.
        return random.SystemRandom().uniform(_SHORTEST_PAUSE_S, self._ceiling_s)

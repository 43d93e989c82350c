"""When to try a host again, once it has said that it holds a lost bot's seat."""

import random
import sys
import time

from grpc import StatusCode

_SHORTEST_PAUSE_S = 0.1
_LONGEST_PAUSE_S = 2.0
# Past its grace a bot has forfeited one match, but may still be in time for the next.
_LEAST_PATIENCE_S = 600.0

_BREAKS = (StatusCode.UNAVAILABLE, StatusCode.UNKNOWN, StatusCode.INTERNAL, StatusCode.CANCELLED)
# A host that all its bots come back to at once may turn some away.
_BUSY = (StatusCode.RESOURCE_EXHAUSTED, StatusCode.DEADLINE_EXCEEDED)


class Comeback:
    def __init__(self) -> None:
        self.welcomed_at: float | None = None
        self._patience_s = 0.0
        self._lost_at: float | None = None
        self._ceiling_s = _SHORTEST_PAUSE_S

    def welcome(self, grace_ms: int) -> None:
        self.welcomed_at, self._lost_at = time.monotonic(), None
        self._patience_s = max(grace_ms / 1000, _LEAST_PATIENCE_S)

    def pause_after(self, code: StatusCode, problem: str) -> float | None:
        """The seconds to wait before the next try, or None if there is to be none."""
        if self.welcomed_at is None or not (code in _BREAKS or (code in _BUSY and self._lost_at is not None)):
            return None
        now = time.monotonic()
        if self._lost_at is None:
            print(f"{problem}; trying to come back", file=sys.stderr)
            self._lost_at = now
            # A host that drops the bot as soon as it has welcomed it earns no faster tries.
            if now - self.welcomed_at > _LONGEST_PAUSE_S:
                self._ceiling_s = _SHORTEST_PAUSE_S
        if now - self._lost_at > self._patience_s:
            return None
        self._ceiling_s = min(2 * self._ceiling_s, _LONGEST_PAUSE_S)
        # Not the shared generator, which the bot may have seeded.
        return random.SystemRandom().uniform(_SHORTEST_PAUSE_S, self._ceiling_s)

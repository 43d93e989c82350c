"""The random numbers of a turn, the same in every SDK."""

import operator
import random
from typing import Any

_WORD = (1 << 64) - 1


class Rng(random.Random):
    """SplitMix64 behind the whole `random.Random` interface.

    `random()` and `below(n)` take one word each, and give the same numbers in every SDK. `choice`,
    `randrange`, `randint` and `shuffle` are built on `below`.
    """

    __slots__ = ("_state",)
    gauss_next = None

    def __init__(self, seed: int = 0) -> None:
        self._state = seed

    def random(self) -> float:
        """Returns a number from 0 up to, but not including, 1."""
        return (self._next() >> 11) * 2.0**-53

    def below(self, n: int) -> int:
        """Returns a whole number from 0 up to, but not including, `n`."""
        n = operator.index(n)
        if n < 1:
            raise ValueError(f"below() needs a bound of 1 or more, not {n}")
        return self._randbelow(n)

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        bits = 0
        for _ in range(0, k, 64):
            bits = bits << 64 | self._next()
        return bits >> -k % 64

    def seed(self, a: Any = None, version: int = 2) -> None:
        self._state = a if isinstance(a, int) else random.Random(a).getrandbits(64)
        self.gauss_next = None

    def getstate(self) -> tuple[Any, ...]:
        return self._state, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._state, self.gauss_next = state

    def _randbelow(self, n: int) -> int:
        """Returns a number below `n`. `random.Random` makes all its picks through this method."""
        if n <= _WORD:
            return self._next() * n >> 64
        width = n.bit_length() + 64
        return self.getrandbits(width) * n >> width

    def _next(self) -> int:
        self._state = word = (self._state + 0x9E3779B97F4A7C15) & _WORD
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _WORD
        word = (word ^ word >> 27) * 0x94D049BB133111EB & _WORD
        return word ^ word >> 31

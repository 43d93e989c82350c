"""Two things that the standard library has only in later Pythons."""

from enum import Enum
from typing import TYPE_CHECKING

__all__ = ["StrEnum", "lazy"]


class StrEnum(str, Enum):
    """An enum whose members compare and print as their text."""

    __str__ = str.__str__
    __format__ = str.__format__  # type: ignore[assignment]


if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """`functools.cached_property` without the lock that makes it slow before Python 3.12."""

        def __init__(self, compute):
            self._compute = compute
            self._name = compute.__name__
            self.__doc__ = compute.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = self._compute(instance)
            setattr(instance, self._name, value)
            return value

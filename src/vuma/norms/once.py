"""`functools.cached_property` without the lock that, in Python 3.11, makes threads queue."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class once(Generic[T]):
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type) -> T:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value

"""A cache for functions that are called for every word of a text."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_MAX_ENTRIES = 200_000


class _Memo(dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value]) -> None:
        super().__init__()
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MAX_ENTRIES:
            self.clear()
        self[key] = value = self._function(key)
        return value


def memoized(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Return the function with a cache of its results, which is emptied whenever it is full.

    `lru_cache` would keep the entries in order of use, which doubles the cost of a hit.
    """
    return _Memo(function).__getitem__

"""A 64-bit polynomial hash with which any run of tokens is hashed in constant time.

A run hashes like the string that it spells, wherever the tagger has cut it. Stored vocabularies
hold these hashes, so changing the function changes the storage format.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from language.strings import CodePoints, to_code_points

_MODULUS = 2**64
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse
_INVERSE = pow(_BASE, -1, _MODULUS)
# Below this many characters, as in a query's tags, finding the repeats costs more than it saves.
_SHORT_TEXT = 300
# The table of lines has this many bits of slots, several for each word of a large corpus.
_SLOT_BITS = 20
# Lines are hashed this many characters at a time, so that the arrays stay in the processor's cache.
_N_POWERS = 2**16
_STRINGS_AT_ONCE = 50_000


def hash_string(text: str) -> int:
    """Return the hash that `RunHasher` gives to any run of tokens that spells this text."""
    value = 0
    for char in reversed(text):
        value = (value + ord(char)) * _BASE % _MODULUS
    return value


def hash_strings(characters: CodePoints, offsets: NDArray[np.intp]) -> NDArray[np.uint64]:
    """Do as `hash_string` for strings that lie end to end, without making a string of any."""
    hashes = [np.empty(0, np.uint64)]
    for first in range(0, len(offsets) - 1, _STRINGS_AT_ONCE):
        some = offsets[first : first + _STRINGS_AT_ONCE + 1]
        codes = characters[some[0] : some[-1]].astype(np.uint64)
        starts, lengths = some[:-1] - some[0], np.diff(some)
        # The hash is a sum over characters, each times a factor that depends only on its place.
        factors = np.cumprod(np.full(lengths.max(), _BASE, np.uint64))
        codes *= factors[np.arange(len(codes)) - np.repeat(starts, lengths)]
        # A string may be empty, so the sums are taken as differences.
        sums = np.append(np.uint64(0), np.cumsum(codes))
        hashes.append(sums[starts + lengths] - sums[starts])
    return np.concatenate(hashes)


class LineTable:
    """Gives each line of a text the number that `number_of` gives it, and seldom has to ask.

    It remembers lines by their hashes, so no string is made for one that it has seen. A line that
    has lost its slot to another is asked about again.
    """

    def __init__(self, number_of: Callable[[str], int]) -> None:
        self._number_of = number_of
        self._hashes = np.zeros(2**_SLOT_BITS, np.uint64)
        self._numbers = np.zeros(2**_SLOT_BITS, np.int32)

    def numbers(self, text: str) -> NDArray[np.int32]:
        """Number the lines of a text. Every line, the last one too, must end in a line feed."""
        pieces, start = [np.empty(0, np.int32)], 0
        while start < len(text):
            stop = text.rfind("\n", start, start + _N_POWERS) + 1
            if stop - start < _SHORT_TEXT:  # or the next line is too long to be hashed
                stop = stop or text.index("\n", start) + 1
                lines = text[start : stop - 1].split("\n")
                pieces.append(np.fromiter(map(self._number_of, lines), np.int32, len(lines)))
            else:
                pieces.append(self._look_up(text[start:stop]))
            start = stop
        return np.concatenate(pieces)

    def _look_up(self, text: str) -> NDArray[np.int32]:
        codes = to_code_points(text)
        stops = np.flatnonzero(codes == ord("\n"))
        starts = np.append(0, stops[:-1] + 1)
        hashes = np.add.reduceat(_powers(_BASE)[1 : len(codes) + 1] * codes, starts)
        hashes *= _powers(_INVERSE).take(starts)
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.intp)
        numbers = self._numbers.take(slots)
        missing = np.flatnonzero(self._hashes.take(slots) != hashes)
        _, firsts, places = np.unique(hashes[missing], return_index=True, return_inverse=True)
        new = missing[firsts]
        lines = map(text.__getitem__, map(slice, starts[new].tolist(), stops[new].tolist()))
        numbers[missing] = np.fromiter(map(self._number_of, lines), np.int32, len(new))[places]
        # Two new lines may want one slot. The number that is stored must be the winner's.
        self._hashes[slots[new]] = hashes[new]
        winners = new[self._hashes[slots[new]] == hashes[new]]
        self._numbers[slots[winners]] = numbers[winners]
        return numbers


class RunHasher:
    """Hashes runs of consecutive strings, given each string's hash and length."""

    def __init__(self, hashes: NDArray[np.uint64], lengths: NDArray[np.uint8]) -> None:
        self._sums = np.zeros(len(hashes) + 1, np.uint64)
        np.cumsum(hashes * _shifts(_BASE, lengths)[:-1], out=self._sums[1:])
        self._unshifts = _shifts(_INVERSE, lengths)

    def __call__(self, start: NDArray[np.intp], stop: NDArray[np.intp]) -> NDArray[np.uint64]:
        """Return the hash of each run of strings from `start` up to, but not including, `stop`."""
        return (self._sums[stop] - self._sums[start]) * self._unshifts[start]


def _shifts(base: int, lengths: NDArray[np.integer]) -> NDArray[np.uint64]:
    """Return `base` to the power of each string's offset, and lastly of the total length."""
    shifts = np.ones(len(lengths) + 1, np.uint64)
    np.cumprod(_powers(base).take(lengths), out=shifts[1:])
    return shifts


@cache
def _powers(base: int) -> NDArray[np.uint64]:
    return np.uint64(base) ** np.arange(_N_POWERS + 1, dtype=np.uint64)


def look_up(
    wanted: NDArray[np.uint64], keys: NDArray[np.uint64], values: NDArray[np.intp], *, default: int
) -> NDArray[np.intp]:
    """Return the value of each wanted key, or `default` if it is not among the ascending `keys`."""
    if len(keys) == 0:
        return np.full(wanted.shape, default)
    position = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[position] == wanted, values[position], default)

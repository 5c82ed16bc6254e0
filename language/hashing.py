"""A 64-bit polynomial hash with which any run of tokens is hashed in constant time.

A run hashes like the string that it spells, wherever the tagger has cut it. Stored vocabularies
hold these hashes, so changing the function changes the storage format.
"""

import numpy as np
from numpy.typing import NDArray

from language.strings import offsets_of, to_code_points

_MODULUS = 2**64
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse
_INVERSE = pow(_BASE, -1, _MODULUS)
# Below this many characters, as in a query's tags, finding the repeats costs more than it saves.
_SHORT_TEXT = 300


def hash_string(text: str) -> int:
    """Return the hash that `RunHasher` gives to any run of tokens that spells this text."""
    value = 0
    for char in reversed(text):
        value = (value + ord(char)) * _BASE % _MODULUS
    return value


def distinct_lines(text: str) -> tuple[list[str], NDArray[np.intp]]:
    """Return the text's lines with most repeats left out, and each line's place in that list.

    Every line, the last one too, must end in a line feed. Repeats are found by hashing, so that no
    string is made for them. Lines that collide in the hash table may be listed more than once.
    """
    if len(text) < _SHORT_TEXT:
        all_lines = text.split("\n")[:-1]
        return all_lines, np.arange(len(all_lines))
    codes = to_code_points(text)
    stops = np.flatnonzero(codes == ord("\n"))
    lengths = np.diff(stops, prepend=-1)
    starts, lines = stops + 1 - lengths, np.arange(len(stops))
    summands = np.full(len(codes), _BASE, np.uint64)
    np.multiply(np.cumprod(summands, out=summands), codes, out=summands)
    hashes = np.add.reduceat(summands, starts) * _shifts(_INVERSE, lengths)[:-1]

    n_bits = len(lines).bit_length() + 1
    slots, holders = (hashes >> np.uint64(64 - n_bits)).view(np.intp), np.empty(2**n_bits, np.intp)
    holders[slots] = lines
    holder = holders.take(slots)
    holder = np.where(hashes.take(holder) == hashes, holder, lines)
    is_listed = holder == lines
    spans = map(slice, starts[is_listed].tolist(), stops[is_listed].tolist())
    return [*map(text.__getitem__, spans)], offsets_of(is_listed).take(holder)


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
    powers = np.uint64(base) ** np.arange(256, dtype=np.uint64)
    shifts = np.ones(len(lengths) + 1, np.uint64)
    np.cumprod(powers.take(lengths), out=shifts[1:])
    return shifts


def look_up(
    wanted: NDArray[np.uint64], keys: NDArray[np.uint64], values: NDArray[np.intp], *, default: int
) -> NDArray[np.intp]:
    """Return the value of each wanted key, or `default` if it is not among the ascending `keys`."""
    if len(keys) == 0:
        return np.full(wanted.shape, default)
    position = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[position] == wanted, values[position], default)

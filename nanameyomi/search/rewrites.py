"""Finds articles that are versions of one story, by MinHash on pairs of successive phrases.

Boilerplate is not among the phrases, so two briefs over one long footer stay apart.
"""

import re
import zlib
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Signatures = NDArray[np.uint16]  # articles by hash functions

N_HASHES = 96
# The share of their pairs, of all that either has, that two versions have in common.
_MIN_RESEMBLANCE = 0.48
# Weeks later, the same wording is more likely the same form about another event.
_NEAR_IN_TIME, _MIN_RESEMBLANCE_OF_A_RERUN = np.timedelta64(14, "D"), 0.85
# Fewer pairs could agree by chance. So short an article is only a rewrite of its exact copy.
_MIN_PAIRS = 6
_SUBJECT_COUNT = _MIN_OWN_NUMBERS = 3
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_BAND = 3
_ROW_BITS = np.uint64(2**26 - 1)
_PAIRS_AT_ONCE = 60_000
_MIX = np.uint64(0x9E3779B97F4A7C15)
# Odd, and worked out rather than drawn, since stored signatures depend on them.
_MULTIPLIERS = np.array([pow(0x2C9277B5, n + 1, 2**32) for n in range(N_HASHES)], np.uint32)


class Signer:
    """Takes the words of successive articles, from a first row on."""

    def __init__(self, earlier: Signatures, n_more: int, text: Callable[[int], str]) -> None:
        self.signatures: Signatures = np.empty((len(earlier) + n_more, N_HASHES), np.uint16)
        self.signatures[: len(earlier)] = earlier
        self._next_row, self._text = len(earlier), text

    def add(self, words: NDArray[np.uint64], offsets: NDArray[np.intp]) -> None:
        keys, sizes = (words * _MIX >> np.uint64(32)).astype(np.uint32), np.diff(offsets)
        filled = np.flatnonzero(sizes)
        before = np.roll(keys, 1)
        before[offsets[filled]] = 0  # a text's first word pairs with nothing
        pairs = keys ^ before * _MULTIPLIERS[0]
        least = [np.minimum.reduceat(pairs * factor, offsets[filled]) for factor in _MULTIPLIERS]
        self.signatures[self._next_row + filled] = np.transpose(least)  # their low bits
        for row in (self._next_row + np.flatnonzero(sizes < _MIN_PAIRS)).tolist():
            digest = zlib.crc32(self._text(row).encode())
            self.signatures[row] = np.uint32(digest) * _MULTIPLIERS >> 16
        self._next_row += len(sizes)


def find_stories(
    known: NDArray[np.int32],
    signatures: Signatures,
    days: NDArray[np.datetime64],
    counts: csr_array,
    text: Callable[[int], str],
) -> NDArray[np.int32]:
    """For each article, the first row of its story. That is `known` for the first articles."""
    later, earlier = _candidates(signatures, len(known))
    stories = np.append(known, np.arange(len(known), len(signatures), dtype=np.int32))
    numbers = cache(lambda row: frozenset(_NUMBER.findall(text(row))))
    for first in range(0, len(later), _PAIRS_AT_ONCE):
        one, other = later[first : first + _PAIRS_AT_ONCE], earlier[first : first + _PAIRS_AT_ONCE]
        is_far = abs(days[one] - days[other]) > _NEAR_IN_TIME  # false without a date
        least = np.where(is_far, _MIN_RESEMBLANCE_OF_A_RERUN, _MIN_RESEMBLANCE)
        alike = (signatures[one] == signatures[other]).mean(axis=1) >= least
        one, other = one[alike], other[alike]
        terms, other_terms = counts[one], counts[other]
        is_apart = _has_own_subject(terms, other_terms) & _has_own_subject(other_terms, terms)
        is_apart |= np.fromiter(
            map(_differ_in_figures, map(numbers, one), map(numbers, other)), np.bool_
        )
        np.minimum.at(stories, one[~is_apart], other[~is_apart])
    while np.any(stories != (further := stories[stories])):
        stories = further
    return stories


def _has_own_subject(counts: csr_array, others: csr_array) -> NDArray[np.bool_]:
    """Whether each row keeps naming what its partner never does. Two filled-in forms both do."""
    return np.asarray(((counts >= _SUBJECT_COUNT) > (others > 0)).sum(axis=1) > 0)


def _differ_in_figures(numbers: frozenset[str], others: frozenset[str]) -> bool:
    """As two days' market reports do, which share all their words."""
    n_shared = len(numbers & others)
    return min(len(numbers), len(others)) - n_shared >= max(_MIN_OWN_NUMBERS, n_shared + 1)


def _candidates(
    signatures: Signatures, first_new: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """New rows that agree on a whole band: each with the first that does and the one before it."""
    found = []
    for band in np.split(signatures, N_HASHES // _BAND, axis=1):
        is_met = np.zeros(2**16, np.bool_)
        is_met[band[first_new:, 0]] = True
        rows = np.flatnonzero(is_met.take(band[:, 0])).astype(np.uint64)
        mixed = np.zeros(len(rows), np.uint64)
        for values in (band[rows] if first_new else band.copy()).T:
            mixed = (mixed + values) * _MIX
        packed = np.sort(mixed & ~_ROW_BITS | rows)
        bucket, row = packed & ~_ROW_BITS, packed & _ROW_BITS
        place = np.flatnonzero((bucket[1:] == bucket[:-1]) & (row[1:] >= first_new)) + 1
        later = row[place] << np.uint64(32)
        found += [later | row[place - 1], later | row[bucket.searchsorted(bucket[place])]]
    pairs = np.unique(np.concatenate(found))
    return (pairs >> np.uint64(32)).astype(np.int32), (pairs & _ROW_BITS).astype(np.int32)

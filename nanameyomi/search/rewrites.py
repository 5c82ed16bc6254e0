"""Finds articles that are versions of one story, by MinHash on pairs of successive phrases.

Boilerplate is not among the phrases, so two briefs over one long footer stay apart.
"""

import re
import zlib
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from language.tally import Tally
from nanameyomi.search.substrings import Texts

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
_PAIRS_AT_ONCE = 60_000  # what fits the processor's cache
_MIX = np.uint64(0x9E3779B97F4A7C15)
# Odd, and worked out rather than drawn, since stored signatures depend on them.
_MULTIPLIERS = np.array([pow(0x2C9277B5, n + 1, 2**32) for n in range(N_HASHES)], np.uint32)


def sign(tally: Tally, texts: Texts) -> Signatures:
    """For the tally's articles, which are the last of `texts`."""
    is_word = (tally.parts[:, 0] == 0)[tally.sequence]
    offsets = np.append(0, np.cumsum(is_word, dtype=np.int32))[tally.sequence_offsets]
    keys = (tally.keys * _MIX >> np.uint64(32)).astype(np.uint32)[tally.sequence[is_word]]
    # A text's first word pairs with nothing.
    before = np.roll(keys, 1)
    before[offsets[:-1][np.diff(offsets) > 0]] = 0
    pairs = keys ^ before * _MULTIPLIERS[0]

    signatures = np.empty((len(offsets) - 1, N_HASHES), np.uint16)
    filled = np.flatnonzero(np.diff(offsets))
    starts = np.append(offsets[filled], len(pairs))
    edges = np.flatnonzero(np.diff(starts[:-1] // _PAIRS_AT_ONCE, prepend=-1))
    for first, last in pairwise([*edges, len(filled)]):
        own, own_starts = pairs[starts[first] : starts[last]], starts[first:last] - starts[first]
        least = [np.minimum.reduceat(own * factor, own_starts) for factor in _MULTIPLIERS]
        signatures[filled[first:last]] = np.transpose(least)  # their low bits

    first_row = len(texts.ends) - len(signatures)
    for row in np.flatnonzero(np.diff(offsets) < _MIN_PAIRS).tolist():
        digest = zlib.crc32(texts[first_row + row].encode())
        signatures[row] = np.uint32(digest) * _MULTIPLIERS >> 16
    return signatures


def find_stories(
    signatures: Signatures,
    days: NDArray[np.datetime64],
    counts: csr_array,
    text: Callable[[int], str],
) -> NDArray[np.int32]:
    """For each article, the first row of its story. Adding articles never parts earlier ones."""
    later, earlier = _candidates(signatures)
    stories = np.arange(len(signatures), dtype=np.int32)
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


def _candidates(signatures: Signatures) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Rows that agree on a whole band: each with the first that does and the one before it."""
    rows = np.arange(len(signatures), dtype=np.uint64)
    found = []
    for band in np.ascontiguousarray(signatures.T).reshape(-1, _BAND, len(rows)):
        mixed = np.zeros(len(rows), np.uint64)
        for values in band:
            mixed = (mixed + values) * _MIX
        packed = np.sort(mixed & ~_ROW_BITS | rows)
        bucket, row = packed & ~_ROW_BITS, packed & _ROW_BITS
        place = np.flatnonzero(bucket[1:] == bucket[:-1]) + 1
        later = row[place] << np.uint64(32)
        found += [later | row[place - 1], later | row[bucket.searchsorted(bucket[place])]]
    pairs = np.unique(np.concatenate(found))
    return (pairs >> np.uint64(32)).astype(np.int32), (pairs & _ROW_BITS).astype(np.int32)

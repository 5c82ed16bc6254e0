"""Finds articles that are versions of one report, by MinHash on pairs of successive phrases.

Boilerplate is not among the phrases, so two briefs over one long footer stay apart.
"""

import zlib
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nanameyomi.search.templates import NewsReport

Signatures = NDArray[np.uint16]  # articles by hash functions
Pairs = NDArray[np.uint64]  # a later row in the high half, and an earlier one in the low
Agreement = NDArray[np.int16]

N_HASHES = 96
# The share of their pairs, of all that either has, that two versions have in common.
_MIN_RESEMBLANCE = 0.48
# Weeks later, the same wording is more likely the same form about another event.
_NEAR_IN_TIME, _MIN_RESEMBLANCE_OF_A_RERUN = np.timedelta64(14, "D"), 0.85
# Fewer pairs could agree by chance. So short an article is only a rewrite of its exact copy.
_MIN_PAIRS = 6
_SUBJECT_COUNT = 3  # a term that an article uses this often is one of its subjects
# A template's report resembles thousands, and only so many of them are read against it.
_MAX_COMPARED = 2
_REPORTS_KEPT = 20_000  # bounds the memory that analysed reports take
_BAND = 3  # two rows become candidates if they agree on this many successive hashes
# A row is in a crowd if its bucket has at least `_CROWD` rows in at least `_MIN_CROWDS` bands.
_CROWD, _MIN_CROWDS = 4, 4
_RARE_SHARE = 0.1  # a word in more of the crowd than this is the template's, not a subject's
_ROW_BITS = np.uint64(2**26 - 1)
_PAIRS_AT_ONCE, _ROWS_AT_ONCE = 60_000, 2000
_MIX = np.uint64(0x9E3779B97F4A7C15)
# Odd, and worked out rather than drawn, since stored signatures depend on them.
_MULTIPLIERS = np.array([pow(0x2C9277B5, n + 1, 2**32) for n in range(N_HASHES)], np.uint32)


def min_hashes(
    words: NDArray[np.uint64], offsets: NDArray[np.intp], text: Callable[[int], str]
) -> Signatures:
    """Compute the signatures of a batch of articles. `text` takes an article's place among them."""
    keys, sizes = (words * _MIX >> np.uint64(32)).astype(np.uint32), np.diff(offsets)
    filled = np.flatnonzero(sizes)
    before = np.roll(keys, 1)
    before[offsets[filled]] = 0  # a text's first word pairs with nothing
    pairs = keys ^ before * _MULTIPLIERS[0]
    least = [np.minimum.reduceat(pairs * factor, offsets[filled]) for factor in _MULTIPLIERS]
    signatures = np.empty((len(sizes), N_HASHES), np.uint16)
    signatures[filled] = np.transpose(least)  # their low bits
    for place in np.flatnonzero(sizes < _MIN_PAIRS).tolist():
        signatures[place] = np.uint32(zlib.crc32(text(place).encode())) * _MULTIPLIERS >> 16
    return signatures


def find_rewrite_groups(
    known: NDArray[np.int32],
    signatures: Signatures,
    days: NDArray[np.datetime64],
    counts: csr_array,
    text: Callable[[int], str],
) -> NDArray[np.int32]:
    """Give the first row of each article's rewrite group, which is `known` for the first ones."""
    groups = np.append(known, np.arange(len(known), len(signatures), dtype=np.int32))
    report = lru_cache(_REPORTS_KEPT)(lambda row: NewsReport(text(row)))
    pairs, crowded = _candidates(signatures, len(known))
    pairs = _closest(pairs, _resemblance(pairs, signatures, days))
    by_rare_words = _pairs_by_rare_words(crowded, len(known), report)
    by_rare_words = by_rare_words[_resemblance(by_rare_words, signatures, days) > 0]
    later, earlier = _unpack(np.union1d(pairs, by_rare_words))
    for first in range(0, len(later), _PAIRS_AT_ONCE):
        one, other = later[first : first + _PAIRS_AT_ONCE], earlier[first : first + _PAIRS_AT_ONCE]
        terms, other_terms = counts[one], counts[other]
        is_apart = _has_other_subject(terms, other_terms) & _has_other_subject(other_terms, terms)
        # The pairs are in order, so each row joins the earliest of which it is a version.
        for row, partner in zip(one[~is_apart].tolist(), other[~is_apart].tolist(), strict=True):
            if groups[row] == row and not report(row).is_another(report(partner)):
                groups[row] = partner
    while np.any(groups != (further := groups[groups])):
        groups = further
    return groups


def _has_other_subject(counts: csr_array, others: csr_array) -> NDArray[np.bool_]:
    """Tell for each row whether it repeats a term that its partner never uses.

    Two reports that fill in one form both do, each with the name of its subject.
    """
    return np.asarray(((counts >= _SUBJECT_COUNT) > (others > 0)).sum(axis=1) > 0)


def _resemblance(pairs: Pairs, signatures: Signatures, days: NDArray[np.datetime64]) -> Agreement:
    """Count the hashes on which each pair agrees, or give 0 if they are too few for a rewrite."""
    later, earlier = _unpack(pairs)
    n_agreeing = np.empty(len(pairs), np.int16)
    for first in range(0, len(pairs), _PAIRS_AT_ONCE):
        span = slice(first, first + _PAIRS_AT_ONCE)
        n_agreeing[span] = (signatures[later[span]] == signatures[earlier[span]]).sum(axis=1)
    is_far = abs(days[later] - days[earlier]) > _NEAR_IN_TIME  # false without a date
    least = np.where(is_far, _MIN_RESEMBLANCE_OF_A_RERUN, _MIN_RESEMBLANCE)
    return np.where(n_agreeing >= least * N_HASHES, n_agreeing, 0)


def _closest(pairs: Pairs, n_agreeing: Agreement) -> Pairs:
    """Keep, of ascending pairs, the few with which each later row agrees most."""
    pairs, n_agreeing = pairs[n_agreeing > 0], n_agreeing[n_agreeing > 0]
    later, _ = _unpack(pairs)
    rank = np.arange(len(later)) - later.searchsorted(later)
    return pairs[np.lexsort((-n_agreeing, later))[rank < _MAX_COMPARED]]


def _candidates(signatures: Signatures, first_new: int) -> tuple[Pairs, NDArray[np.intp]]:
    """Find the pairs worth comparing, and the rows that are often in a crowded bucket.

    Among the rows that agree on a whole band, each new row is paired with the first and with the
    one before it. Crowded rows are typically the reports of one template.
    """
    found, n_crowds = [], np.zeros(len(signatures), np.uint8)
    bands = np.split(signatures, N_HASHES // _BAND, axis=1)
    for band, may_agree in zip(bands, _may_agree_with_new(signatures, first_new), strict=True):
        rows = np.flatnonzero(may_agree).astype(np.uint64)
        mixed = np.zeros(len(rows), np.uint64)
        for values in (band[rows] if first_new else band.copy()).T:
            mixed = (mixed + values) * _MIX
        packed = np.sort(mixed & ~_ROW_BITS | rows)
        bucket, row = packed & ~_ROW_BITS, packed & _ROW_BITS
        place = np.flatnonzero((bucket[1:] == bucket[:-1]) & (row[1:] >= first_new)) + 1
        later = row[place] << np.uint64(32)
        found += [later | row[place - 1], later | row[bucket.searchsorted(bucket[place])]]
        crowd_starts = np.flatnonzero(bucket[_CROWD - 1 :] == bucket[: 1 - _CROWD])
        n_crowds[row[crowd_starts[:, None] + np.arange(_CROWD)]] += 1
    return np.unique(np.concatenate(found)), np.flatnonzero(n_crowds >= _MIN_CROWDS)


def _may_agree_with_new(signatures: Signatures, first_new: int) -> NDArray[np.bool_]:
    """Tell, by band and row, whether the band's first hash is that of some new row.

    The earlier rows are read once, a few at a time, since there may be millions.
    """
    firsts = signatures[:, ::_BAND]
    offsets = np.arange(firsts.shape[1]) << 16
    is_met = np.zeros(len(offsets) << 16, np.bool_)
    if first_new:
        is_met[firsts[first_new:] + offsets] = True
    may_agree = np.ones(firsts.shape[::-1], np.bool_)
    for start in range(0, first_new, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        may_agree[:, rows] = is_met.take(firsts[rows] + offsets).T
    return may_agree


def _pairs_by_rare_words(
    crowded: NDArray[np.intp], first_new: int, report: Callable[[int], NewsReport]
) -> Pairs:
    """Pair each new row in a crowd with the latest earlier rows that have its rarest words.

    Signatures hardly tell a template's reports apart, so thousands of others would stand between
    one and its correction.
    """
    n_old = int(crowded.searchsorted(first_new))
    rows = crowded[max(n_old - _REPORTS_KEPT, 0) :].tolist() if n_old < len(crowded) else []
    rows_with: dict[str, list[int]] = {}
    pairs = []
    for n_seen, row in enumerate(rows):
        holders = [rows_with.setdefault(word, []) for word in report(row).wording]
        if row >= first_new:
            most = max(_CROWD, _RARE_SHARE * n_seen)
            rare = sorted((found for found in holders if 0 < len(found) <= most), key=len)
            pairs += [row << 32 | found[-1] for found in rare[:_MAX_COMPARED]]
        for found in holders:
            found.append(row)
    return np.array(pairs, np.uint64)


def _unpack(pairs: Pairs) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    return (pairs >> np.uint64(32)).astype(np.int32), (pairs & _ROW_BITS).astype(np.int32)

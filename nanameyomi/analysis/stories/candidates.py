"""Finds, for each new article, a few others that may be of its story, without trying all pairs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering.weighting import strength
from language.workers import map_on_cores

# An article is looked up by its few most telling terms. Under each, it meets the articles that
# are nearest in time, and it keeps those with which it shares the most.
_N_KEY_TERMS = 16
_N_NEAREST_IN_TIME = 3  # to either side
_N_CANDIDATES = 6
# In an archive, the few places would otherwise go to the like events of other years.
_HALF_AS_LIKELY_AFTER_DAYS = 30
_ROWS_AT_ONCE = 4096
_CELLS_AT_ONCE = 2**22


class Entries(NamedTuple):
    """Lists occurrences of terms in articles, with their TF-IDF weights."""

    rows: NDArray[np.intp]
    terms: NDArray[np.int32]
    weights: NDArray[np.float32]


def term_idf(counts: csr_array) -> NDArray[np.float32]:
    """Give each term's inverse document frequency, or 0 if it ties no two articles together."""
    n_with = np.zeros(counts.shape[1], np.intp)
    for start in range(0, counts.nnz, _CELLS_AT_ONCE):
        n_with += np.bincount(counts.indices[start : start + _CELLS_AT_ONCE], minlength=len(n_with))
    idf = np.log((counts.shape[0] + 1) / np.maximum(n_with, 1), dtype=np.float32)
    return np.where(n_with > 1, idf, 0)


def key_terms(counts: csr_array, idf: NDArray[np.float32], rows: NDArray[np.intp]) -> Entries:
    """Give the most telling terms of each of these rows."""

    def of_chunk(chunk: NDArray[np.intp]) -> Entries:
        table = counts[chunk]
        weights = (strength(table.data) * idf.take(table.indices)).astype(np.float32)
        owners = np.repeat(np.arange(len(chunk)), np.diff(table.indptr))
        best = best_of_each(owners, weights, _N_KEY_TERMS)
        best = best[weights[best] > 0]
        return Entries(chunk[owners[best]], table.indices[best], weights[best])

    chunks = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    return _joined(map_on_cores(of_chunk, chunks))


def find_candidates(
    counts: csr_array,
    idf: NDArray[np.float32],
    keys: Entries,
    is_old: NDArray[np.bool_],
    time_ranks: NDArray[np.intp],
    days: NDArray[np.float32],
) -> NDArray[np.intp]:
    """Pair the new rows that have these `keys` with one another and with old rows.

    Returns an array of shape (2, n_pairs), whose first line holds new rows. A pair may recur.
    """
    old = _occurrences(counts, idf, keys.terms, is_old)
    rows, terms, weights = _joined([keys, old])
    order = np.argsort(terms.astype(np.int64) << 32 | time_ranks[rows])
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    rows, terms, weights = rows[order], terms[order], weights[order]
    steps = np.delete(np.arange(-_N_NEAREST_IN_TIME, _N_NEAREST_IN_TIME + 1), _N_NEAREST_IN_TIME)
    cuts = keys.rows.searchsorted(keys.rows[:: _ROWS_AT_ONCE * _N_KEY_TERMS])

    def of_chunk(chunk: NDArray[np.intp]) -> NDArray[np.intp]:
        near = (chunk[:, None] + steps).clip(0, len(rows) - 1)
        is_met = (terms[near] == terms[chunk, None]) & (near != chunk[:, None])
        near, asking = near[is_met], np.repeat(chunk, is_met.sum(axis=1))
        first = rows[chunk[0]]
        shared = csr_array(
            (weights[asking] * weights[near], (rows[asking] - first, rows[near])),
            shape=(rows[chunk[-1]] - first + 1, len(is_old)),
        ).tocoo()
        gaps = np.nan_to_num(abs(days[shared.row + first] - days[shared.col]))
        scores = shared.data / (1 + gaps / _HALF_AS_LIKELY_AFTER_DAYS)
        best = best_of_each(shared.row, scores, _N_CANDIDATES)
        return np.stack([shared.row[best] + first, shared.col[best]])

    found = map_on_cores(of_chunk, np.split(places[: len(keys.rows)], cuts)[1:])
    return np.hstack([np.empty((2, 0), np.intp), *found])


def best_of_each(
    owners: NDArray[np.integer], scores: NDArray[np.float32], n_best: int
) -> NDArray[np.intp]:
    """Give the places of each owner's highest scores. The earlier place wins a tie.

    The owners ascend and there are at most 2**16 different ones, and no score is negative.
    """
    if not len(owners):
        return np.empty(0, np.intp)
    # The high bits of a positive float sort as the float does, so one sort of integers is enough.
    ranks = 2**19 - 1 - (scores.view(np.int32) >> 12).astype(np.int64)
    places = np.arange(len(owners))
    numbered = np.cumsum(np.diff(owners, prepend=owners[0]) > 0, dtype=np.int64)
    packed = np.sort(numbered << 47 | ranks << 28 | places)
    is_best = np.ones(len(owners), np.bool_)
    is_best[n_best:] = owners[n_best:] != owners[:-n_best]
    return np.asarray(packed[is_best] & 2**28 - 1)


def _joined(parts: list[Entries]) -> Entries:
    return Entries(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def _occurrences(
    counts: csr_array, idf: NDArray[np.float32], terms: NDArray[np.int32], among: NDArray[np.bool_]
) -> Entries:
    is_wanted = np.zeros(len(idf), np.bool_)
    is_wanted[terms] = True
    cells = np.flatnonzero(is_wanted[counts.indices] if among.any() else [])
    rows = counts.indptr.searchsorted(cells, side="right") - 1
    cells, rows = cells[among[rows]], rows[among[rows]]
    found = counts.indices[cells]
    return Entries(rows, found, (strength(counts.data[cells]) * idf[found]).astype(np.float32))

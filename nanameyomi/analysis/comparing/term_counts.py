"""Counts terms in a set of articles, a block at a time, so that a million need little memory."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from clustering.weighting import article_frequency
from nanameyomi.analysis.snapshot import Snapshot, cached_in_snapshot

Rows = NDArray[np.int64]

_BLOCK_SIZE = 20_000  # articles


def n_articles_with(snapshot: Snapshot, rows: Rows) -> NDArray[np.int32]:
    """Count, for every term, how many of these articles have it. The answer is cached."""
    is_counted = np.zeros(snapshot.terms.counts.shape[0], np.bool_)
    is_counted[rows] = True
    return _count_articles(snapshot, np.packbits(is_counted).tobytes())


def counts_of(snapshot: Snapshot, rows: Rows, terms: Sequence[int]) -> csr_array:
    """Give how often each of these ascending rows has each of a few terms."""
    return vstack([block[:, terms] for block in _blocks(snapshot, rows)], format="csr")


def presence(snapshot: Snapshot, rows: Rows, terms: Sequence[int]) -> csr_array:
    """Do as `counts_of` does, with a 1 in place of every count."""
    return counts_of(snapshot, rows, terms).sign().astype(np.int32)


@cached_in_snapshot
def _count_articles(snapshot: Snapshot, packed_mask: bytes) -> NDArray[np.int32]:
    total = np.zeros(snapshot.terms.counts.shape[1], np.int32)
    for block in _blocks(snapshot, np.flatnonzero(np.unpackbits(np.frombuffer(packed_mask, "B")))):
        total += article_frequency(block)
    return total


def _blocks(snapshot: Snapshot, rows: Rows) -> Iterator[csr_array]:
    for start in range(0, max(len(rows), 1), _BLOCK_SIZE):
        yield snapshot.terms.counts[rows[start : start + _BLOCK_SIZE]]

"""Counts as the strengths that `topic` rules multiply, and as TF-IDF vectors."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

_CELLS_AT_ONCE = 2**16  # `frexp` takes three times the room of its result


def strength(counts: NDArray[np.integer]) -> NDArray[np.int32]:
    """1 for one occurrence, 2 for two or three, 3 for four to seven, and so on; 0 for none.

    Being whole numbers, like the weights, they give scores that a reader can check exactly.
    """
    return np.asarray(np.frexp(counts)[1])


def strengths(counts: csr_array) -> csr_array:
    """A float32 matrix, in which sums of whole numbers are exact up to 2**24."""
    values = np.empty(counts.nnz, np.float32)
    for start in range(0, counts.nnz, _CELLS_AT_ONCE):
        span = slice(start, start + _CELLS_AT_ONCE)
        values[span] = strength(counts.data[span])
    return with_values(counts, values)


def merit(mean: NDArray[np.floating], mean_around: NDArray[np.floating]) -> NDArray[np.floating]:
    """A keyword describes a branch if it is strong there, and stronger than in the whole node."""
    return np.asarray(mean * np.log(np.maximum(mean / np.maximum(mean_around, 1e-12), 1)))


def with_values(matrix: csr_array, values: NDArray[np.float32]) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def article_frequency(matrix: csr_array) -> NDArray[np.intp]:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def rarity(n_articles_with: NDArray[np.intp], n_articles: int) -> NDArray[np.float32]:
    """Inverse document frequency."""
    return np.log((n_articles + 1) / np.maximum(n_articles_with, 1)).astype(np.float32)


def unit_vectors(strengths: csr_array, rarity: NDArray[np.float32]) -> csr_array:
    """TF-IDF rows of length 1; empty rows stay empty."""
    values = strengths.data * rarity.take(strengths.indices)
    n_terms = np.diff(strengths.indptr)
    filled = n_terms > 0
    lengths = np.sqrt(np.add.reduceat(values * values, strengths.indptr[:-1][filled]))
    values /= np.repeat(lengths, n_terms[filled])
    return with_values(strengths, values)

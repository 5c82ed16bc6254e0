"""Turns counts into the strengths that `topic` rules multiply, and into TF-IDF vectors."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

_CELLS_AT_ONCE = 2**16  # `frexp` takes three times the room of its result
_CELLS_COUNTED_AT_ONCE = 2**23  # `bincount` copies its input to 64 bits


def strength(counts: NDArray[np.integer]) -> NDArray[np.int32]:
    """Give 0 for no occurrence, 1 for one, 2 for two or three, 3 for four to seven, and so on.

    Being whole numbers, like the weights, they give scores that a reader can check exactly.
    """
    return np.asarray(np.frexp(counts)[1])


def strengths(counts: csr_array, dtype: type[np.number] = np.float32) -> csr_array:
    """Give each cell's strength. A float32's whole-number sums are exact up to 2**24."""
    values = np.empty(counts.nnz, dtype)
    for start in range(0, counts.nnz, _CELLS_AT_ONCE):
        span = slice(start, start + _CELLS_AT_ONCE)
        values[span] = strength(counts.data[span])
    return with_values(counts, values)


def keyword_score(
    mean: NDArray[np.floating], mean_around: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Score how well terms describe a branch: by being strong in it, and weaker around it."""
    return np.asarray(mean * np.log(np.maximum(mean / np.maximum(mean_around, 1e-12), 1)))


def with_values(matrix: csr_array, values: NDArray[np.number]) -> csr_array:
    """Make a matrix with the same cells and other values, sharing the indices."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def article_frequency(matrix: csr_array) -> NDArray[np.intp]:
    frequency = np.zeros(matrix.shape[1], np.intp)
    for start in range(0, matrix.nnz, _CELLS_COUNTED_AT_ONCE):
        terms = matrix.indices[start : start + _CELLS_COUNTED_AT_ONCE]
        frequency += np.bincount(terms, minlength=len(frequency))
    return frequency


def idf(n_articles_with: NDArray[np.intp], n_articles: int) -> NDArray[np.float32]:
    """Give each term's inverse document frequency, which is higher the rarer the term is."""
    return np.log((n_articles + 1) / np.maximum(n_articles_with, 1)).astype(np.float32)


def unit_vectors(strengths: csr_array, idf: NDArray[np.float32]) -> csr_array:
    """Make TF-IDF rows of length 1. Empty rows stay empty."""
    values = strengths.data * idf.take(strengths.indices)
    n_terms = np.diff(strengths.indptr)
    filled = n_terms > 0
    lengths = np.sqrt(np.add.reduceat(values * values, strengths.indptr[:-1][filled]))
    values /= np.repeat(lengths, n_terms[filled])
    return with_values(strengths, values)

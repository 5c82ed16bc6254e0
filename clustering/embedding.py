"""Turns a node's articles into short dense vectors, which lie close if the articles are alike."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Dense = NDArray[np.float32]

_OVERSAMPLING = 8
# Principal axes are brought halfway to equal strength, or the first few alone would decide.
_DAMPING = 0.5
# A hint that is fully trusted counts for this many times as much as the article's own terms.
_HINT_PULL = 6
# A hint's mean is taken as if this many average articles also had it, so rare hints say little.
_HINT_PRIOR = 10
# A hint's articles must be this many times as alike as a random set to pull at all.
_HINT_CHANCE_FACTOR = 2


def embed(
    vectors: csr_array, n_dimensions: int, n_iterations: int, rng: np.random.Generator
) -> Dense:
    """Give rows of length 1 along the main axes on which the articles' terms differ.

    This is latent semantic analysis, by subspace iteration.
    """
    transposed = vectors.T
    width = min(n_dimensions + _OVERSAMPLING, vectors.shape[0])
    basis = _centred(rng.standard_normal((vectors.shape[0], width), np.float32))
    for _ in range(n_iterations):
        basis = _orthonormal(_centred(vectors @ (transposed @ basis)))
    axes = _orthonormal(transposed @ basis)[:, :n_dimensions]
    return unit_rows(_centred(vectors @ axes))


def principal_components(rows: Dense, n_dimensions: int) -> Dense:
    """Give rows of length 1 along the main axes of some dense rows. Rows of zeros stay zero."""
    is_known = rows.any(axis=1, keepdims=True)
    if not is_known.any():
        return rows[:, :0]
    rows = unit_rows(rows)
    rows = (rows - rows.sum(axis=0) / np.float32(is_known.sum())) * is_known
    return unit_rows(_principal_axes(rows, _DAMPING, n_dimensions))


def blend(by_terms: Dense, by_meaning: Dense, meaning_share: float) -> Dense:
    """Set two embeddings side by side, so that a cosine is the weighted mean of their cosines."""
    parts = by_terms * (1 - meaning_share) ** 0.5, by_meaning * meaning_share**0.5
    return unit_rows(np.hstack(parts))


def follow_hints(points: Dense, hints: csr_array) -> Dense:
    """Move each point toward the mean of those that share its hints, if they share a subject."""
    n_sharing = hints.sum(axis=0)
    means = (hints.T @ _centred(points)) / (n_sharing + _HINT_PRIOR)[:, None]
    # The mean of n unrelated unit vectors has a squared length of 1/n.
    likeness = np.maximum(n_sharing * (means * means).sum(axis=1), _HINT_CHANCE_FACTOR)
    trust, weight = 1 - _HINT_CHANCE_FACTOR / likeness, np.sqrt(n_sharing)
    pull = hints @ (means * (trust * weight)[:, None]) / np.maximum(hints @ weight, 1)[:, None]
    return unit_rows(points + _HINT_PULL * pull)


def _orthonormal(matrix: Dense) -> Dense:
    """Return the left singular vectors, strongest first."""
    return _principal_axes(matrix, 1, matrix.shape[1])


def _principal_axes(matrix: Dense, damping: float, n_axes: int) -> Dense:
    """Project rows on their strongest axes, each divided by its strength to the power `damping`.

    The axes are found through the Gram matrix, since that is tiny.
    """
    energy, directions = np.linalg.eigh((matrix.T @ matrix).astype(float))
    kept = np.flatnonzero(energy > 1e-6 * energy.max(initial=0))[::-1][:n_axes]
    axes = directions[:, kept] / energy[kept] ** (damping / 2)
    return np.asarray(matrix @ axes.astype(np.float32))


def _centred(rows: Dense) -> Dense:
    return np.asarray(rows - rows.mean(axis=0))


def unit_rows(rows: Dense) -> Dense:
    """Scale each row to a length of 1, except rows of zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.asarray(rows / (lengths[:, None] + 1e-12), np.float32)

"""A node's articles as short dense vectors: latent semantic analysis by subspace iteration."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Dense = NDArray[np.float32]

_N_ITERATIONS = 2
_OVERSAMPLING = 8
_HINT_PULL = 3
# A hint's mean is taken as if this many average articles also had it, so rare hints say little.
_HINT_PRIOR = 10
# A hint's articles must be this many times as alike as a random set to pull at all.
_HINT_CHANCE_FACTOR = 2


def embed(vectors: csr_array, n_dimensions: int, rng: np.random.Generator) -> Dense:
    """Rows of unit length along the main axes on which the articles differ."""
    transposed = vectors.T
    width = min(n_dimensions + _OVERSAMPLING, vectors.shape[0])
    basis = _centred(rng.standard_normal((vectors.shape[0], width), np.float32))
    for _ in range(_N_ITERATIONS):
        basis = _orthonormal(_centred(vectors @ (transposed @ basis)))
    axes = _orthonormal(transposed @ basis)[:, :n_dimensions]
    return _unit(_centred(vectors @ axes))


def follow_hints(points: Dense, hints: csr_array) -> Dense:
    """Move each point toward the mean of those that share its hints, if they share a subject."""
    n_sharing = hints.sum(axis=0)
    means = (hints.T @ _centred(points)) / (n_sharing + _HINT_PRIOR)[:, None]
    # The mean of n unrelated unit vectors has a squared length of 1/n.
    likeness = np.maximum(n_sharing * (means * means).sum(axis=1), _HINT_CHANCE_FACTOR)
    trust, weight = 1 - _HINT_CHANCE_FACTOR / likeness, np.sqrt(n_sharing)
    pull = hints @ (means * (trust * weight)[:, None]) / np.maximum(hints @ weight, 1)[:, None]
    return _unit(points + _HINT_PULL * pull)


def _orthonormal(matrix: Dense) -> Dense:
    """The left singular vectors, strongest first. Through the Gram matrix, as it is tiny."""
    energy, directions = np.linalg.eigh((matrix.T @ matrix).astype(float))
    kept = np.flatnonzero(energy > 1e-6 * energy.max(initial=0))[::-1]
    return np.asarray(matrix @ (directions[:, kept] / np.sqrt(energy[kept])).astype(np.float32))


def _centred(rows: Dense) -> Dense:
    return np.asarray(rows - rows.mean(axis=0))


def _unit(rows: Dense) -> Dense:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-12), np.float32)

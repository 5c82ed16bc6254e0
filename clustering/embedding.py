"""A node's articles as short dense vectors: latent semantic analysis by subspace iteration."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

Dense = NDArray[np.float32]

_N_ITERATIONS = 2
_OVERSAMPLING = 8
_HINT_PULL = 2
# A hint's mean is taken as if this many average articles also had it, so rare hints say little.
_HINT_PRIOR = 10


def embed(
    vectors: csr_array, hints: csr_array | None, n_dimensions: int, rng: np.random.Generator
) -> Dense:
    """Rows of unit length along the main axes on which the articles differ."""
    adjust, adjust_transposed = _adjustment(hints)
    transposed = vectors.T
    width = min(n_dimensions + _OVERSAMPLING, vectors.shape[0])
    basis = rng.standard_normal((vectors.shape[0], width), np.float32)
    for _ in range(_N_ITERATIONS):
        basis = _orthonormal(adjust(vectors @ (transposed @ adjust_transposed(basis))))
    axes = _orthonormal(transposed @ adjust_transposed(basis))[:, :n_dimensions]
    points = adjust(vectors @ axes)
    return np.asarray(points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-12))


def _orthonormal(matrix: Dense) -> Dense:
    """The left singular vectors, strongest first. Through the Gram matrix, as it is tiny."""
    energy, directions = np.linalg.eigh((matrix.T @ matrix).astype(float))
    kept = np.flatnonzero(energy > 1e-6 * energy.max(initial=0))[::-1]
    return np.asarray(matrix @ (directions[:, kept] / np.sqrt(energy[kept])).astype(np.float32))


def _adjustment(hints: csr_array | None) -> tuple[Callable[[Dense], Dense], ...]:
    """A linear map on the articles, and its transpose.

    It centres them, then adds to each the mean of the articles that share its hints. Articles that
    share a hint but no subject have a mean near the centre, so such a hint changes nothing.
    """

    def centre(rows: Dense) -> Dense:
        return np.asarray(rows - rows.mean(axis=0))

    if hints is None or hints.nnz == 0:
        return centre, centre
    n_sharing = hints.sum(axis=0)
    weight = np.sqrt(n_sharing)
    pull = diags_array(_HINT_PULL / np.maximum(hints @ weight, 1))
    spread = pull @ hints @ diags_array(weight / (n_sharing + _HINT_PRIOR))

    def adjust(rows: Dense) -> Dense:
        rows = centre(rows)
        return np.asarray(rows + spread @ (hints.T @ rows))

    def adjust_transposed(rows: Dense) -> Dense:
        return centre(rows + hints @ (spread.T @ rows))

    return adjust, adjust_transposed

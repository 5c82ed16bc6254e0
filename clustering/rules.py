"""Turns clusters into weighted-keyword rules that reproduce them."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering.kernels import vector_kernel

Weights = NDArray[np.float32]  # (n_terms, n_branches), never negative

MAX_WEIGHT = 100
_SHORTLIST_FACTOR = 3
_N_EPOCHS = 3
_STEP = 6
# The mean winning score at the start, which sets how sure of itself the softmax is.
_INITIAL_SCORE = 8


def learn_rules(
    vectors: csr_array,
    labels: NDArray[np.int64],
    rarity: NDArray[np.float32],
    n_keywords: int,
    rng: np.random.Generator,
) -> Weights:
    """Whole-number weights on strengths, at most `n_keywords` for each cluster.

    A cluster starts with the terms on which its centroid most exceeds the others. Softmax
    regression then corrects their weights, and the terms that contribute least are dropped.
    """
    centroids = vectors.T @ np.eye(labels.max() + 1, dtype=np.float32)[labels]
    centroids /= np.linalg.norm(centroids, axis=0) + 1e-12
    weights = np.maximum(centroids - centroids.mean(axis=1, keepdims=True), 0)
    weights *= _INITIAL_SCORE / max(float((vectors @ weights).max(axis=1).mean()), 1e-6)
    merit = weights
    for n_kept in (_SHORTLIST_FACTOR * n_keywords, n_keywords):
        weights = weights * _is_among_best(merit, n_kept)
        visits = np.concatenate([rng.permutation(len(labels)) for _ in range(_N_EPOCHS)])
        _train(vectors.indptr, vectors.indices, vectors.data, labels, visits, weights)
        merit = weights * np.sqrt(centroids)
    # A row's length scales all its scores alike, so the winner is the same on plain strengths.
    weights *= rarity[:, None]
    return np.asarray(np.round(weights * (MAX_WEIGHT / max(float(weights.max()), 1e-6))))


def _is_among_best(merit: Weights, n_best: int) -> NDArray[np.bool_]:
    by_branch = np.ascontiguousarray(merit.T)
    mask = np.zeros(by_branch.shape, np.bool_)
    for branch_merit, branch_mask in zip(by_branch, mask, strict=True):
        useful = np.flatnonzero(branch_merit)
        branch_mask[useful[np.argsort(-branch_merit[useful], stable=True)[:n_best]]] = True
    return mask.T


@vector_kernel
def _train(
    row_offsets: NDArray[np.int32],
    terms: NDArray[np.int32],
    values: NDArray[np.float32],
    labels: NDArray[np.int64],
    visits: NDArray[np.int64],
    weights: Weights,
) -> None:
    """Stochastic gradient descent on the softmax loss, in place. A zero weight stays zero."""
    n_branches = weights.shape[1]
    score = np.empty(n_branches, np.float32)
    for row in visits:
        cells = range(row_offsets[row], row_offsets[row + 1])
        score[:] = 0
        for i in cells:
            for branch in range(n_branches):
                score[branch] += values[i] * weights[terms[i], branch]
        top, total = score.max(), 0.0
        for branch in range(n_branches):
            score[branch] = np.exp(score[branch] - top)
            total += score[branch]
        for branch in range(n_branches):
            error = (branch == labels[row]) - score[branch] / total
            if abs(error) < 0.05:  # most branches of most rows: not worth a pass
                continue
            for i in cells:
                weight = weights[terms[i], branch]
                if weight > 0:
                    weights[terms[i], branch] = max(weight + _STEP * error * values[i], 1e-6)

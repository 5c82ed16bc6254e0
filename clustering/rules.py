"""Turns clusters into weighted-keyword rules that reproduce them."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering.kernels import vector_kernel
from clustering.names import name_cells

Weights = NDArray[np.float32]  # (n_terms, n_branches), never negative

MAX_WEIGHT = 100
# The first round of training has this many times as many keywords as are kept in the end.
_SHORTLIST_FACTOR = 3
# A round passes over the articles until it has taken this many steps, but no more often than this.
_ENOUGH_STEPS, _MAX_EPOCHS = 1000, 3
_STEP = 6
# The mean winning score at the start, which sets how sure of itself the softmax is.
_INITIAL_SCORE = 8
# Most branches of most rows are this near their right probability, and are not worth an update.
_SMALL_ERROR = 0.05


def learn_rules(
    vectors: csr_array,
    labels: NDArray[np.int64],
    names: NDArray[np.int64],
    idf: NDArray[np.float32],
    n_keywords: int,
    rng: np.random.Generator,
) -> Weights:
    """Learn whole-number weights on strengths, for at most `n_keywords` terms a cluster.

    A cluster starts with the terms on which its centroid most exceeds the others. Softmax
    regression then corrects their weights, and the terms that contribute least are dropped. The
    terms of its name always stay. Rows with a negative label are in no cluster.
    """
    members = np.flatnonzero(labels >= 0)
    centroids = vectors.T @ (labels[:, None] == np.arange(len(names))).astype(np.float32)
    centroids /= np.linalg.norm(centroids, axis=0) + 1e-12
    # The node's mean counts as one more centroid, so that a lone group has something to exceed.
    overall = vectors.sum(axis=0)
    usual = (centroids.sum(axis=1) + overall / np.linalg.norm(overall)) / (len(names) + 1)
    weights = np.maximum(centroids - usual[:, None], 0)
    in_names = name_cells(names)
    weights *= _INITIAL_SCORE / max(float((vectors @ weights).max(axis=1).mean()), 1e-6)
    scores, n_epochs = weights, min(1 + _ENOUGH_STEPS // len(members), _MAX_EPOCHS)
    for n_kept in (_SHORTLIST_FACTOR * n_keywords, n_keywords):
        weights = weights * _is_among_best(scores, n_kept)
        visits = np.concatenate([rng.permutation(members) for _ in range(n_epochs)])
        _train(vectors.indptr, vectors.indices, vectors.data, labels, visits, weights)
        scores = weights * np.sqrt(centroids)
    # A row's length scales all its scores alike, so the winner is the same on plain strengths.
    weights *= idf[:, None]
    weights = np.round(weights * (MAX_WEIGHT / max(float(weights.max()), 1e-6)))
    weights[in_names] = np.maximum(weights[in_names], 1)
    return np.asarray(weights)


def _is_among_best(scores: Weights, n_best: int) -> NDArray[np.bool_]:
    by_branch = np.ascontiguousarray(scores.T)
    mask = np.zeros(by_branch.shape, np.bool_)
    for branch_scores, branch_mask in zip(by_branch, mask, strict=True):
        useful = np.flatnonzero(branch_scores)
        branch_mask[useful[np.argsort(-branch_scores[useful], stable=True)[:n_best]]] = True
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
    """Lower the softmax loss by stochastic gradient descent, in place. A zero weight stays zero."""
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
            if abs(error) < _SMALL_ERROR:
                continue
            for i in cells:
                weight = weights[terms[i], branch]
                if weight > 0:
                    weights[terms[i], branch] = max(weight + _STEP * error * values[i], 1e-6)

"""Improves the clusters that k-means found, in the two ways in which its model fits texts badly.

It takes every direction for equally telling, and it sees the words only through a few axes.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering.embedding import Dense, unit_rows
from clustering.kmeans import Labels, refine

_WHITENING_ROUNDS, _WORD_ROUNDS = 3, 8
# This share of the mean variance is added to each, or the quietest directions would decide alone.
_SHRINKAGE = 0.3
# A cluster's words are counted as if it had so many average articles too.
_PRIOR_ARTICLES = 20
# Beside a cosine, a text's mean log likelihood counts for this times the root of its length.
_WORD_WEIGHT = 0.05


def refine_clusters(points: Dense, vectors: csr_array, labels: Labels) -> Labels:
    """Move articles to better clusters. `vectors` are their TF-IDF rows, and none is empty."""
    n_clusters, whitened = int(labels.max()) + 1, points
    for _ in range(_WHITENING_ROUNDS):
        members = _membership(labels, n_clusters)
        whitened = _whiten(points, members)
        labels = refine(whitened, unit_rows(members.T @ whitened))[0]
    shares = csr_array(vectors.multiply(1 / vectors.sum(axis=1)[:, None]))
    weights = _WORD_WEIGHT * np.sqrt(np.diff(shares.indptr))[:, None]
    for _ in range(_WORD_ROUNDS):
        members = _membership(labels, n_clusters)
        cosines = whitened @ unit_rows(members.T @ whitened).T
        moved = (cosines + weights * log_likelihoods(shares, labels, n_clusters)).argmax(axis=1)
        if len(np.unique(moved)) < len(np.unique(labels)):
            break  # A few articles can hardly outweigh the prior, but their cluster was asked for.
        labels = moved
    return labels


def log_likelihoods(shares: csr_array, labels: Labels, n_clusters: int) -> NDArray[np.floating]:
    """Give each row's mean log likelihood under each cluster's words, as naive Bayes would.

    Rows sum to 1. A row is left out of its own cluster, where its rare words would always hold it.
    """
    members = _membership(labels, n_clusters)
    prior = _PRIOR_ARTICLES * shares.sum(axis=0) / len(labels) + 1e-9
    totals, sizes = shares.T @ members, members.sum(axis=0) + _PRIOR_ARTICLES
    found = np.asarray(shares @ np.log((totals + prior[:, None]) / sizes))
    own = np.repeat(labels, np.diff(shares.indptr))
    of_others = np.maximum(totals[shares.indices, own] - shares.data, 0) + prior[shares.indices]
    cells = shares.data * np.log(of_others / (sizes[own] - 1))
    found[np.arange(len(labels)), labels] = np.add.reduceat(cells, shares.indptr[:-1])
    return found


def _whiten(points: Dense, members: Dense) -> Dense:
    """Shrink the directions in which the clusters vary inside, as discriminant analysis does."""
    means = members.T @ points / np.maximum(members.sum(axis=0), 1)[:, None]
    deviations = points - members @ means
    variances, directions = np.linalg.eigh((deviations.T @ deviations).astype(float))
    usual = variances.sum() / max(len(variances), 1)  # Equal articles have no dimensions at all.
    scales = np.sqrt(np.abs(variances) + _SHRINKAGE * usual + 1e-6)
    return unit_rows((points - points.mean(axis=0)) @ (directions / scales).astype(np.float32))


def _membership(labels: Labels, n_clusters: int) -> Dense:
    return np.asarray(labels[:, None] == np.arange(n_clusters), np.float32)

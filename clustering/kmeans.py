"""Spherical k-means by Hartigan's method, on a few dozen dense dimensions.

Hartigan's method moves one point at a time and discounts the point's pull on its own cluster.
On small nodes that finds much better partitions than reassigning all points at once.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Points = NDArray[np.float32]
Labels = NDArray[np.int64]

_POINTS_PER_START = 4000
_MAX_PASSES = 12


def cluster(points: Points, n_clusters: int, n_starts: int, rng: np.random.Generator) -> Labels:
    """Labels for points of unit length: the best of several starts on a sample, then refined."""
    sample = points[rng.permutation(len(points))[:_POINTS_PER_START]]
    best_sums, best_fit = sample[:1], -1.0
    for _ in range(n_starts):
        _, sums = _refine(sample, _seed(sample, rng.random(n_clusters)))
        fit = float(np.linalg.norm(sums, axis=1).sum())
        if fit > best_fit:
            best_sums, best_fit = sums, fit
    labels: Labels = _refine(points, best_sums)[0]
    return labels


@njit(cache=True, nogil=True, fastmath=True)
def _seed(points: Points, draws: NDArray[np.float64]) -> Points:
    """k-means++: each centre is a point, drawn in proportion to its distance from the others."""
    centres = np.zeros((len(draws), points.shape[1]), np.float32)
    distance = np.ones(len(points))
    total = float(len(points))
    for centre in range(len(draws)):
        chosen, remaining = 0, draws[centre] * total - distance[0]
        while remaining > 0 and chosen < len(points) - 1:
            chosen += 1
            remaining -= distance[chosen]
        _add(centres, centre, points, chosen, 1)
        total = 0.0
        for i in range(len(points)):
            distance[i] = min(distance[i], max(0.0, 1.0 - _dot(points, i, centres, centre)))
            total += distance[i]
    return centres


@njit(cache=True, nogil=True, fastmath=True)
def _refine(points: Points, centres: Points) -> tuple[Labels, Points]:
    """Maximise the total length of the clusters' sums. Returns the labels and those sums."""
    n_points, n_clusters = len(points), len(centres)
    labels = np.zeros(n_points, np.int64)
    sums = np.zeros(centres.shape, np.float32)
    length = np.empty(n_clusters)
    for c in range(n_clusters):
        length[c] = np.sqrt(_dot(centres, c, centres, c)) + 1e-9
    for i in range(n_points):
        nearest = -np.inf
        for c in range(n_clusters):
            similarity = _dot(points, i, centres, c) / length[c]
            if similarity > nearest:
                labels[i], nearest = c, similarity
        _add(sums, labels[i], points, i, 1)
    for c in range(n_clusters):
        length[c] = np.sqrt(_dot(sums, c, sums, c))

    for _ in range(_MAX_PASSES):
        n_moved = 0
        for i in range(n_points):
            own = best = labels[i]
            best_gain = -np.inf
            for c in range(n_clusters):
                # How much longer the cluster's sum is with this point than without it.
                sign = -1.0 if c == own else 1.0
                other = length[c] ** 2 + 2 * sign * _dot(points, i, sums, c) + 1
                gain = sign * (np.sqrt(max(other, 0.0)) - length[c]) + (1e-4 if c == own else 0)
                if gain > best_gain:
                    best, best_gain = c, gain
            if best != own:
                labels[i] = best
                n_moved += 1
                for c, step in ((own, -1), (best, 1)):
                    _add(sums, c, points, i, step)
                    length[c] = np.sqrt(_dot(sums, c, sums, c))
        if n_moved <= n_points // 200:
            break
    return labels, sums


@njit(fastmath=True, inline="always")
def _dot(a: Points, i: int, b: Points, j: int) -> np.float32:
    total = np.float32(0)
    for d in range(a.shape[1]):
        total += a[i, d] * b[j, d]
    return total


@njit(fastmath=True)
def _add(sums: Points, cluster: int, points: Points, i: int, sign: int) -> None:
    for d in range(points.shape[1]):
        sums[cluster, d] += sign * points[i, d]

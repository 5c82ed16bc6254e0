"""Spherical k-means by Hartigan's method, on a few dozen dense dimensions.

Hartigan's method moves one point at a time and discounts the point's pull on its own cluster.
On small nodes that finds much better partitions than reassigning all points at once.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.kernels import vector_kernel

Points = NDArray[np.float32]
Labels = NDArray[np.int64]

# Good centres are searched for among this many points, and the others then join them.
_SEARCH_SAMPLE = 4000
_MAX_PASSES = 12
# A point stays unless it gains more than rounding could explain.
_INERTIA = 1e-4
# The clusters have settled when a pass moves no more than one point in this many.
_SETTLED = 200


def cluster(points: Points, n_clusters: int, n_swaps: int, rng: np.random.Generator) -> Labels:
    """Give each point, which has a length of 1, the number of its cluster.

    Moving points cannot mend a start that put two centres in one subject and none in another.
    So, on a sample, each centre in turn is tried in a new place, and kept there if all fits better.
    """
    sample = points[rng.permutation(len(points))[:_SEARCH_SAMPLE]]
    centres = np.zeros((n_clusters, points.shape[1]), np.float32)
    for centre in range(n_clusters):
        centres[centre] = _draw_distant(sample, centres, rng)
    centres, fit = _settle(sample, centres)
    for swap in range(n_swaps):
        moved = centres.copy()
        moved[swap % n_clusters] = _draw_distant(sample, centres, rng)
        moved, moved_fit = _settle(sample, moved)
        if moved_fit > fit:
            centres, fit = moved, moved_fit
    return refine(points, centres)[0]


def _draw_distant(points: Points, centres: Points, rng: np.random.Generator) -> Points:
    """Draw a point in proportion to its distance from the nearest centre, as k-means++ does."""
    distance = np.cumsum(np.maximum(1 - (centres @ points.T).max(axis=0), 0), dtype=float)
    return np.asarray(points[np.searchsorted(distance, rng.random() * distance[-1])])


def _settle(points: Points, centres: Points) -> tuple[Points, float]:
    """Return better centres and their fit, which is the sum of the points' cosines with them."""
    sums = refine(points, centres)[1]
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return sums / (lengths + 1e-12), float(lengths.sum())


def refine(points: Points, centres: Points) -> tuple[Labels, Points]:
    """Start from some centres, and return the points' labels and the clusters' sums."""
    labels = (points @ centres.T).argmax(axis=1)
    sums = np.zeros_like(centres)
    _move_points(points, labels, sums)
    return labels, sums


@vector_kernel
def _move_points(points: Points, labels: Labels, sums: Points) -> None:
    """Relabel points to maximise the total length of the clusters' sums, which it fills in."""
    length = np.zeros(len(sums))
    for i in range(len(points)):
        length[labels[i]] = _add(sums, labels[i], points, i, 1)
    for _ in range(_MAX_PASSES):
        n_moved = 0
        for i in range(len(points)):
            current = best = labels[i]
            best_gain = -2.0
            for cluster in range(len(sums)):
                dot = np.float32(0)
                for d in range(points.shape[1]):
                    dot += points[i, d] * sums[cluster, d]
                # How much longer the cluster's sum is with this point than without it.
                sign = -1.0 if cluster == current else 1.0
                changed = np.sqrt(max(length[cluster] ** 2 + 2 * sign * dot + 1, 0.0))
                gain = sign * (changed - length[cluster]) + _INERTIA * (cluster == current)
                if gain > best_gain:
                    best, best_gain = cluster, gain
            if best != current:
                labels[i] = best
                length[current] = _add(sums, current, points, i, -1)
                length[best] = _add(sums, best, points, i, 1)
                n_moved += 1
        if n_moved <= len(points) // _SETTLED:
            break


@vector_kernel
def _add(sums: Points, cluster: int, points: Points, i: int, sign: int) -> float:
    """Add a point to a cluster's sum, or take it out. Returns the sum's new length."""
    square = 0.0
    for d in range(points.shape[1]):
        sums[cluster, d] += sign * points[i, d]
        square += sums[cluster, d] ** 2
    return float(np.sqrt(square))

"""Orders articles by how well they stand for their group."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting


def most_typical_first(
    counts: csr_array, rarity: NDArray[np.float32], group: NDArray[np.int64]
) -> NDArray[np.intp]:
    """The rows by falling similarity to the others in their group. The groups take turns."""
    vectors = weighting.unit_vectors(weighting.strengths(counts), rarity)
    by_group = np.argsort(group, stable=True)
    turn = np.empty(len(group), np.intp)
    for rows in np.split(by_group, np.flatnonzero(np.diff(group[by_group])) + 1):
        members = vectors[rows]
        similarity = members @ members.sum(axis=0)
        turn[rows[np.argsort(-similarity, stable=True)]] = np.arange(len(rows))
    return np.lexsort((group, turn))

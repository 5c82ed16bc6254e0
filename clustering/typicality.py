"""Orders articles by how well they stand for their group."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting

# So many evenly spaced articles give the corpus's mean vector, and the terms' rarity.
_MEAN_SAMPLE, _RARITY_SAMPLE = 5000, 50_000
# Nobody reads further down a list. A larger group ranks so many, and the others follow.
_MAX_RANKED = 10_000

Cosines = NDArray[np.floating]


class Typicality:
    """An article is typical as far as it resembles its group more than it does the corpus."""

    def __init__(self, counts: csr_array) -> None:
        self._counts = counts
        n_articles = counts.shape[0]
        step = 1 + n_articles // _RARITY_SAMPLE
        sample = counts[np.arange(0, n_articles, step)] if step > 1 else counts
        self.rarity = weighting.rarity(weighting.article_frequency(sample), sample.shape[0])
        self._mean = self._vectors(np.arange(0, n_articles, 1 + n_articles // _MEAN_SAMPLE)).mean(0)

    def rank(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """The rows, most typical first; the earlier row on a tie."""
        if not len(rows):
            return rows
        spaced = slice(0, None, 1 + len(rows) // _MAX_RANKED)
        rows, others = rows[spaced], np.delete(rows, spaced)
        vectors = self._vectors(rows)
        contrast = vectors.mean(axis=0) - self._mean
        return np.append(rows[np.lexsort((rows, -(vectors @ contrast)))], others)

    def fit(self, members: NDArray[np.int64], others: NDArray[np.int64]) -> tuple[Cosines, Cosines]:
        """The cosines of a group's members, and of other rows, with the group.

        A member is compared with the group without it, or it would always fit better.
        """
        vectors = self._vectors(members)
        total = vectors.sum(axis=0)
        with_total, own = vectors @ total, np.diff(vectors.indptr) > 0
        rest = np.sqrt(np.maximum(total @ total - 2 * with_total + own, 1e-6))
        length = max(float(np.linalg.norm(total)), 1e-3)
        return (with_total - own) / rest, self._vectors(others) @ total / length

    def _vectors(self, rows: NDArray[np.int64]) -> csr_array:
        return weighting.unit_vectors(weighting.strengths(self._counts[rows]), self.rarity)

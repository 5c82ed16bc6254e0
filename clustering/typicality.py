"""Orders articles by how well they stand for their group."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting

# The corpus's mean vector is taken from this many evenly spaced articles.
_MEAN_SAMPLE = 5000


class Typicality:
    """An article is typical as far as it resembles its group more than it does the corpus."""

    def __init__(self, counts: csr_array) -> None:
        self._counts = counts
        n_articles = counts.shape[0]
        self._rarity = weighting.rarity(weighting.article_frequency(counts), n_articles)
        self._mean = self._vectors(np.arange(0, n_articles, 1 + n_articles // _MEAN_SAMPLE)).mean(0)

    def rank(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """The rows, most typical first; the earlier row on a tie."""
        vectors = self._vectors(rows)
        contrast = vectors.mean(axis=0) - self._mean
        return rows[np.lexsort((rows, -(vectors @ contrast)))]

    def _vectors(self, rows: NDArray[np.int64]) -> csr_array:
        return weighting.unit_vectors(weighting.strengths(self._counts[rows]), self._rarity)

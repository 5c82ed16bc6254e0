"""Measures how well articles stand for their group, and how well a group holds together."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting

# So many evenly spaced articles give the corpus's mean vector, and the terms' idf.
_MEAN_SAMPLE, _IDF_SAMPLE = 5000, 50_000
# Nobody reads further down a list. A larger group ranks so many, and the others follow.
MAX_RANKED = 10_000

Cosines = NDArray[np.floating]
Integers = NDArray[np.int64]


class Typicality:
    """An article is typical as far as it resembles its group more than it does the corpus."""

    def __init__(self, counts: csr_array) -> None:
        self._counts = counts
        n_articles = counts.shape[0]
        step = 1 + n_articles // _IDF_SAMPLE
        sample = counts[np.arange(0, n_articles, step)] if step > 1 else counts
        self.idf = weighting.idf(weighting.article_frequency(sample), sample.shape[0])
        self._mean = self._vectors(np.arange(0, n_articles, 1 + n_articles // _MEAN_SAMPLE)).mean(0)

    def rank(self, rows: Integers) -> Integers:
        """Order the rows from the most typical. The earlier row wins a tie."""
        if not len(rows):
            return rows
        spaced = slice(0, None, 1 + len(rows) // MAX_RANKED)
        rows, others = rows[spaced], np.delete(rows, spaced)
        vectors = self._vectors(rows)
        contrast = vectors.mean(axis=0) - self._mean
        return np.append(rows[np.lexsort((rows, -(vectors @ contrast)))], others)

    def fit(self, members: Integers, others: Integers) -> tuple[Cosines, Cosines]:
        """Return the cosines of a group's members with the group, and those of some other rows.

        A member is compared with the group without it, or it would always fit better.
        """
        vectors = self._vectors(members)
        total = vectors.sum(axis=0)
        with_total, with_itself = vectors @ total, np.diff(vectors.indptr) > 0
        rest = np.sqrt(np.maximum(total @ total - 2 * with_total + with_itself, 1e-6))
        length = max(float(np.linalg.norm(total)), 1e-3)
        return (with_total - with_itself) / rest, self._vectors(others) @ total / length

    def cohesion(self, rows: Integers) -> float:
        """Return the mean cosine between two of these rows. There must be at least two."""
        vectors = self._vectors(rows)
        sums = np.bincount(np.unique(vectors.indices, return_inverse=True)[1], vectors.data)
        return float(sums @ sums - vectors.data @ vectors.data) / (len(rows) * (len(rows) - 1))

    def _vectors(self, rows: Integers) -> csr_array:
        return weighting.unit_vectors(weighting.strengths(self._counts[rows]), self.idf)


def in_proportion(ranked: Integers, groups: Integers) -> Integers:
    """Reorder ranked rows so that any first few of them show each group by its size.

    Without this the tightest group would fill the top, since its articles resemble each other most.
    Groups of six and three rows come as A B A A B A A B A, each in its given order.
    """
    sizes = np.bincount(groups)
    places = np.empty(len(ranked))
    starts = np.repeat(np.cumsum(sizes) - sizes, sizes)
    places[np.argsort(groups, stable=True)] = np.arange(len(ranked)) - starts
    return ranked[np.argsort((places + 0.5) / sizes[groups], stable=True)]

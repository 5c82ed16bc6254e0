"""Carries articles from the leaves that the rules chose to those that an editor's changes choose.

Stored articles and new texts go through the same transfers, so `classify` agrees with a batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from nanameyomi.analysis.contents import Contents
from nanameyomi.storage.edit_records import Edit

Integers = NDArray[np.int64]

# A later article follows a moved one from this TF-IDF cosine. Most pairs that are so alike report
# one event, so a move carries its close follow-ups and leaves the rest of the subject alone.
_MIN_LIKENESS = 0.4
_IDF_SAMPLE = 50_000
# Taking rows out of the counts costs more than taking columns once they are this share of all.
_MANY_ROWS = 0.1


def having_any(counts: csr_array, rows: Integers, terms: Sequence[int]) -> NDArray[np.bool_]:
    """Say of each of these rows whether it has one of the terms."""
    is_many = len(rows) > _MANY_ROWS * counts.shape[0]
    cells = counts[:, [*terms]][rows] if is_many else counts[rows][:, [*terms]]
    return np.asarray(np.diff(cells.indptr) > 0)


class Placement:
    """Some rows of a table of counts, and the leaf in which each lies so far.

    Args:
        counts: The corpus's counts if `are_stored`, and otherwise those of new texts.
        leaves: The ids of `BranchLayout`.
    """

    def __init__(
        self, counts: csr_array, rows: Integers, leaves: Integers, *, are_stored: bool
    ) -> None:
        self.counts, self.rows, self.are_stored = counts, rows, are_stored
        self.leaves = leaves.copy()
        self.is_moved = np.zeros(len(rows), np.bool_)  # no keyword takes such an article away

    def places_in(self, leaves: Sequence[int]) -> Integers:
        return np.flatnonzero(np.isin(self.leaves, leaves))


@dataclass(frozen=True)
class Handover:
    """Empties a leaf that is getting branches into its new Other."""

    source: int
    target: int

    def apply(self, placement: Placement) -> Integers:
        """Carry articles over, and return their places in the `placement`."""
        placement.leaves[places := placement.places_in([self.source])] = self.target
        return places


@dataclass(frozen=True)
class KeywordTransfer:
    """Takes from some leaves the articles that have a term of each of the `required` lists."""

    edit: Edit
    sources: list[int]
    required: tuple[tuple[int, ...], ...]
    target: int

    def apply(self, placement: Placement) -> Integers:
        places = placement.places_in(self.sources)
        places = places[~placement.is_moved[places]]
        for terms in self.required:
            places = places[having_any(placement.counts, placement.rows[places], terms)]
        placement.leaves[places] = self.target
        return places


class Likeness:
    """Compares articles by weights that no batch changes, so that none changes who follows whom."""

    def __init__(self, contents: Contents) -> None:
        self._counts, self._n_fitted = contents.terms.counts, contents.entry.build.n_fitted

    def cosines(self, row: int, counts: csr_array) -> NDArray[np.floating]:
        """Compare a stored article with each row of `counts`."""
        cosines = self._vectors(counts) @ self._vectors(self._counts[[row]]).toarray()[0]
        return np.asarray(cosines)

    def _vectors(self, counts: csr_array) -> csr_array:
        return weighting.unit_vectors(weighting.strengths(counts), self._idf)

    @cached_property
    def _idf(self) -> NDArray[np.float32]:
        sample = self._counts[np.arange(0, self._n_fitted, 1 + self._n_fitted // _IDF_SAMPLE)]
        return weighting.idf(weighting.article_frequency(sample), sample.shape[0])


@dataclass(frozen=True)
class ArticleTransfer:
    """Takes a moved article, its rewrites, and the articles very like it that came after the move.

    Those that were already there stay: the editor could see them, and did not move them.
    """

    edit: Edit
    row: int  # of the version that stands for the article now
    rewrites: Integers  # that row and the others of its rewrite group
    likeness: Likeness
    target: int

    def apply(self, placement: Placement) -> Integers:
        rows, is_taken = placement.rows, np.zeros(len(placement.rows), np.bool_)
        later = np.arange(len(rows))
        if placement.are_stored:
            is_taken = np.isin(rows, self.rewrites)
            later = later[rows >= self.edit.places[0].n_rows]
        if len(later):
            cosines = self.likeness.cosines(self.row, placement.counts[rows[later]])
            is_taken[later] |= cosines >= _MIN_LIKENESS
        placement.leaves[is_taken], placement.is_moved[is_taken] = self.target, True
        return np.flatnonzero(is_taken)


Transfer = Handover | KeywordTransfer | ArticleTransfer

"""Ranks articles by their resemblance to a text.

A first pass is BM25 with the text's words. The second weighs each word by its idf among the
nearest articles too: what all of them say, such as 震度 in earthquake reports, cannot tell which
is the same story.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from language.postings import SearchWords
from language.strings import offsets_of
from nanameyomi.search.index import BM25Params, SearchIndex, best_rows

_NEAREST = 100  # how many articles the second pass scores again
_BM25 = BM25Params(k1=2.0, b=0.9)
_REPEAT_POWER = 0.7  # a word that the text repeats weighs more, but less than in proportion
# A word in a greater share of a large corpus costs most of the time, and tells little.
_MAX_SHARE = 0.15


class Neighbour(NamedTuple):
    row: int
    score: float  # about 1 for the text itself


@dataclass(frozen=True)
class Probe:
    """A text's distinct words with their weights, ready to be compared with the articles."""

    keys: NDArray[np.uint64]
    weights: NDArray[np.float32]
    self_impacts: NDArray[np.float32]  # as if it were an article

    @classmethod
    def of(cls, index: SearchIndex, words: SearchWords, is_counted: NDArray[np.bool_]) -> Self:
        keys, first, word, counts = np.unique(
            words.key[is_counted], return_index=True, return_inverse=True, return_counts=True
        )
        n_with = index.n_articles_with(keys)
        kinds = words.weight[is_counted][first]
        weights = (index.idf(n_with) + 1) * kinds * counts**_REPEAT_POWER
        emphasis = np.bincount(word, words.emphasis[is_counted])
        impacts = emphasis / (emphasis + index.half_count(len(words.key), _BM25))
        kept = n_with <= max(_MAX_SHARE * len(index), _NEAREST)
        if not np.any(kept & (n_with > 0)):
            kept[:] = True
        return cls(keys[kept], weights[kept].astype(np.float32), impacts[kept].astype(np.float32))


def nearest(
    index: SearchIndex,
    probe: Probe,
    n: int,
    is_allowed: NDArray[np.bool_],
    among: NDArray[np.int64] | None = None,
) -> list[Neighbour]:
    """Find the `n` nearest allowed articles that share a word with the probe.

    If `among` gives ascending rows, only those are compared.
    """
    impacts = index.impacts(probe.keys, _BM25, among)
    scores = probe.weights @ impacts
    near = best_rows(scores, np.flatnonzero((scores > 0) & is_allowed), max(n, _NEAREST))

    # Only the first hundred decide the idf, so that asking for more changes no score.
    impacts = impacts[:, near]
    n_near_with = np.diff(offsets_of(impacts.indices < _NEAREST)[impacts.indptr])
    local_idf = 1 + np.log(max(min(len(near), _NEAREST), 1) / np.maximum(n_near_with, 1))
    final = (probe.weights * local_idf) @ impacts
    self_score = (probe.weights * probe.self_impacts) @ local_idf
    best = np.lexsort((near, -final))[:n]
    return [*map(Neighbour, near[best].tolist(), (final[best] / self_score).tolist())]

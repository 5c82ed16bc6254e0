"""Footers, credits and related links: sentences that many otherwise different articles share."""

import numpy as np
from numpy.typing import NDArray

MIN_ARTICLES = 4
# Copies of one story share sentences too. So a sentence must also be this many times as common
# as the article's own wording, which is taken from its rarest sentences: as many of them as hold
# a third of its phrases, or `_OWN_PHRASES` if that is fewer.
_MIN_RATIO = 3
_OWN_PHRASES = 16


def count_repeats(
    hashes: NDArray[np.uint64], article: NDArray[np.intp]
) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """The sentences that stand in several articles, ascending, and in how many each does."""
    order = np.argsort(hashes, kind="stable")
    hashes, article = hashes[order], article[order]
    is_new = np.ones(len(hashes), np.bool_)
    is_new[1:] = (hashes[1:] != hashes[:-1]) | (article[1:] != article[:-1])
    distinct, n_articles = np.unique(hashes[is_new], return_counts=True)
    return distinct[n_articles > 1], n_articles[n_articles > 1]


def is_boilerplate(
    n_articles: NDArray[np.intp], n_phrases: NDArray[np.intp], article: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Judge sentences by the articles that each is in, its phrases, and its own article."""
    _, first, article = np.unique(article, return_index=True, return_inverse=True)
    own_phrases = np.minimum(np.ceil(np.bincount(article, n_phrases) / 3), _OWN_PHRASES)
    rarest_first = np.lexsort((n_articles, article))
    phrases_through = np.cumsum(n_phrases[rarest_first])
    phrases_before = phrases_through[first] - n_phrases[rarest_first[first]]
    last_own = rarest_first[np.searchsorted(phrases_through, phrases_before + own_phrases)]
    limit = np.maximum(MIN_ARTICLES, _MIN_RATIO * n_articles[last_own])
    return np.asarray(n_articles >= limit[article])

"""Footers, credits and related links: passages that many otherwise different articles share."""

import numpy as np
from numpy.typing import NDArray

# Copies of one story share passages too. So boilerplate must be this many times as common as
# the article's own wording: its rarest passages, up to a third of its phrases.
_MIN_RATIO = 3
# The articles that a passage must be in, and the phrases of own wording that then suffice. Few
# stories run a dozen times, so beyond that even a one-line brief is parted from its footer.
_TIERS = ((4, 16), (12, 7))


def count_repeats(
    hashes: NDArray[np.uint64],
    article: NDArray[np.intp],
    earlier: NDArray[np.uint64],
    earlier_repeats: NDArray[np.intp],
) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """The passages that stand in several articles, ascending, and in how many each does."""
    order = np.argsort(hashes, kind="stable")
    hashes, article = hashes[order], article[order]
    is_new = np.ones(len(hashes), np.bool_)
    is_new[1:] = (hashes[1:] != hashes[:-1]) | (article[1:] != article[:-1])
    once_an_article = np.append(hashes[is_new], np.repeat(earlier, earlier_repeats))
    distinct, n_articles = np.unique(once_an_article, return_counts=True)
    return distinct[n_articles > 1], n_articles[n_articles > 1]


def is_boilerplate(
    n_articles: NDArray[np.intp], n_phrases: NDArray[np.intp], article: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Judge passages by the articles that each is in, its phrases, and its own article."""
    _, first, article = np.unique(article, return_index=True, return_inverse=True)
    a_third = np.ceil(np.bincount(article, n_phrases) / 3)
    rarest_first = np.lexsort((n_articles, article))
    phrases_through = np.cumsum(n_phrases[rarest_first])
    phrases_before = phrases_through[first] - n_phrases[rarest_first[first]]
    limits = []
    for min_articles, own_phrases in _TIERS:
        last_own = np.searchsorted(phrases_through, phrases_before + a_third.clip(max=own_phrases))
        limits.append(np.maximum(min_articles, _MIN_RATIO * n_articles[rarest_first[last_own]]))
    return np.asarray(n_articles >= np.min(limits, axis=0)[article])

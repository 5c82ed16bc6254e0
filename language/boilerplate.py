"""Footers, credits and related links: passages that many otherwise different articles share."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

# Copies of one story share passages too. So boilerplate must be this many times as common as
# the article's own wording: its rarest passages, up to a third of its phrases.
_MIN_RATIO = 3
# The articles that a passage must be in, and the phrases of own wording that then suffice. Few
# stories run a dozen times, so beyond that even a one-line brief is parted from its footer.
_TIERS = ((4, 16), (12, 7))
# An article is a copy, and its own wording is a whole third, if shared matter is the rest,
# begins in its first part unlike a footer, and has some of its first phrases again.
_EARLY_SHARE = 0.3
_OPENING, _MIN_RECURRING = 10, 3


def count_repeats(
    batches: Iterable[tuple[NDArray[np.uint64], NDArray[np.integer]]],
    earlier: NDArray[np.uint64],
    earlier_repeats: NDArray[np.intp],
) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """The passages that stand in several articles, ascending, and in how many each does.

    Each batch has its passages' hashes, and their articles in ascending order.
    """
    once_an_article = []
    for hashes, article in batches:
        order = np.argsort(hashes, kind="stable")
        hashes, article = hashes[order], article[order]
        is_new = np.ones(len(hashes), np.bool_)
        is_new[1:] = (hashes[1:] != hashes[:-1]) | (article[1:] != article[:-1])
        once_an_article.append(hashes[is_new])
    distinct, n_articles = np.unique(np.concatenate(once_an_article), return_counts=True)
    places = np.searchsorted(earlier, distinct)
    is_known = np.searchsorted(earlier, distinct, "right") > places
    repeats = earlier_repeats.copy()
    repeats[places[is_known]] += n_articles[is_known]
    new = ~is_known & (n_articles > 1)
    return np.insert(earlier, places[new], distinct[new]), np.insert(
        repeats, places[new], n_articles[new]
    )


def is_boilerplate(
    n_articles: NDArray[np.intp],
    n_phrases: NDArray[np.integer],
    article: NDArray[np.integer],
    spellings: NDArray[np.integer],
) -> NDArray[np.bool_]:
    """Judge passages by the articles that each is in, its phrases, and its own article.

    `spellings` identifies each phrase, passage by passage.
    """
    if n_articles.max(initial=0) < _TIERS[0][0]:
        return np.zeros(len(n_articles), np.bool_)
    _, first, article = np.unique(article, return_index=True, return_inverse=True)
    total = np.bincount(article, n_phrases)
    rarest_first = np.lexsort((n_articles, article))
    phrases_through = np.cumsum(n_phrases[rarest_first])
    phrases_before = phrases_through[first] - n_phrases[rarest_first[first]]

    def beyond(n_own_phrases: NDArray[np.floating]) -> NDArray[np.intp]:
        last_own = np.searchsorted(phrases_through, phrases_before + np.ceil(n_own_phrases))
        return np.asarray(_MIN_RATIO * n_articles[rarest_first[last_own]])

    limits = [np.maximum(least, beyond((total / 3).clip(max=own))) for least, own in _TIERS]
    limit = np.min(limits, axis=0)
    is_shared = n_articles >= limit[article]
    starts = np.cumsum(n_phrases) - n_phrases
    n_early = (_EARLY_SHARE * total[article] - (starts - starts[first][article])).clip(0, n_phrases)
    in_the_whole = np.bincount(article, n_phrases * is_shared) > 2 * total / 3
    near_the_top = np.bincount(article, n_early * is_shared) > _EARLY_SHARE * total / 3
    mostly_shared = in_the_whole & near_the_top
    is_copy = _opens_on_what_it_shares(mostly_shared, is_shared, n_phrases, article, spellings)
    return np.asarray(n_articles >= np.where(is_copy, beyond(total / 3), limit)[article])


def _opens_on_what_it_shares(
    is_asked: NDArray[np.bool_],
    is_shared: NDArray[np.bool_],
    n_phrases: NDArray[np.integer],
    article: NDArray[np.integer],
    spellings: NDArray[np.integer],
) -> NDArray[np.bool_]:
    """For the articles asked about. An agency's story runs under many headlines, all about it."""
    passages = is_asked[article]
    spellings = spellings[np.repeat(passages, n_phrases)]
    passage = np.repeat(np.flatnonzero(passages), n_phrases[passages])
    article, is_shared = article[passage], is_shared[passage]
    is_opening = np.arange(len(article)) - np.searchsorted(article, article) < _OPENING
    pairs = article * len(article) + np.unique(spellings, return_inverse=True)[1]
    recurs = np.isin(pairs[is_opening], pairs[is_shared & ~is_opening])
    return np.bincount(article[is_opening], recurs, len(is_asked)) >= _MIN_RECURRING

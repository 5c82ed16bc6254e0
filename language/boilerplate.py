"""Finds boilerplate: footers and related links that many otherwise different articles share.

A passage is not boilerplate merely because it repeats, since copies of one story share passages
too. It must be far more common than the *core* of the article in which it stands. The core is the
article's rarest passages, taken until they hold enough phrases.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class _Tier(NamedTuple):
    """How widespread a passage must be, and how small a core then proves an article original."""

    min_articles: int
    core_phrases: int


# A passage that is given this hash is never boilerplate, however many articles have it.
EXEMPT = 0
# Boilerplate stands in at least this many times as many articles as the core does.
_MIN_RATIO = 3
# Few stories run a dozen times, so a passage that common is parted even from a one-line brief.
_TIERS = (_Tier(min_articles=4, core_phrases=16), _Tier(min_articles=12, core_phrases=7))
# The core never needs more than one in this many of an article's phrases.
_CORE_DIVISOR = 3
# Shared passages that begin within this share of an article are its body rather than a footer.
_EARLY_SHARE = 0.3
# A headline is about the shared passages if, of the article's first phrases, this many recur there.
_N_OPENING_PHRASES, _MIN_RECURRING = 10, 3


def count_repeats(
    batches: Iterable[tuple[NDArray[np.uint64], NDArray[np.integer]]],
    earlier: NDArray[np.uint64],
    earlier_repeats: NDArray[np.intp],
) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """Return the sorted hashes of the passages that several articles have, and how many have each.

    A batch is a pair of arrays: its passages' hashes, and their articles in ascending order.
    `earlier` and `earlier_repeats` are the result for the articles before these, and are added in.
    """
    once_an_article = []
    for hashes, article in batches:
        order = np.argsort(hashes, kind="stable")
        hashes, article = hashes[order], article[order]
        is_new = np.ones(len(hashes), np.bool_)
        is_new[1:] = (hashes[1:] != hashes[:-1]) | (article[1:] != article[:-1])
        once_an_article.append(hashes[is_new & (hashes != EXEMPT)])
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
    """Return, for each passage, whether it is boilerplate in the article where it stands.

    The first three arrays have an entry for each passage: the number of articles that have it,
    the number of its phrases, and its article. `spellings` identifies each phrase, passage by
    passage.
    """
    if n_articles.max(initial=0) < _TIERS[0].min_articles:
        return np.zeros(len(n_articles), np.bool_)
    _, first, article = np.unique(article, return_index=True, return_inverse=True)
    total = np.bincount(article, n_phrases)
    rarest_first = np.lexsort((n_articles, article))
    phrases_through = np.cumsum(n_phrases[rarest_first])
    phrases_before = phrases_through[first] - n_phrases[rarest_first[first]]

    def limit_for_core(core_size: NDArray[np.floating]) -> NDArray[np.intp]:
        """Return the number of articles from which a passage is far commoner than each core."""
        last_of_core = np.searchsorted(phrases_through, phrases_before + np.ceil(core_size))
        return np.asarray(_MIN_RATIO * n_articles[rarest_first[last_of_core]])

    largest_core = total / _CORE_DIVISOR
    limits = [
        np.maximum(tier.min_articles, limit_for_core(largest_core.clip(max=tier.core_phrases)))
        for tier in _TIERS
    ]
    limit = np.min(limits, axis=0)

    # An agency's story under a local headline has a small core too, yet must keep its words.
    is_shared = n_articles >= limit[article]
    starts = np.cumsum(n_phrases) - n_phrases
    n_early = (_EARLY_SHARE * total[article] - (starts - starts[first][article])).clip(0, n_phrases)
    n_shared = np.bincount(article, n_phrases * is_shared)
    is_mostly_shared = n_shared > (_CORE_DIVISOR - 1) * total / _CORE_DIVISOR
    shares_early = np.bincount(article, n_early * is_shared) > _EARLY_SHARE * total / _CORE_DIVISOR
    is_copy = _opening_recurs_in_shared_passages(
        is_mostly_shared & shares_early, is_shared, n_phrases, article, spellings
    )
    return np.asarray(n_articles >= np.where(is_copy, limit_for_core(largest_core), limit)[article])


def _opening_recurs_in_shared_passages(
    is_candidate: NDArray[np.bool_],
    is_shared: NDArray[np.bool_],
    n_phrases: NDArray[np.integer],
    article: NDArray[np.integer],
    spellings: NDArray[np.integer],
) -> NDArray[np.bool_]:
    """Return, for each article, whether it is a candidate whose first phrases recur in shared text.

    A headline repeats the words of the agency's story below it, but not those of a footer.
    """
    passages = is_candidate[article]
    spellings = spellings[np.repeat(passages, n_phrases)]
    passage = np.repeat(np.flatnonzero(passages), n_phrases[passages])
    article, is_shared = article[passage], is_shared[passage]
    is_opening = np.arange(len(article)) - np.searchsorted(article, article) < _N_OPENING_PHRASES
    pairs = article * len(article) + np.unique(spellings, return_inverse=True)[1]
    recurs = np.isin(pairs[is_opening], pairs[is_shared & ~is_opening])
    return np.bincount(article[is_opening], recurs, len(is_candidate)) >= _MIN_RECURRING

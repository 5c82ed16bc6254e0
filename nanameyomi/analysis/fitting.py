"""The one way from terms to a tree, so that a stored tree and one built on the spot agree."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import Effort, KeywordTree, Tree, weighting
from language.counting import TermCounts, are_short_texts
from language.subjects import subject_words
from language.vectors import term_vectors
from language.workers import return_freed_memory
from nanameyomi.analysis.naming import name_weights
from nanameyomi.ingest import analysed_text
from nanameyomi.settings import TreeSettings

Rows = NDArray[np.int64]
# Gives the title of each of some ascending rows, and so many characters of its text.
ReadOpenings = Callable[[Rows, int], Iterable[tuple[str, str]]]

# A term's prominence is the share of its articles that have it in the headline. It is taken as if
# this many average articles also had the term, so that a rare term's is not extreme.
_PROMINENCE_PRIOR = 2
# A term is weighted by its prominence to this power, since subjects stand in headlines and the
# details that all subjects share do not. The floor keeps a term that no headline has.
_PROMINENCE_POWER, _PROMINENCE_FLOOR = 0.35, 0.03
# From this prominence a term is fully fit to be a name. Below it, its weight falls by this power.
# Each has a value for main branches and one for those below. A main name such as サッカー is taken
# for granted in headlines, while a lower one that they lack is only a detail, as 人類 is of films.
_NAME_PROMINENCE, _NAME_PROMINENCE_POWER = np.array([[0.25], [0.4]]), np.array([[0.25], [0.7]])
# Main branches are kinds of news, not people or places, so proper nouns lose this much weight.
_PROPER_NOUN_DISCOUNT = 0.5
# A word that headlines on any subject use, such as 発売, keeps this much of its weight as a name.
_VAGUE_NAME_WEIGHT = 0.02
# What a search for a term would find is tried on this many texts, up to this length. The term's
# weight as a name goes by this power of how well the hits agree with its counts.
_SEARCH_SAMPLE, _SEARCHED_LENGTH, _AGREEMENT_POWER = 800, 3000, 2


def fit_tree(
    terms: TermCounts,
    rows: Rows,
    settings: TreeSettings,
    read_openings: ReadOpenings,
    *,
    max_depth: int | None = None,
    on_progress: Callable[[float], None] = lambda share_done: None,
) -> tuple[Tree, Effort | None]:
    """Build a tree of these ascending rows, which keep their numbers in it."""
    if len(rows) < terms.counts.shape[0]:
        terms = terms._replace(counts=terms.counts[rows], boilerplate=terms.boilerplate[rows])
    model = KeywordTree(
        settings.criterion,
        leaf_size=settings.leaf_size,
        max_branches=settings.max_branches,
        max_depth=max_depth,
    )
    inputs = topic_inputs(terms, rows, read_openings) if settings.criterion == "topic" else {}
    return_freed_memory()
    model.fit(terms.counts, **inputs, on_progress=on_progress)
    return replace(model.tree_, order=rows[model.tree_.order]), model.effort_


def topic_inputs(terms: TermCounts, rows: Rows, read_openings: ReadOpenings) -> dict[str, Any]:
    """Gather what `KeywordTree.fit` can use beside the counts, which are those of `rows`."""
    # These are imported late because they load numba, which readers of a tree can do without.
    from nanameyomi.analysis.headlines import (
        OPENING_LENGTH,
        are_telling,
        mark_headline_terms,
        mark_strongest_terms,
    )
    from nanameyomi.analysis.search_agreement import search_agreement

    counts, vocabulary = terms.counts, terms.vocabulary
    term_weights = np.ones((2, len(vocabulary)), np.float32)
    as_names, vectors, headlines = name_weights(vocabulary), term_vectors(vocabulary), None
    sample = np.arange(0, len(rows), 1 + len(rows) // _SEARCH_SAMPLE)
    # A short text is its own headline, and an answer has none.
    is_short = are_short_texts(counts.nnz, counts.shape[0]) or vocabulary.rules.counts_opinions
    if not is_short:
        headlines = mark_headline_terms(counts, vocabulary, read_openings(rows, OPENING_LENGTH))
        if not are_telling(headlines[sample], counts[sample]):
            headlines = headlines.maximum(mark_strongest_terms(counts))
    spelt = counts.astype(np.bool_) if headlines is None else headlines
    broader, is_vague = subject_words(vocabulary, vectors, weighting.article_frequency(spelt) > 0)
    implied = spelt @ broader
    as_names[:, is_vague] *= _VAGUE_NAME_WEIGHT
    if headlines is not None:
        term_weights *= _prominence(counts, headlines) ** _PROMINENCE_POWER
        term_weights[0] *= 1 - _PROPER_NOUN_DISCOUNT * vocabulary.name_share
        prominence = _prominence(counts, counts.multiply(headlines + implied))
        as_names *= np.minimum(prominence / _NAME_PROMINENCE, 1) ** _NAME_PROMINENCE_POWER
        texts = starmap(analysed_text, read_openings(rows[sample], _SEARCHED_LENGTH))
        as_names *= search_agreement(counts[sample], vocabulary, texts) ** _AGREEMENT_POWER
    return {
        "headlines": headlines,
        "implied": implied,
        "term_vectors": vectors,
        "term_weights": term_weights,
        "name_weights": as_names,
        # A tag that headlines share says much. An article's footer only blurs what its words say.
        "hints": terms.boilerplate if is_short else None,
        "strict_names": vocabulary.rules.counts_opinions,
    }


def _prominence(counts: csr_array, headlines: csr_array) -> NDArray[np.float64]:
    usual = headlines.nnz / counts.nnz
    n_headlined = weighting.article_frequency(headlines) + _PROMINENCE_PRIOR * usual
    share = n_headlined / (weighting.article_frequency(counts) + _PROMINENCE_PRIOR)
    return np.asarray((share + _PROMINENCE_FLOOR) / (1 + _PROMINENCE_FLOOR))

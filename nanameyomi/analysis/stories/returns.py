"""Counts how often later articles return to what an article reported.

A great event leaves a name behind: hardly an article had 東日本大震災 before 2011, and many have
had it since. Those articles are credited to the one with which the name took hold.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering.weighting import strengths
from nanameyomi.analysis.contents import Contents
from nanameyomi.analysis.stories.candidates import key_terms, term_idf
from nanameyomi.analysis.stories.openings import HEADLINE_LENGTH, normalised
from nanameyomi.search.substrings import simplify

# In a larger corpus a great event has so many reports that a sample shows it.
_SAMPLE_SIZE = 10_000
_WINDOW_SHARE = 0.2  # of the corpus, in which a term's later uses are counted
_MIN_SURPRISE = 6  # a log-likelihood ratio, which chance reaches about once in 4,000 tries
_MIN_NAME_LENGTH = 4
_MIN_RISE = 10  # times as common as it was
_MIN_USES_PER_EARLIER = 8  # and all but new, unlike the name of a court or a station
# An event's name is taken up at once, so its next few uses come about as fast as the later ones.
# That is not so of a phrase that only comes into fashion, or of an article with too early a date.
_N_FIRST_USES, _MAX_SLOWNESS = 3, 1.5
# An event is often named only afterwards, so the likest report of the month before is credited too.
_NAMED_WITHIN, _MIN_LIKENESS = np.timedelta64(31, "D"), 0.1
_MAX_STEPS_BACK = 2
_MAX_ONSETS, _MAX_TRACED, _MAX_LOOKED_BACK = 3000, 100, 300


def count_returns(contents: Contents) -> NDArray[np.float32]:
    """Give, for each row, the number of later articles that use a name which it brought in."""
    days, vocabulary = contents.days, contents.vocabulary
    returns = np.zeros(len(days), np.float32)
    rows = contents.without_rewrites(np.flatnonzero(contents.is_present & ~np.isnat(days)))
    rows = rows[np.argsort(days[rows], stable=True)][:: 1 + len(rows) // _SAMPLE_SIZE]
    if not len(rows):
        return returns
    table = contents.terms.counts[rows]
    idf = term_idf(table)
    found, credited = np.zeros(len(rows), np.float32), set()
    places, terms, n_later_uses = _find_onsets(table, idf)
    title_lengths = contents.title_lengths(rows[places])
    for place, term, n_later, length in zip(
        places.tolist(), terms.tolist(), n_later_uses, title_lengths, strict=True
    ):
        # A short common noun, or one in no headline, is a habit of the writers and names no event.
        name = simplify(vocabulary[term])
        if term in credited or (len(name) < _MIN_NAME_LENGTH and vocabulary.name_share[term] < 0.5):
            continue
        if name in contents.search_index.text(rows[place])[: length or HEADLINE_LENGTH]:
            credited.add(term)
            found[place] = max(found[place], n_later)
    returns[rows] = _with_forerunners(found, table, idf, days[rows])
    return returns


def _find_onsets(table: csr_array, idf: NDArray[np.float32]) -> tuple[NDArray[np.integer], ...]:
    """Find rows of a table in time order after which one of their key terms is far commoner.

    Gives the rows, the terms and their numbers of later uses. The earliest come first.
    """
    n_rows, by_term = table.shape[0], table.tocsc()
    uses = np.repeat(np.arange(len(idf)) * n_rows, np.diff(by_term.indptr)) + by_term.indices
    rows, terms, _ = key_terms(table, idf, np.arange(n_rows))
    order = np.argsort(terms, stable=True)  # which makes the searches below fast
    rows, terms = rows[order], terms[order].astype(np.int64)
    stops = np.minimum(rows + 1 + int(_WINDOW_SHARE * n_rows), n_rows)
    here, last = (uses.searchsorted(terms * n_rows + row) for row in (rows, stops))
    n_before, n_after = here - by_term.indptr[terms], last - here - 1
    share_after = ((stops - rows - 0.5) / stops).clip(max=0.99)
    n_both = np.maximum(n_before + n_after, 1)
    surprise = n_after * np.log(n_after.clip(min=1) / (n_both * share_after))
    surprise += n_before * np.log(n_before.clip(min=1) / (n_both * (1 - share_after)))
    n_expected = n_before * share_after / (1 - share_after)
    is_new = (n_after > _MIN_RISE * n_expected) & (n_after > _MIN_USES_PER_EARLIER * n_before)
    onsets = np.flatnonzero(is_new & (surprise >= _MIN_SURPRISE) & (n_after >= _N_FIRST_USES))
    n_rows_waited = by_term.indices[here[onsets] + _N_FIRST_USES] - rows[onsets]
    n_rows_per_use = (stops - rows)[onsets] / n_after[onsets]
    onsets = onsets[n_rows_waited <= _MAX_SLOWNESS * _N_FIRST_USES * n_rows_per_use]
    onsets = onsets[np.argsort(-surprise[onsets], stable=True)][:_MAX_ONSETS]
    onsets = onsets[np.argsort(rows[onsets], stable=True)]
    return rows[onsets], terms[onsets], n_after[onsets]


def _with_forerunners(
    returns: NDArray[np.float32],
    table: csr_array,
    idf: NDArray[np.float32],
    days: NDArray[np.datetime64],
) -> NDArray[np.float32]:
    """Hand each row's returns back to the likest report before it, and on from that one."""
    credited, vectors = returns.copy(), strengths(table)
    vectors.data *= idf.take(vectors.indices)
    vectors = normalised(vectors)

    @cache
    def forerunner(row: int) -> int | None:
        start = max(int(days.searchsorted(days[row] - _NAMED_WITHIN)), row - _MAX_LOOKED_BACK)
        likeness = vectors[start:row] @ vectors[row : row + 1].toarray()[0]
        return start + int(likeness.argmax()) if likeness.max(initial=0) >= _MIN_LIKENESS else None

    n_traced = min(np.count_nonzero(returns), _MAX_TRACED)
    for onset in np.argsort(-returns, stable=True)[:n_traced].tolist():
        row = onset
        for _ in range(_MAX_STEPS_BACK):
            if (row := forerunner(row)) is None:
                break
            credited[row] = max(credited[row], returns[onset])
    return credited

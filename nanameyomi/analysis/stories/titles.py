"""Chooses the headline that stands for each story, and the words that tie its reports together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering.weighting import strengths, with_values
from language.keywords import widest, without_overlaps
from language.strings import offsets_of
from nanameyomi.analysis.contents import Contents
from nanameyomi.analysis.stories.candidates import best_of_each
from nanameyomi.analysis.stories.membership import threads_of
from nanameyomi.analysis.stories.openings import normalised

_N_WORDS, _N_WORDS_TRIED = 4, 10
_MAX_READ = 30  # reports of one story, spread over its whole course
# The first report says what happened, so the last must be this much more typical to be the title.
_PREFERENCE_FOR_EARLY = 0.15


def find_titles_and_words(
    contents: Contents, stories: Sequence[NDArray[np.int64]]
) -> tuple[list[int], list[list[str]]]:
    """Give the row of each story's title, and its words. A story is its rows, oldest first."""
    titles = [int(rows[0]) for rows in stories]
    words: list[list[str]] = [[] for _ in stories]
    several = [place for place, rows in enumerate(stories) if len(rows) > 1]
    if not several:
        return titles, words
    read = [stories[place][:: 1 + len(stories[place]) // _MAX_READ] for place in several]
    rows, sizes = np.concatenate(read), np.array([*map(len, read)])
    offsets, story_of_row = offsets_of(sizes), np.repeat(np.arange(len(read)), sizes)
    members = csr_array((np.ones(len(rows), np.float32), np.arange(len(rows)), offsets))
    vectors = strengths(contents.terms.counts[rows])
    vectors.data *= threads_of(contents).idf[vectors.indices]
    vectors = normalised(vectors)
    # Both have the same cells: the real part sums the weights, and the other counts the reports.
    totals = members @ with_values(vectors, vectors.data + np.complex64(1j))
    totals.sort_indices()
    story_of_cell = np.repeat(np.arange(len(read)), np.diff(totals.indptr))

    n_terms = vectors.shape[1]
    wanted = np.repeat(story_of_row, np.diff(vectors.indptr)) * n_terms + vectors.indices
    sums = totals.data.real[(story_of_cell * n_terms + totals.indices).searchsorted(wanted)]
    typicality = with_values(vectors, vectors.data * (sums - vectors.data).clip(min=0)).sum(axis=1)
    lateness = (np.arange(len(rows)) - offsets[story_of_row]) / (sizes[story_of_row] - 1)
    scores = (typicality * (1 - _PREFERENCE_FOR_EARLY * lateness)).astype(np.float32)
    for place, row in zip(several, rows[best_of_each(story_of_row, scores, 1)], strict=True):
        titles[place] = int(row)

    weights, n_reports = totals.data.real, totals.data.imag
    shared = np.flatnonzero(n_reports > 1)
    ties = (weights * n_reports)[shared].astype(np.float32)
    best = shared[best_of_each(story_of_cell[shared], ties, _N_WORDS_TRIED)]
    found: list[dict[str, float]] = [{} for _ in several]
    spellings = contents.vocabulary.spellings(totals.indices[best])
    for story, word, n in zip(story_of_cell[best], spellings, n_reports[best], strict=True):
        found[story][word] = n
    for place, frequency in zip(several, found, strict=True):
        words[place] = without_overlaps((widest(word, frequency) for word in frequency), _N_WORDS)
    return titles, words

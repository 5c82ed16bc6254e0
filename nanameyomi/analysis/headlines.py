"""Finds which of an article's terms stand in its headline.

A headline says what an article is about, and it is all that an editor sees beside a branch's name.
"""

import re
from collections.abc import Iterable
from itertools import islice, starmap
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.kernels import kernel, read_only
from language.strings import CodePoints, offsets_of, to_code_points, to_text
from language.vocabulary import Vocabulary
from nanameyomi.search.substrings import simplify

# This many characters hold a text's first sentence, or as much of it as would be shown.
OPENING_LENGTH = 200
# A title with fewer characters is missing, or only a name. The first sentence then joins it.
_SHORT_TITLE = 10

# Headlines tell subjects if the first share of them has a term that recurs in its article, leaving
# out the terms that are in the second share of all headlines.
_TELLING_SHARE, _COMMON_SHARE = 0.3, 0.3
# Failing that, terms with this share of their article's highest TF-IDF count as in its headline.
_STRONG_SHARE, _LEAST_IDF = 0.5, 0.01

_SENTENCE_END = re.compile(r"[。\n]|\. ")
# A first sentence keeps readings, dates and ages in brackets, which are not what it is about.
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_HEADLINES_AT_ONCE = 10_000
# Most terms begin with a character that the headline lacks, which a table of this size tells.
_N_BUCKETS = 4096


def mark_headline_terms(
    counts: csr_array, vocabulary: Vocabulary, openings: Iterable[tuple[str, str]]
) -> csr_array:
    """Mark the cells of `counts` whose term is spelt in the row's headline.

    `openings` has each row's title, and its text or the first `OPENING_LENGTH` characters of it.
    Looking for each row's own terms is much faster than tagging the headlines again, and it follows
    the editor's changes to the vocabulary.
    """
    spellings = to_code_points(simplify(to_text(vocabulary.characters)))
    is_marked = np.zeros(counts.nnz, np.bool_)
    terms, spelling_offsets = read_only(counts.indices), read_only(vocabulary.character_offsets)
    remaining, first_row = starmap(_headline, openings), 0
    while folded := [normalize("NFKC", line) for line in islice(remaining, _HEADLINES_AT_ONCE)]:
        _mark(
            counts.indptr[first_row : first_row + len(folded) + 1].astype(np.int64),
            terms,
            spellings,
            spelling_offsets,
            to_code_points(simplify("".join(folded))),
            offsets_of(np.array([*map(len, folded)])),
            is_marked,
        )
        first_row += len(folded)
    return _marked(counts, is_marked)


def are_telling(headlines: csr_array, counts: csr_array) -> bool:
    """Tell whether headlines give their articles' subjects, as 第3回定例会 会議録 does not."""
    is_rare = weighting.article_frequency(headlines) < _COMMON_SHARE * counts.shape[0]
    recurs = csr_array(counts.multiply(headlines) > 1)
    return bool((recurs @ is_rare).mean() >= _TELLING_SHARE)


def mark_strongest_terms(counts: csr_array) -> csr_array:
    """Mark the terms that a headline would have: those with most of each row's TF-IDF."""
    idf = weighting.idf(weighting.article_frequency(counts), counts.shape[0])
    vectors = weighting.unit_vectors(weighting.strengths(counts), idf + _LEAST_IDF)
    highest = np.repeat(vectors.max(axis=1).toarray().ravel(), np.diff(counts.indptr))
    return _marked(counts, (vectors.data >= _STRONG_SHARE * highest) & (counts.data > 1))


def _marked(counts: csr_array, is_marked: NDArray[np.bool_]) -> csr_array:
    cells = np.flatnonzero(is_marked)
    offsets = cells.searchsorted(counts.indptr).astype(counts.indptr.dtype)
    return csr_array((is_marked[cells], counts.indices[cells], offsets), shape=counts.shape)


def _headline(title: str, text: str) -> str:
    if len(title) >= _SHORT_TITLE:
        return title
    opening = _ASIDE.sub(" ", _ASIDE.sub(" ", text[:OPENING_LENGTH]))  # they may be nested
    return f"{title} {_SENTENCE_END.split(opening.lstrip(), maxsplit=1)[0]}"


@kernel
def _mark(
    row_offsets: NDArray[np.int64],
    terms: NDArray[np.int32],
    spellings: CodePoints,
    spelling_offsets: NDArray[np.intp],
    headlines: CodePoints,
    headline_offsets: NDArray[np.intp],
    is_marked: NDArray[np.bool_],
) -> None:
    last_row_with = np.full(_N_BUCKETS, -1, np.int32)
    for row in range(len(row_offsets) - 1):
        for place in range(headline_offsets[row], headline_offsets[row + 1]):
            last_row_with[headlines[place] % _N_BUCKETS] = row
        for cell in range(row_offsets[row], row_offsets[row + 1]):
            start = spelling_offsets[terms[cell]]
            length = spelling_offsets[terms[cell] + 1] - start
            if length == 0 or last_row_with[spellings[start] % _N_BUCKETS] != row:
                continue
            for place in range(headline_offsets[row], headline_offsets[row + 1] - length + 1):
                n_equal = 0
                while n_equal < length and headlines[place + n_equal] == spellings[start + n_equal]:
                    n_equal += 1
                if n_equal == length:
                    is_marked[cell] = True
                    break

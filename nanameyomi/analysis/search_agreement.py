"""Finds the terms for which a search would not turn up the articles that count the term.

女 is spelt inside 彼女, and a site's footer may link to アプリ from every page. オシャレ is
mostly written in other ways. Such a word is a poor name, however well its counts fit a branch.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from clustering.kernels import kernel
from language.normalize import fold
from language.strings import CodePoints, offsets_of, to_code_points, to_text
from language.vocabulary import Vocabulary
from nanameyomi.search.substrings import simplify

# Terms are numbered by frequency, and those after this many are too rare to be measured.
_N_MEASURED = 30_000
# A term is taken to have this many more articles that are counted and found, to steady rare ones.
_PRIOR = 2


def search_agreement(
    counts: csr_array, vocabulary: Vocabulary, texts: Iterable[str]
) -> NDArray[np.float64]:
    """Compare for each term the numbers of texts that spell it and that count it, from 0 to 1.

    `counts` has a row for each of the texts, which are a sample of the corpus.
    """
    offsets = vocabulary.character_offsets[: _N_MEASURED + 1]
    spellings = simplify(to_text(vocabulary.characters[: offsets[-1]]))
    words = [spellings[start:stop] for start, stop in pairwise(offsets.tolist())]
    order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
    folded = [simplify(fold(text)) for text in texts]
    n_found = np.zeros(len(vocabulary))
    n_found[order] = _count_texts_with(
        to_code_points(spellings),
        offsets[order],
        np.diff(offsets)[order],
        to_code_points("".join(folded)),
        offsets_of(np.array([*map(len, folded)])),
    )
    n_counted = weighting.article_frequency(counts)
    n_found[len(words) :] = n_counted[len(words) :]
    fewer, more = np.minimum(n_found, n_counted), np.maximum(n_found, n_counted)
    return np.asarray((fewer + _PRIOR) / (more + _PRIOR))


@kernel
def _count_texts_with(
    spellings: CodePoints,
    starts: NDArray[np.intp],
    lengths: NDArray[np.intp],
    texts: CodePoints,
    text_offsets: NDArray[np.intp],
) -> NDArray[np.int64]:
    """Count the texts that spell each of some sorted words, other than from inside a Latin word.

    From each place in a text, every further character narrows the range of words that begin so.
    """
    n_texts_with, last_text = np.zeros(len(starts), np.int64), np.full(len(starts), -1)
    for text in range(len(text_offsets) - 1):
        after_letter = False
        for place in range(text_offsets[text], text_offsets[text + 1]):
            is_letter = ord("a") <= texts[place] <= ord("z")
            low, high = 0, 0 if is_letter and after_letter else len(starts)
            after_letter, depth = is_letter, 0
            while low < high and place + depth < text_offsets[text + 1]:
                code = np.int64(texts[place + depth])
                low = _first_from(code, depth, low, high, spellings, starts, lengths)
                high = _first_from(code + 1, depth, low, high, spellings, starts, lengths)
                depth += 1
                while low < high and lengths[low] == depth:
                    n_texts_with[low] += last_text[low] != text
                    last_text[low] = text
                    low += 1
    return n_texts_with


@kernel
def _first_from(
    code: np.int64,
    depth: int,
    low: int,
    high: int,
    spellings: CodePoints,
    starts: NDArray[np.intp],
    lengths: NDArray[np.intp],
) -> int:
    """Find the first word in a range whose character at this depth is `code` or a later one."""
    while low < high:
        middle = (low + high) // 2
        if lengths[middle] <= depth or spellings[starts[middle] + depth] < code:
            low = middle + 1
        else:
            high = middle
    return low

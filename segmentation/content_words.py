"""Finds a text's content words, and looks each up among the word vectors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.memo import memoized
from language.vectors import VectorTable, find_rows, load_table
from segmentation.cues import Indices
from segmentation.word_table import WordTable

# The tables list common words first. A word in this row counts half as much as a rare one.
_HALF_WEIGHT_ROW = 1500
_MIN_STEM_LETTERS, _MAX_STEM_LETTERS = 3, 5
_ENDINGS = ("ing", "ed", "er", "ly", "e", "y")


class ContentWords(NamedTuple):
    """A text's content words in their order. Those with one lemma are one term."""

    vectors: VectorTable  # of the text's language
    lemmas: NDArray[np.uint64]  # (n_terms,): the `hash_string` of each term
    word: Indices  # into the word table
    term: Indices
    stem: Indices  # numbered like terms, but "economy" and "economic" share one
    row: Indices  # of `vectors`, or -1 if that lacks the word
    rarity: NDArray[np.float64]  # in the language, from 0 to 1


def find_content_words(table: WordTable, *, is_japanese: bool) -> ContentWords:
    vectors = load_table("japanese" if is_japanese else "english")
    word = np.flatnonzero(table.records["is_content"])
    lemmas, term = np.unique(table.lemma_hashes(word), return_inverse=True)
    row = find_rows(vectors, lemmas)[term]
    rarity = np.where(row < 0, 1, row / (row + _HALF_WEIGHT_ROW))
    return ContentWords(vectors, lemmas, word, term, _stems(table, word, term), row, rarity)


def _stems(table: WordTable, word: Indices, term: Indices) -> Indices:
    latin = np.flatnonzero(table.records["is_latin"][word])
    stems = [_stem(table.words[place].lemma) for place in word[latin].tolist()]
    numbers = {stem: number for number, stem in enumerate(dict.fromkeys(stems), len(term))}
    stem = term.copy()
    stem[latin] = [*map(numbers.__getitem__, stems)]
    return stem


@memoized
def _stem(lemma: str) -> str:
    ending = next((end for end in _ENDINGS if lemma[_MIN_STEM_LETTERS:].endswith(end)), "")
    return lemma.removesuffix(ending)[:_MAX_STEM_LETTERS]

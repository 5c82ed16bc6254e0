"""Knows the subjects that editors sort texts into, and the words that could head any of them.

Word vectors tell that 列車 and 新駅 are related, but not that 鉄道 is the word for both: they put
バス nearer. The lists in `word_lists/` supply that, and the vectors extend them to unlisted words.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, safely_cast_index_arrays

from language.hashing import hash_string
from language.term_lookup import Hashes, Language, language_of, look_up_terms, term_hashes
from language.vectors import SCALE, TermVectors, find_rows, load_table
from language.vocabulary import Vocabulary

WORD_LISTS = Path(__file__).with_name("word_lists")

# An unlisted word counts as the nearest listed one if their vectors have this cosine. The aspects
# are few, so the nearest of them is more often a mere neighbour, as レストラン is of ホテル.
_SYNONYM_COSINES = {"subjects": 0.75, "aspects": 0.85}
# A listed word stands for others only if its vector has this cosine with the rest of its line.
# Otherwise the vector has another sense: that of 平野 is a surname's.
_MIN_COSINE_WITH_LINE = 0.4


class SubjectList(NamedTuple):
    """A list of subjects, ready for looking words up."""

    hashes: Hashes  # (n_words,), ascending
    broader: csr_array  # words by words: the names of every subject that each word falls under
    vectors: NDArray[np.float32]  # (n_words, n_dimensions), zeros where a word stands for no other


class SubjectWords(NamedTuple):
    """What the lists say about one corpus's terms."""

    broader: csr_array  # terms by terms, as in `SubjectList`
    is_vague: NDArray[np.bool_]  # (n_terms,): whether it would say nothing as a name


def subject_words(
    vocabulary: Vocabulary, vectors: TermVectors, is_wanted: NDArray[np.bool_]
) -> SubjectWords:
    """Look up every term in the lists. The vectors are searched only for the wanted terms."""
    kind = "aspects" if vocabulary.rules.counts_opinions else "subjects"
    known, hashes = load_subject_list(kind, language_of(vocabulary)), term_hashes(vocabulary)
    n_words = len(known.hashes)
    places = look_up_terms(hashes, known.hashes, np.arange(n_words))
    vague = _sorted_hashes({word for line in _read_lines(f"vague-{kind}") for word in line.split()})
    is_vague = (look_up_terms(hashes, vague, np.arange(len(vague))) >= 0) & (places < 0)
    listed = _as_table(places, n_words)
    unlisted = np.flatnonzero(is_wanted & (places < 0) & ~is_vague)
    places[unlisted] = vectors.nearest(unlisted, known.vectors, _SYNONYM_COSINES[kind])
    broader = csr_array(_as_table(places, n_words) @ known.broader @ listed.T)
    # With 64-bit indices, SciPy would widen those of every table that meets this one.
    broader.indices, broader.indptr = safely_cast_index_arrays(broader)
    return SubjectWords(broader, is_vague)


@cache
def load_subject_list(kind: str, language: Language) -> SubjectList:
    lines = [line for line in _read_lines(kind) if line.isascii() == (language == "english")]
    hashes = _sorted_hashes({word for line in lines for word in line.replace(":", "").split()})

    def by_line(parts: list[str]) -> csr_array:
        cells = [
            (row, hash_string(word)) for row, part in enumerate(parts) for word in part.split()
        ]
        rows, words = np.array(cells, np.uint64).T
        marks = np.ones(len(rows), np.bool_), (rows.astype(np.intp), hashes.searchsorted(words))
        return csr_array(marks, shape=(len(lines), len(hashes)))

    words = by_line([line.replace(":", "") for line in lines])
    broader = csr_array(words.T @ by_line([line.partition(":")[0] for line in lines]))
    while (wider := broader @ broader).nnz > broader.nnz:
        broader = wider

    table = load_table(language)
    rows = find_rows(table, hashes)
    vectors = table.vectors[rows] * ((rows >= 0)[:, None] / np.float32(SCALE))
    rest_of_lines = words.T @ (words @ vectors) - vectors * words.sum(axis=0)[:, None]
    least = _MIN_COSINE_WITH_LINE * np.linalg.norm(rest_of_lines, axis=1)
    vectors[(vectors * rest_of_lines).sum(axis=1) < least] = 0
    return SubjectList(hashes, broader, vectors.astype(np.float32))


def _read_lines(name: str) -> list[str]:
    """Read a list in lower case, without its comments. An indented line continues the one above."""
    text = re.sub("(?m)^#.*", "", (WORD_LISTS / f"{name}.txt").read_text("utf-8"))
    return [line for line in text.lower().replace("\n ", " ").splitlines() if line]


def _sorted_hashes(words: set[str]) -> Hashes:
    return np.array(sorted(map(hash_string, words)), np.uint64)


def _as_table(places: NDArray[np.intp], n_words: int) -> csr_array:
    """Mark each term's place among the words, if it has one."""
    terms = np.flatnonzero(places >= 0)
    marks = np.ones(len(terms), np.bool_), (terms, places[terms])
    return csr_array(marks, shape=(len(places), n_words))

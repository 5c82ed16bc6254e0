"""Which terms occur in which sentences. Every cohesion cue is computed from this one table."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segmentation.cues import Indices, Values, differs_from_last
from segmentation.word_table import WordForm, WordTable

Hashes = NDArray[np.uint64]

# What counts as a term: nouns; single kanji, which link 寺 with 寺院; pairs of characters; and, for
# parallel wording, a sentence's first and last words with their places.
UNITS = ("words", "kanji", "pairs", "openings", "endings")
JAPANESE_UNITS = ("kanji", "pairs")

_EDGE_WORDS = 4
# An entry is packed into one integer, so that a single sort orders and deduplicates them:
# 3 bits of unit, 42 of term, 10 of sentence, and 1 that is set outside the topic words.
_TERM, _UNIT = 11, 53
_WORDS, _KANJI, _PAIRS, _OPENINGS, _ENDINGS = (unit << _UNIT for unit in range(len(UNITS)))


class TermOccurrences(NamedTuple):
    """An entry for each term in each sentence that has it, by unit, term and sentence."""

    n_units: int
    n_sentences: int
    unit: Indices
    term: Indices  # numbered from 0 across the units
    sentence: Indices
    in_topic: NDArray[np.bool_]  # it is among the sentence's topic words
    n_with: Indices  # the number of sentences with the term
    idf: NDArray[np.floating]  # inverse sentence frequency
    since: NDArray[np.floating]  # sentences since its last mention; infinite for the first
    until: NDArray[np.floating]  # and until its next

    def first_units(self, n_units: int) -> Self:
        stop = np.searchsorted(self.unit, n_units)
        columns: list[Any] = [column[:stop] for column in self[2:]]
        return type(self)(n_units, self.n_sentences, *columns)

    def total(self, amounts: ArrayLike) -> Values:
        """Sum amounts of (n_rows, n_entries) into (n_rows, n_units, n_sentences)."""
        return self._reduce(np.add, amounts)

    def highest(self, amounts: ArrayLike) -> Values:
        """Do as `total`, but take the highest amount, or 0 if that is higher."""
        return self._reduce(np.maximum, amounts)

    def _reduce(self, operation: np.ufunc, amounts: ArrayLike) -> Values:
        rows = np.asarray(amounts, np.float64)
        result = np.zeros((len(rows), self.n_units, self.n_sentences))
        row_starts = np.arange(len(rows))[:, None] * result[0].size
        cells = row_starts + (self.unit * self.n_sentences + self.sentence)
        operation.at(result.ravel(), cells.ravel(), rows.ravel())
        return result

    def pairs(self, *, within: int) -> tuple[Indices, Indices]:
        """Pair each entry with the earlier ones of its term, at most this many sentences back."""
        places = self.term * (self.n_sentences + within) + self.sentence
        n_earlier = np.arange(len(places)) - np.searchsorted(places, places - within)
        later = np.repeat(np.arange(len(places)), n_earlier)
        n_back: Indices = np.cumsum(n_earlier)[later] - np.arange(len(later))
        return np.asarray(later - n_back, np.intp), later


def find_terms(table: WordTable, sentences: range) -> TermOccurrences:
    """Find the terms of at most 1,024 sentences, which the result numbers from 0."""
    words = slice(table.start[sentences[0]], table.stop[sentences[-1]])
    records, from_start, from_end = (
        table.records[words],
        table.from_start[words],
        table.from_end[words],
    )
    place = (table.sentence[words] - sentences[0]) << 1 | ~table.in_topic[words]
    lemma = (records["hashes"][:, WordForm.LEMMA] >> np.uint64(25)).astype(np.int64)
    codes, n_characters = table.characters(words)
    code, code_place = codes.astype(np.int64), np.repeat(place, n_characters)
    is_pair = code_place[:-1] >> 1 == code_place[1:] >> 1
    units = [
        (_WORDS | lemma << _TERM | place)[records["is_noun"]],
        (_KANJI | code << _TERM | code_place)[is_kanji(codes)],
        (_PAIRS | (code[:-1] << 21 | code[1:]) << _TERM | code_place[:-1])[is_pair],
        (_OPENINGS | (lemma << 3 | from_start) << _TERM | place)[from_start < _EDGE_WORDS],
        (_ENDINGS | (lemma << 3 | from_end) << _TERM | place)[from_end <= _EDGE_WORDS],
    ]
    return _unpack(np.concatenate(units), len(UNITS), len(sentences))


def is_kanji(code_points: NDArray[np.uint32]) -> NDArray[np.bool_]:
    return (code_points >= ord("一")) & (code_points <= ord("鿿"))


def count_terms(units: Sequence[tuple[Hashes, Indices]], n_sentences: int) -> TermOccurrences:
    """Make the table for other units, each given as the hashes of terms and their sentences."""
    entries = [
        unit << _UNIT | (hashes >> np.uint64(22)).astype(np.int64) << _TERM | sentence << 1
        for unit, (hashes, sentence) in enumerate(units)
    ]
    return _unpack(np.concatenate(entries), len(units), n_sentences)


def _unpack(entries: NDArray[np.int64], n_units: int, n_sentences: int) -> TermOccurrences:
    entries = np.sort(entries)
    entries = entries[differs_from_last(entries >> 1)]
    is_first = differs_from_last(entries >> _TERM)
    term, sentence = np.cumsum(is_first) - 1, entries >> 1 & 1023
    n_with = np.bincount(term)[term]
    steps = np.full(len(entries) + 1, np.inf)
    steps[1:-1] = np.where(is_first[1:], np.inf, sentence[1:] - sentence[:-1])
    return TermOccurrences(
        n_units=n_units,
        n_sentences=n_sentences,
        unit=entries >> _UNIT,
        term=term,
        sentence=sentence,
        in_topic=entries & 1 == 0,
        n_with=n_with,
        idf=np.log((n_sentences + 1) / (n_with + 0.5)),
        since=steps[:-1],
        until=steps[1:],
    )

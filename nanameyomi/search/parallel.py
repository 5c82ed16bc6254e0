"""Aligns articles with their translations, and finds the sentences that are like a draft's."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import weighting
from language.normalize import fold
from language.parallel_lines import parallel_lines
from language.sentences import split_sentences
from language.strings import to_code_points
from nanameyomi.search.index import best_rows
from nanameyomi.search.substrings import simplify

_BUCKET_BITS = 20
_INNER_STOP = re.compile(r"[。！？].|[.!?] ")
_MIN_LIKENESS = 0.12  # below this cosine, two sentences share little but particles and endings
_LATIN_END = 0x250  # the first code point after the Latin letters
# Wording worth showing is a longer Latin word, or two characters of which the first is no hiragana.
_TELLING = re.compile(r"(?=((?<![A-Za-z])[A-Za-z]{4,}|[^\WA-Za-zぁ-ゖ][^\WA-Za-z]))")


class Pair(NamedTuple):
    original: str
    translation: str


class TranslationExample(NamedTuple):
    row: int
    pair: Pair
    likeness: float  # a cosine
    is_reversed: bool  # the sentence was in the translation's language


def align(text: str, translation: str) -> list[Pair] | None:
    """Pair a text with its translation line by line, or give None if their line counts differ.

    Two lines that have the same number of sentences are paired sentence by sentence.
    """
    if (line_pairs := parallel_lines(text, translation)) is None:
        return None
    pairs: list[Pair] = []
    for lines in line_pairs:
        halves = [[line.strip()] for line in lines]
        if all(map(_INNER_STOP.search, lines)):
            split = [sentences_of(line) for line in lines]
            halves = split if len(split[0]) == len(split[1]) else halves
        pairs += map(Pair, *halves)
    return [pair for pair in pairs if any(pair)]


def align_or_whole(text: str, translation: str) -> list[Pair]:
    """Pair the lines or, if they do not align, the whole texts. No translation gives no pairs."""
    return (align(text, translation) or [Pair(text, translation)]) if translation.strip() else []


def sentences_of(text: str) -> list[str]:
    return [text[start:stop] for start, stop, _ in split_sentences(text)]


def shared_spans(text: str, other: str) -> list[tuple[int, int]]:
    """Find the wording that a sentence shares with another, in any order. Spans may overlap."""
    wanted = {run.lower() for run in _TELLING.findall(other)}
    return [run.span(1) for run in _TELLING.finditer(text) if run[1].lower() in wanted]


class TranslationMemory:
    """The aligned sentences of some articles, compared by runs of characters.

    A translator wants the same turn of phrase, particles and endings too, which words would lose.
    """

    def __init__(self, articles: Iterable[tuple[int, str, str]]) -> None:
        """Take each article's row, text and translation. Of identical pairs the first is kept."""
        self._rows: dict[Pair, int] = {}
        for row, text, translation in articles:
            for pair in filter(all, align(text, translation) or []):
                self._rows.setdefault(pair, row)
        self._pairs = list(self._rows)
        self._sides = [_Side([pair[side] for pair in self._pairs]) for side in range(2)]

    def __len__(self) -> int:
        return len(self._pairs)

    def closest(self, sentence: str, n: int) -> list[TranslationExample]:
        """Find the `n` pairs most like a sentence, on the side that is written in its script."""
        share = _latin_share(sentence)
        side = min(self._sides, key=lambda side: round(abs(side.latin_share - share), 1))
        likeness = side.likeness(sentence) if self._pairs else np.empty(0, np.float32)
        best = best_rows(likeness, np.flatnonzero(likeness >= _MIN_LIKENESS), n)
        found = [(self._pairs[place], float(likeness[place])) for place in best]
        return [
            TranslationExample(self._rows[pair], pair, cosine, side is self._sides[1])
            for pair, cosine in found
        ]


class _Side:
    """The sentences of one language, as TF-IDF vectors that are made on first use."""

    def __init__(self, sentences: list[str]) -> None:
        self._sentences = sentences
        self.latin_share = _latin_share("".join(sentences[:: 1 + len(sentences) // 500]))

    def likeness(self, sentence: str) -> NDArray[np.float32]:
        by_run, idf = self._vectors
        vector = weighting.unit_vectors(_count_runs([sentence]), idf)
        return np.asarray(vector.data @ by_run[vector.indices])

    @cached_property
    def _vectors(self) -> tuple[csr_array, NDArray[np.float32]]:
        runs = _count_runs(self._sentences)
        idf = weighting.idf(weighting.article_frequency(runs), runs.shape[0]) + 1
        return weighting.unit_vectors(runs, idf).T.tocsr(), idf


def _latin_share(text: str) -> float:
    letters = [char.isascii() for char in fold(text) if char.isalpha()]
    return sum(letters) / max(len(letters), 1)


def _count_runs(sentences: list[str]) -> csr_array:
    """Mark the hashed runs that each sentence has: two characters, or four in Latin script."""
    padded = [f" {sentence}   " for sentence in map(fold, sentences)]
    codes = to_code_points(simplify("".join(padded)))
    factor = np.uint32(0x9E3779B1)
    pairs = (codes[:-1] * factor + codes[1:]) * factor
    is_latin = np.maximum(codes[:-3], codes[1:-2]) < _LATIN_END
    runs = np.where(is_latin, (pairs[:-2] * factor * factor + pairs[2:]) * factor, pairs[:-2])
    sentence = np.repeat(np.arange(len(padded), dtype=np.int64), [*map(len, padded)])
    packed = sentence[:-3] << _BUCKET_BITS | runs >> (32 - _BUCKET_BITS)
    packed = np.sort(packed[sentence[:-3] == sentence[3:]])
    packed = packed[np.diff(packed, prepend=-1) > 0]
    offsets = np.searchsorted(packed, np.arange(len(padded) + 1) << _BUCKET_BITS).astype(np.int32)
    columns = (packed & (1 << _BUCKET_BITS) - 1).astype(np.int32)
    ones = np.ones(len(packed), np.float32)
    return csr_array((ones, columns, offsets), shape=(len(padded), 1 << _BUCKET_BITS))

"""Answers a query: BM25 over its words, within its required and excluded strings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from language.normalize import fold
from nanameyomi.search.index import Saturation, SearchIndex, best_rows
from nanameyomi.search.needles import Needle, make_needle
from nanameyomi.search.query import Query, parse
from nanameyomi.search.substrings import simplify

Mask = NDArray[np.bool_]
Synonyms = Callable[[str], Iterable[str]]

_SATURATION = Saturation(k1=1.2, b=0.75)
# What a string counts beside its words, which it adds to where it stands whole.
_STRING_WEIGHT = 0.3
# A query with more plain words than the first is not looked for inside longer words, and one
# with more than the second is taken for a text, of which no article needs to have every word.
_FEW_WORDS, _MANY_WORDS = 3, 16
_PLENTY = 1000  # nor is a word that so many articles have as a word
# If no article has every word of a headline, those with this share of the best score are full hits.
_CLOSE_SHARE = 0.6
_MIN_HEADLINE_LENGTH = 12
# From this many search words on, BM25 alone ranks. A headline stands whole in the links to its
# article, which would otherwise come before the article that it is about.
_HEADLINE_WORDS = 7


@dataclass(frozen=True)
class Hits:
    """By row."""

    scores: NDArray[np.float64]
    is_hit: Mask  # has some of the plain words, or has one inside a longer word
    is_full: Mask  # has them all
    # For each piece of the query, the simplified strings of the whole and of its single words.
    highlights: list[tuple[list[str], list[str]]]

    def top(self, n: int) -> NDArray[np.intp]:
        return best_rows(self.scores, np.flatnonzero(self.is_hit), n)


def search(
    index: SearchIndex, written: str, is_present: Mask, synonyms: Synonyms = lambda word: ()
) -> Hits:
    query = _understand(index, written)

    def needles(pieces: Iterable[str]) -> list[list[Needle]]:
        choices = ([one, *query.alternatives.get(one, ())] for one in pieces)
        return [
            [make_needle(index, own) for word in words for own in (word, *synonyms(word))]
            for words in choices
        ]

    plain, required = needles(query.plain), needles(query.required)
    scores = _score_words(index, [needle for group in plain + required for needle in group])
    allowed = is_present & any((query.plain, query.required, query.excluded))
    # Each step leaves the next fewer articles to read, and the longest string leaves fewest.
    for piece, group in sorted(
        zip(query.required, required, strict=True), key=lambda own: -len(own[0])
    ):
        allowed = _has_signed(index, group, scores, allowed, is_quoted=piece in query.quoted)

    has_all, by_strings = np.full(len(index), len(plain) <= _MANY_WORDS), np.zeros(len(index))
    for group in plain if len(plain) <= _MANY_WORDS else []:
        has_all &= _has_plain_word(index, group, by_strings, allowed, n_words=len(plain))
    is_headline = sum(len(group[0].keys) for group in plain) >= _HEADLINE_WORDS
    scores += np.where(scores > 0, 0, by_strings) if is_headline else by_strings
    is_hit = allowed & (scores > 0) if plain else allowed
    for piece, group in zip(query.excluded, needles(query.excluded), strict=True):
        is_hit = is_hit & ~_has_signed(
            index, group, scores, is_hit, is_quoted=piece in query.quoted
        )
    is_full = is_hit & has_all
    if not is_full.any() and is_headline:
        is_full = is_hit & (scores >= _CLOSE_SHARE * scores.max(where=is_hit, initial=0))
    elif not is_full.any():
        is_full = is_hit & _has_every_token(index, plain)
    if not is_headline:
        scores[is_full] += scores.max(where=is_hit & ~is_full, initial=0)
    highlights: list[tuple[list[str], list[str]]] = [(_spellings(group), []) for group in required]
    highlights += [
        (_spellings(group), [word for needle in group for word in needle.word_spellings])
        for group in plain
    ]
    return Hits(scores, is_hit, is_full, highlights)


def _understand(index: SearchIndex, written: str) -> Query:
    """A pasted headline may have a dash or a quotation of its own. It is then in the articles."""
    query, pieces = parse(written), fold(written).split()
    may_be_pasted = query.plain and query.excluded and len(written) >= _MIN_HEADLINE_LENGTH
    if may_be_pasted and index.occurrences([simplify(" ".join(pieces))]).any():
        return Query(tuple(pieces))
    return query


def _spellings(group: list[Needle]) -> list[str]:
    return [spelling for needle in group for spelling in needle.spellings]


def _score_words(index: SearchIndex, needles: list[Needle]) -> NDArray[np.float64]:
    weights = {
        key: weight / 10
        for needle in needles
        for key, weight in zip(needle.keys.tolist(), needle.weights.tolist(), strict=True)
    }
    keys = np.array([*weights], np.uint64)
    merit = (index.rarity(index.n_articles_with(keys)) + 1) * np.array([*weights.values()])
    return np.asarray(merit @ index.impacts(keys, _SATURATION))


def _score_string(
    index: SearchIndex,
    group: list[Needle],
    scores: NDArray[np.float64],
    among: Mask,
    *,
    whole: bool = False,
) -> Mask:
    """Adds to the scores, and tells which articles have the string."""
    counts = index.occurrences(_spellings(group), among, whole=whole)
    rows = np.flatnonzero(counts)
    scores[rows] += (
        _STRING_WEIGHT * index.rarity(len(rows)) * index.impact(counts[rows], rows, _SATURATION)
    )
    return counts > 0


def _has_signed(
    index: SearchIndex,
    group: list[Needle],
    scores: NDArray[np.float64],
    among: Mask,
    *,
    is_quoted: bool,
) -> Mask:
    """As a word or as a string. Letters alone would find AP in Japan, so they must be quoted."""
    has_it = np.zeros(len(index), np.bool_)
    for needle in group:
        has_it[_rows_with_word(index, needle)] = True
        whole = needle.spellings[0].isascii() and not is_quoted
        has_it |= _score_string(index, [needle], scores, among, whole=whole)
    return has_it & among


def _has_every_token(index: SearchIndex, plain: list[list[Needle]]) -> Mask:
    """So that 五輪の開幕 finds 五輪が開幕."""
    keys = np.unique(np.concatenate([np.empty(0, np.uint64), *(group[0].keys for group in plain)]))
    n_found = np.bincount(index.matches(keys).indices, minlength=len(index))
    return np.asarray((n_found == len(keys)) & all(len(group[0].keys) for group in plain))


def _rows_with_word(index: SearchIndex, needle: Needle) -> NDArray[np.int32]:
    return index.matches(needle.keys).indices if needle.is_one_word else np.empty(0, np.int32)


def _has_plain_word(
    index: SearchIndex,
    group: list[Needle],
    scores: NDArray[np.float64],
    among: Mask,
    *,
    n_words: int,
) -> Mask:
    """A word must stand as one, or タイ would be found in タイトル. All else is a string."""
    if n_words > 1 and not len(group[0].keys) and group[0].spellings[0].isascii():
        return np.ones(len(index), np.bool_)  # "the", or a stray sign
    has_it = np.zeros(len(index), np.bool_)
    for needle in group:
        rows = _rows_with_word(index, needle)
        has_it[rows] = True
        if not len(rows):
            has_it |= _score_string(index, [needle], scores, among)
        elif n_words <= _FEW_WORDS and len(rows) <= _PLENTY:
            _score_string(index, [needle], scores, among)
    return has_it

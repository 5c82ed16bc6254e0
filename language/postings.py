"""Builds the inverted index for search: which texts hold each search word, and how often.

A search word is one token: a noun, affix or number, or any word in kanji or katakana. Terms would
miss numbers, verbs and the halves of names, and they rank markedly worse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.strings import offsets_of
from language.tokens import Tokens

# News says what it is about at once. A word counts twice this near the start, headline included,
# and once more in the headline.
_LEAD_LENGTH = 150
# A word's key leaves these bits free for the number of its text, so that one sort groups both.
_TEXT_BITS = np.uint64(2**20 - 1)


class SearchWords(NamedTuple):
    """Each occurrence of a search word, in order."""

    key: NDArray[np.uint64]
    weight: NDArray[np.uint8]  # in tenths: how much its kind of word says of a text
    emphasis: NDArray[np.intp]  # how many times it counts, for its place in the text
    text: NDArray[np.intp]
    start: NDArray[np.intp]  # offsets into `Tokens.text`
    stop: NDArray[np.intp]


@dataclass(frozen=True)
class Postings:
    """For each search word, the texts that have it. The field names are stored file names."""

    keys: NDArray[np.uint64]  # ascending
    offsets: NDArray[np.intp]  # (n_keys + 1,): each key's slice of the next two
    rows: NDArray[np.int32]  # ascending within a key
    counts: NDArray[np.uint8]
    lengths: NDArray[np.int32]  # (n_texts,), in search words


def word_keys(token_keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Return the keys under which the postings hold these tokens."""
    return token_keys & ~_TEXT_BITS


def find_words(tokens: Tokens) -> SearchWords:
    """Find every occurrence of a search word among the tokens."""
    weight = tokens.table["search_weight"]
    place = np.flatnonzero(weight)
    start, stop = tokens.offsets[place], tokens.offsets[place + 1]
    lengths = np.diff(np.searchsorted(start, tokens.text_starts))
    text = np.repeat(np.arange(len(lengths)), lengths)
    in_lead = start < tokens.text_starts[text] + _LEAD_LENGTH
    emphasis = 1 + in_lead + (start < tokens.headline_stops[text])
    return SearchWords(
        word_keys(tokens.table["key"][place]), weight[place], emphasis, text, start, stop
    )


def count_words(tokens: Tokens) -> Postings:
    """Return the postings of a batch of texts."""
    words = find_words(tokens)
    packed = np.repeat(words.key | words.text.astype(np.uint64), words.emphasis)
    pairs, counts = _count_distinct(np.sort(packed))
    keys, n_texts = _count_distinct(word_keys(pairs))
    return Postings(
        keys=keys,
        offsets=offsets_of(n_texts),
        rows=(pairs & _TEXT_BITS).astype(np.int32),
        counts=counts.clip(max=255).astype(np.uint8),
        lengths=np.bincount(words.text, minlength=len(tokens.headline_stops)).astype(np.int32),
    )


def join_postings(parts: Sequence[Postings]) -> Postings:
    """Merge postings into one, numbering the texts of each part after those of the part before."""
    keys, _ = _count_distinct(np.sort(np.concatenate([part.keys for part in parts])))
    places = [np.searchsorted(keys, part.keys) for part in parts]
    sizes = np.zeros(len(keys), np.intp)
    for part, place in zip(parts, places, strict=True):
        sizes[place] += np.diff(part.offsets)
    offsets = offsets_of(sizes)
    rows, counts = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.uint8)
    filled, first_row = offsets[:-1].copy(), 0
    for part, place in zip(parts, places, strict=True):
        part_sizes = np.diff(part.offsets)
        shifts = np.repeat(filled[place] - part.offsets[:-1], part_sizes)
        target = shifts + np.arange(len(part.rows))
        rows[target], counts[target] = part.rows + first_row, part.counts
        filled[place] += part_sizes
        first_row += len(part.lengths)
    return Postings(keys, offsets, rows, counts, np.concatenate([part.lengths for part in parts]))


def _count_distinct(ascending: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """Return the distinct values of a sorted array, and how often each occurs."""
    is_first = np.ones(len(ascending), np.bool_)
    is_first[1:] = ascending[1:] != ascending[:-1]
    firsts = np.flatnonzero(is_first)
    return ascending[firsts], np.diff(firsts, append=len(ascending))

"""Holds the search index, as shards that each cover a run of rows and are made one at a time."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from language.batches import AnalysedBatch
from language.postings import Postings, join_postings
from language.strings import offsets_of
from language.tokens import TEXT_END
from language.workers import map_on_cores
from nanameyomi.search.patterns import respelled, texts_to_respell
from nanameyomi.search.substrings import Texts, Units, simplify, to_units

Values = NDArray[np.float32]
# Counts and their rows, word after word, and how many each word has.
_Entries = tuple[NDArray[np.uint8], NDArray[np.int32], NDArray[np.intp]]


class BM25Params(NamedTuple):
    """BM25's constants: `k1` sets how soon a count saturates, and `b` how much length counts."""

    k1: float
    b: float


@dataclass(frozen=True)
class Variants:
    """The spellings of the words that articles do not always write in the standard way."""

    keys: NDArray[np.uint64]  # ascending
    spellings: NDArray[np.str_]


@dataclass(frozen=True)
class IndexShard:
    """The words, texts and spellings of a run of articles, whose rows count from 0 inside it."""

    postings: Postings
    texts: Texts
    variants: Variants


@dataclass(frozen=True)
class Places:
    """The occurrences of a string in one set of texts, each with the row of its article."""

    texts: Texts
    starts: NDArray[np.intp]  # into `texts.units`
    rows: NDArray[np.intp]

    def where(self, is_kept: NDArray[np.bool_]) -> Self:
        return type(self)(self.texts, self.starts[is_kept], self.rows[is_kept])


class _Part(NamedTuple):
    """Some texts, the row of each, and which of them a search is to read."""

    texts: Texts
    rows: NDArray[np.intp]
    is_wanted: NDArray[np.bool_]

    def find(self, pattern: str, *, whole: bool) -> Places:
        starts = self.texts.find(pattern, self.is_wanted, whole=whole)
        numbers = self.texts.ends.searchsorted(starts)
        return Places(self.texts, starts, self.rows[numbers]).where(self.is_wanted[numbers])


class ShardBuilder:
    """Gathers analysed batches into a shard, which may continue an earlier one."""

    def __init__(self, earlier: IndexShard | None = None) -> None:
        self._postings: list[Postings] = []
        self._units: list[Units] = []
        self._variants: set[tuple[int, str]] = set()
        if earlier:
            self._postings.append(earlier.postings)
            self._units.append(earlier.texts.unpadded())
            keys, spellings = earlier.variants.keys, earlier.variants.spellings
            self._variants.update(zip(keys.tolist(), spellings.tolist(), strict=True))

    def __len__(self) -> int:
        """Count the characters that have been gathered."""
        return sum(map(len, self._units))

    def add(self, batch: AnalysedBatch) -> None:
        self._postings.append(batch.postings)
        self._units.append(to_units(simplify(batch.text)))
        self._variants |= batch.variants

    def finish(self) -> IndexShard:
        """Make the shard. This uses up what was gathered, so it can be done only once."""
        postings, texts = join_postings(self._postings), Texts.join(self._units)
        self._postings, self._units = [], []
        pairs = sorted(self._variants)
        keys = np.array([key for key, _ in pairs], np.uint64)
        return IndexShard(
            postings, texts, Variants(keys, np.array([spelling for _, spelling in pairs], np.str_))
        )


class SearchIndex:
    """Looks up words and strings in all the shards, and scores them by BM25."""

    def __init__(self, shards: Sequence[IndexShard]) -> None:
        self.shards = shards
        self._first_rows = offsets_of(
            np.array([len(shard.texts.ends) for shard in shards])
        ).tolist()
        self._half_counts: dict[BM25Params, Values] = {}

    def __len__(self) -> int:
        return int(self._first_rows[-1])

    def n_articles_with(self, keys: NDArray[np.uint64]) -> NDArray[np.intp]:
        spans = (_spans(shard.postings, keys) for shard in self.shards)
        return np.asarray(sum(stop - start for start, stop in spans))

    def rows_with(self, key: int) -> NDArray[np.int32]:
        """List the rows that have a search word, in ascending order."""
        rows = []
        for shard, first_row in zip(self.shards, self._first_rows, strict=False):
            (start,), (stop,) = _spans(shard.postings, np.array([key], np.uint64))
            rows.append(shard.postings.rows[start:stop] + first_row)
        return np.concatenate(rows)

    def matches(
        self, keys: NDArray[np.uint64], among: NDArray[np.int64] | None = None
    ) -> csr_array:
        """Count the words in the articles, as a matrix with a line a word and a column a row.

        If `among` gives ascending rows, only those are looked at and the other columns are empty.
        """
        tables = []
        for shard, first_row in zip(self.shards, self._first_rows, strict=False):
            postings, (start, stop) = shard.postings, _spans(shard.postings, keys)
            if among is None:
                counts, rows, sizes = _read(postings, start, stop)
            else:
                counts, rows, sizes = _probe(postings, start, stop, among - first_row)
            # With wider offsets, SciPy would copy the rows to match.
            offsets, shape = offsets_of(sizes).astype(np.int32), (len(keys), len(postings.lengths))
            tables.append(csr_array((counts, rows, offsets), shape=shape))
        return hstack(tables, format="csr") if len(tables) > 1 else tables[0]

    def impacts(
        self,
        keys: NDArray[np.uint64],
        params: BM25Params,
        among: NDArray[np.int64] | None = None,
    ) -> csr_array:
        """Give the matrix of `matches` with each count turned into its `impact`."""
        table = self.matches(keys, among)
        table.data = self.impact(table.data, table.indices, params)
        return table

    def find(
        self, patterns: Iterable[str], among: NDArray[np.bool_], *, whole: bool = False
    ) -> Iterator[Places]:
        """Yield where these patterns stand in the articles `among`. No result is empty."""
        for pattern in _shortest(patterns):
            wanted = [part for part in self._texts_for(pattern, among) if part.is_wanted.any()]
            found = map_on_cores(partial(_Part.find, pattern=pattern, whole=whole), wanted)
            yield from (places for places in found if len(places.rows))

    def _texts_for(self, pattern: str, among: NDArray[np.bool_]) -> Iterator[_Part]:
        """Yield the texts in which to look for a pattern."""
        if re.search("[a-z]", pattern) and self._respelled:
            texts, rows = self._respelled
            yield _Part(texts, rows, among[rows])
            among = among.copy()
            among[rows] = False
        for shard, (start, stop) in zip(self.shards, pairwise(self._first_rows), strict=True):
            yield _Part(shard.texts, self._rows[start:stop], among[start:stop])

    @cached_property
    def _rows(self) -> NDArray[np.intp]:
        return np.arange(len(self))

    @cached_property
    def _respelled(self) -> tuple[Texts, NDArray[np.intp]] | None:
        """The few texts with a letter such as ł or ß, copied in plain letters, and their rows."""
        shards = zip(self.shards, self._first_rows, strict=False)
        rows = np.concatenate([first + texts_to_respell(shard.texts) for shard, first in shards])
        copies = [to_units(respelled(self.text(row)) + TEXT_END) for row in rows.tolist()]
        return (Texts.join(copies), rows) if copies else None

    def whole_occurrences(self, spellings: Iterable[str]) -> NDArray[np.intp]:
        """Count how often each article has any of these simplified strings as a whole word."""
        counts = np.zeros(len(self), np.intp)
        for spelling in _shortest(spellings):
            counts += np.concatenate(
                [shard.texts.count(spelling, whole=True) for shard in self.shards]
            )
        return counts

    def text(self, row: int) -> str:
        """Give an article's headline and text in their simplified form."""
        number = bisect_right(self._first_rows, row) - 1
        return self.shards[number].texts[row - self._first_rows[number]]

    def openings(self, rows: NDArray[np.intp], length: int) -> tuple[Units, NDArray[np.intp]]:
        """Give the starts of these ascending rows' texts, end to end, and the length of each.

        Each has at most `length` units of its text, and then a zero.
        """
        pieces, lengths = [], []
        by_shard = np.split(rows, rows.searchsorted(self._first_rows[1:-1]))
        for shard, first_row, wanted in zip(self.shards, self._first_rows, by_shard, strict=False):
            numbers, ends = wanted - first_row, shard.texts.ends
            starts = np.where(numbers > 0, ends[numbers - 1] + 1, 0)
            lengths.append(np.minimum(ends[numbers] - starts, length) + 1)
            offsets = offsets_of(lengths[-1])
            places = np.repeat(starts - offsets[:-1], lengths[-1]) + np.arange(offsets[-1])
            pieces.append(shard.texts.units[places])
            pieces[-1][offsets[1:] - 1] = 0
        return np.concatenate(pieces), np.concatenate(lengths)

    def spellings(self, key: int) -> set[str]:
        found: set[str] = set()
        for shard in self.shards:
            keys = shard.variants.keys
            span = slice(*(keys.searchsorted(np.uint64(key), side) for side in ("left", "right")))
            found.update(shard.variants.spellings[span].tolist())
        return found

    def idf(self, n_articles_with: NDArray[np.integer] | int) -> Values:
        """Give BM25's inverse document frequency of words that so many articles have."""
        odds = (len(self) - n_articles_with + 0.5) / (n_articles_with + 0.5)
        return np.asarray(np.log1p(odds), np.float32)

    def impact(
        self, counts: NDArray[np.integer], rows: NDArray[np.integer], params: BM25Params
    ) -> Values:
        """Give BM25's saturated term frequency, which rises from 0 towards 1 with the count."""
        if params not in self._half_counts:
            lengths = np.concatenate([shard.postings.lengths for shard in self.shards])
            self._half_counts[params] = self.half_count(lengths, params)
        values = counts.astype(np.float32)
        values /= values + self._half_counts[params].take(rows)
        return values

    def half_count(self, length: NDArray[np.integer] | int, params: BM25Params) -> Values:
        """Give the count at which a word's impact is a half, in an article of this many words."""
        k1, b = params
        return np.asarray(k1 * (1 - b + b * length / self._mean_length), np.float32)

    @cached_property
    def _mean_length(self) -> float:
        return max(sum(int(shard.postings.lengths.sum()) for shard in self.shards) / len(self), 1)


def best_rows(scores: NDArray[np.number], rows: NDArray[np.intp], n: int) -> NDArray[np.intp]:
    """Choose the `n` best of some ascending rows: the best first, and the earlier on a tie."""
    kept_scores = scores[rows]
    if len(rows) > n:
        is_near = kept_scores >= np.partition(kept_scores, -n)[-n]
        rows, kept_scores = rows[is_near], kept_scores[is_near]
    return rows[np.argsort(-kept_scores, stable=True)[:n]]


def _shortest(strings: Iterable[str]) -> list[str]:
    """Keep the strings that contain no other: コンピュータ already finds every コンピューター."""
    distinct = set(strings)
    return sorted(one for one in distinct if not any(other in one for other in distinct - {one}))


def _spans(postings: Postings, keys: NDArray[np.uint64]) -> tuple[NDArray[np.intp], ...]:
    """Give the start and stop of each key's postings, which are equal if no article has it."""
    sides = postings.keys.searchsorted(keys, "left"), postings.keys.searchsorted(keys, "right")
    return tuple(postings.offsets[place] for place in sides)


def _read(postings: Postings, start: NDArray[np.intp], stop: NDArray[np.intp]) -> _Entries:
    spans = [slice(0), *map(slice, start.tolist(), stop.tolist())]
    return (
        np.concatenate([postings.counts[span] for span in spans]),
        np.concatenate([postings.rows[span] for span in spans]),
        stop - start,
    )


def _probe(
    postings: Postings, start: NDArray[np.intp], stop: NDArray[np.intp], rows: NDArray[np.int64]
) -> _Entries:
    """Look up only these rows, by binary search, so that the corpus's size hardly matters."""
    wanted = rows.astype(np.int32)
    places = np.empty((len(start), len(wanted)), np.intp)
    for number, span in enumerate(map(slice, start.tolist(), stop.tolist())):
        places[number] = postings.rows[span].searchsorted(wanted)
    places += start[:, None]
    word, column = np.nonzero(places < stop[:, None])
    found = places[word, column]
    has_it = postings.rows[found] == wanted[column]
    found = found[has_it]
    return (
        postings.counts[found],
        postings.rows[found],
        np.bincount(word[has_it], minlength=len(start)),
    )

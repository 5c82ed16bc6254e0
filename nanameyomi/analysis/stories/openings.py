"""Turns the openings of articles into vectors, by which reports of one event are recognised.

The features are runs of characters, since terms lack numbers (台風14号), differ for one name
(Pono, PonoPlayer), and miss a name that each day's batch has only once.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from clustering.weighting import with_values
from language.hashing import look_up
from language.workers import map_on_cores
from nanameyomi.analysis.stories.event_names import HeadlineHistory
from nanameyomi.search.index import SearchIndex

N_FEATURES = 2**18
FULL_SIZE = 100  # the words in the opening of an ordinary article

# News says what happened at once. What follows is background, which other events share.
_OPENING_LENGTH = 300
_HALF_WEIGHT_AT = 100  # characters from the start
HEADLINE_LENGTH = 40  # so much of a text's start serves as its headline, if that is not known
_REPEAT_POWER = 0.6
# A headline is an editor's choice of the words that tell this event from others.
_HEADLINE_BONUS = 0.6
# So many characters that so many openings share are a stock passage, and tell of no event.
_STOCK_LENGTH, _STOCK_REPEATS = 28, 5
# Rarity is judged on a sample, so that a threshold means the same in a corpus of any size.
_SAMPLE_SIZE = 2000
# Names of events are found among more articles, of which only the start is read.
_HEADLINE_SAMPLE_SIZE, _MAX_HEADLINE_LENGTH = 20_000, 80
_ROWS_AT_ONCE = 1024  # which keeps the temporary arrays in the processor's cache
# A serial number, as in 台風14号, is what tells an event from the next of its kind.
_SERIAL_SUFFIX, _SERIAL_WEIGHT = ord("号"), 2.0
_KATAKANA_WEIGHT = 1.2  # such a word is more often a name than one in kanji is
_LETTER_RUNS_PER_PAIR = 3  # a word gives so many runs of letters for each pair of kanji

_OTHER, _LETTER, _DIGIT, _KANJI, _KATAKANA = range(5)
_SHORT_MIX, _MIX = np.uint16(0x9E37), np.uint32(0x9E3779B1)
_LONG_MIX = np.uint64(0x9E3779B97F4A7C15)
_FEATURE_SHIFT = np.uint32(33 - N_FEATURES.bit_length())
_PLACE_BITS = 9


class Openings(NamedTuple):
    """Describes the openings of some articles, with one entry for each."""

    vectors: csr_array
    event_names: csr_array  # the features by which their titles name an event
    sizes: NDArray[np.float32]  # roughly the number of words
    serials: NDArray[np.int32]  # a hash of the serial number in the headline, or 0


class _Counts(NamedTuple):
    """Holds the features of some openings, before they are weighed."""

    table: csr_array
    is_in_title: NDArray[np.bool_]  # for each cell of the table
    sizes: NDArray[np.float32]
    serials: NDArray[np.int32]

    def titles(self) -> csr_array:
        """Keep only the features that stand in the titles."""
        table, cells = self.table, np.flatnonzero(self.is_in_title)
        offsets = cells.searchsorted(table.indptr).astype(np.int32)
        return csr_array((table.data[cells], table.indices[cells], offsets), table.shape)


class OpeningReader:
    """Reads openings from the search index's texts, and weighs their features."""

    def __init__(
        self,
        index: SearchIndex,
        title_lengths: Callable[[NDArray[np.intp]], NDArray[np.intp]],
        days: NDArray[np.float32],
        is_used: NDArray[np.bool_],
    ) -> None:
        """Take the day of each row, or NaN, and whether it is a report that counts."""
        self._index, self._title_lengths, self._days = index, title_lengths, days
        sample = _spread(np.arange(len(index)), _SAMPLE_SIZE)
        features = self._count(sample, _OPENING_LENGTH).table.indices
        n_with = np.bincount(features, minlength=N_FEATURES)
        self._idf = np.log((len(sample) + 1) / np.maximum(n_with, 1), dtype=np.float32)
        dated = _spread(np.flatnonzero(is_used & ~np.isnan(days)), _HEADLINE_SAMPLE_SIZE)
        self._history = HeadlineHistory(self._count(dated, 0).titles(), days[dated])

    def read(self, rows: NDArray[np.intp]) -> Openings:
        """Give the TF-IDF vectors, of length 1, and names, of at most that, of ascending rows."""
        counts = self._count(rows, _OPENING_LENGTH)
        vectors, titles = counts.table, counts.titles()
        ratings = self._history.rate(titles, self._days[rows])
        vectors.data[counts.is_in_title] += _HEADLINE_BONUS
        vectors.data *= self._idf.take(vectors.indices)
        names = normalised(with_values(titles, ratings), at_most=True)
        names.eliminate_zeros()
        return Openings(normalised(vectors), names, counts.sizes, counts.serials)

    def _count(self, rows: NDArray[np.intp], length: int) -> _Counts:
        """Count the features of the first characters of these rows, or of their titles at least."""
        cuts = range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE)
        titles = np.split(self._title_lengths(rows).clip(max=_MAX_HEADLINE_LENGTH), cuts)
        texts = map_on_cores(
            lambda chunk: self._index.openings(chunk[0], max(length, chunk[1].max(initial=0))),
            zip(np.split(rows, cuts), titles, strict=True),
        )
        if length:
            _blank_stock_passages(texts, titles)
        found = map_on_cores(
            lambda chunk: _count_features(*chunk[0], chunk[1]), zip(texts, titles, strict=True)
        )
        tables, *arrays = zip(*found, strict=True)
        return _Counts(vstack(tables, format="csr"), *map(np.hstack, arrays))


def _spread(rows: NDArray[np.intp], size: int) -> NDArray[np.intp]:
    """Take at most so many of the rows, evenly."""
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), size)).astype(np.intp)]


def normalised(vectors: csr_array, *, at_most: bool = False) -> csr_array:
    """Scale each row to a length of 1, or only the longer ones. A row of zeros stays so."""
    squares = with_values(vectors, vectors.data**2).sum(axis=1)
    factors = 1 / np.sqrt(np.where(squares > (1 if at_most else 0), squares, 1))
    return with_values(vectors, vectors.data * np.repeat(factors, np.diff(vectors.indptr)))


def _blank_stock_passages(
    texts: list[tuple[NDArray[np.uint16], NDArray[np.intp]]], title_lengths: list[NDArray[np.intp]]
) -> None:
    """Overwrite with zeros what many openings have word for word, such as a list of links.

    Passages are only tried from about one character in eight, chosen by what stands there.
    """
    chunks = zip(texts, title_lengths, strict=True)
    tried = map_on_cores(lambda chunk: _hash_passages(*chunk[0], chunk[1]), chunks)
    ascending = np.sort(np.concatenate([hashes for _, hashes in tried]))
    later = ascending[_STOCK_REPEATS - 1 :]
    stock = np.unique(later[later == ascending[: len(later)]])
    for (units, _), (starts, hashes) in zip(texts, tried, strict=True):
        is_stock = look_up(hashes, stock, np.ones(len(stock), np.intp), default=0) > 0
        units[starts[is_stock, None] + np.arange(_STOCK_LENGTH)] = 0


def _hash_passages(
    units: NDArray[np.uint16], lengths: NDArray[np.intp], title_lengths: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    """Give the starts of the passages after headlines that are tried, and a hash of each."""
    starts = np.flatnonzero((units[:-1] * np.uint16(31) + units[1:]) * _SHORT_MIX < 2**13)
    stops = np.cumsum(lengths)
    n_in_text = np.diff(starts.searchsorted(stops), prepend=0)
    is_inside = starts < np.repeat(stops - _STOCK_LENGTH, n_in_text)
    bodies = stops - lengths + np.where(title_lengths > 0, title_lengths, HEADLINE_LENGTH)
    starts = starts[is_inside & (starts >= np.repeat(bodies, n_in_text))]
    if not len(starts):
        return starts, np.empty(0, np.uint64)
    words = sliding_window_view(units, _STOCK_LENGTH)[starts].view(np.uint64)
    mixes = _LONG_MIX ** np.arange(1, words.shape[1] + 1, dtype=np.uint64)
    return starts, np.asarray(words @ mixes, np.uint64)


def _count_features(
    units: NDArray[np.uint16], lengths: NDArray[np.intp], title_lengths: NDArray[np.intp]
) -> _Counts:
    """Count the features of texts that lie end to end, each closed by a character of no word.

    A feature is a pair of kanji, katakana or whole numbers, or four letters of a word with its
    edges: 台風14号 gives 台風, 風14 and 14号, and "Pono" gives " pon", "pono" and "ono ".
    """
    kinds = _character_kinds().take(units)
    codes = np.where(kinds == _OTHER, 0, units).astype(np.uint32)
    _hash_numbers(codes, kinds)
    paired = np.flatnonzero((kinds[:-1] >= _DIGIT) & (kinds[1:] >= _KANJI))
    before_number = np.flatnonzero((kinds[:-1] >= _KANJI) & (kinds[1:] == _DIGIT))
    paired = np.append(paired, before_number)
    pairs = (codes[paired] * _MIX + codes[paired + 1]) * _MIX >> _FEATURE_SHIFT
    lettered = np.flatnonzero((kinds[:-1] == _LETTER) & (kinds[1:] == _LETTER))
    runs = np.zeros(len(lettered), np.uint32)
    for offset in (-1, 0, 1, 2):
        runs = (runs + codes[lettered + offset] * (kinds[lettered + offset] == _LETTER)) * _MIX

    starts = np.cumsum(lengths) - lengths
    places = np.append(paired, lettered)
    texts = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[places]
    places -= starts[texts]
    is_serial = (kinds[paired] == _DIGIT) & (codes[paired + 1] == _SERIAL_SUFFIX)
    serials = np.zeros(len(lengths), np.int32)
    leading = np.flatnonzero(is_serial & (places[: len(paired)] < HEADLINE_LENGTH))
    numbered, first = np.unique(texts[leading], return_index=True)
    serials[numbered] = pairs[leading[first]] + 1

    emphases = np.zeros(len(places), np.int64)
    emphases[: len(paired)] = (kinds[paired] == _KATAKANA) | is_serial << 1
    features = np.append(pairs, runs >> _FEATURE_SHIFT)
    table, is_in_title = _sum_occurrences(texts, features, emphases, places, title_lengths)
    n_pairs = np.bincount(texts[: len(paired)], minlength=len(lengths))
    n_runs = np.bincount(texts[len(paired) :], minlength=len(lengths))
    sizes = n_pairs + n_runs / _LETTER_RUNS_PER_PAIR
    return _Counts(table, is_in_title, sizes.astype(np.float32), serials)


def _sum_occurrences(
    texts: NDArray[np.int32],
    features: NDArray[np.uint32],
    emphases: NDArray[np.int64],
    places: NDArray[np.intp],
    title_lengths: NDArray[np.intp],
) -> tuple[csr_array, NDArray[np.bool_]]:
    """Add up each feature's occurrences in each text, where an early one counts for more.

    Also tells, for each cell, whether the feature stands in the title.
    """
    low_bits = _PLACE_BITS + 2
    cells = texts * np.int64(N_FEATURES) + features
    packed = np.sort(cells << low_bits | emphases << _PLACE_BITS | places)
    cells = packed >> low_bits
    is_first = np.diff(cells, prepend=-1) != 0
    by_place = 1 / (1 + np.arange(2**_PLACE_BITS) / _HALF_WEIGHT_AT)
    sums = np.bincount(np.cumsum(is_first) - 1, by_place.take(packed & 2**_PLACE_BITS - 1))
    packed = packed[is_first]
    cells = packed >> low_bits
    offsets = cells.searchsorted(np.arange(len(title_lengths) + 1) * N_FEATURES).astype(np.int32)
    is_in_title = packed & 2**_PLACE_BITS - 1 < np.repeat(title_lengths, np.diff(offsets))
    values = sums.astype(np.float32) ** _REPEAT_POWER
    by_emphasis = np.array([1, _KATAKANA_WEIGHT, _SERIAL_WEIGHT], np.float32)
    values *= by_emphasis.take(packed >> _PLACE_BITS & 3)
    columns, shape = (cells & N_FEATURES - 1).astype(np.int32), (len(title_lengths), N_FEATURES)
    return csr_array((values, columns, offsets), shape), is_in_title


def _hash_numbers(codes: NDArray[np.uint32], kinds: NDArray[np.uint8]) -> None:
    """Give every digit the hash of its whole number, so that 14号 and 4号 differ."""
    digits = np.flatnonzero(kinds == _DIGIT)
    firsts = np.flatnonzero(np.diff(digits, prepend=-2) > 1)
    n_digits = np.diff(firsts, append=len(digits))
    within = (np.arange(len(digits)) - np.repeat(firsts, n_digits)).astype(np.uint32)
    hashes = np.add.reduceat(codes[digits] * _MIX ** (within + 1), firsts, dtype=np.uint32)
    codes[digits] = np.repeat(hashes, n_digits)


@cache
def _character_kinds() -> NDArray[np.uint8]:
    """Tell each UTF-16 unit's kind. Hiragana is mostly grammar, and is left out."""
    kinds = np.zeros(2**16, np.uint8)
    for kind, ranges in {
        _LETTER: ("az", "àö", "øɏ", "αԯ", "א\u1fff"),
        _DIGIT: ("09",),
        _KANJI: ("一鿿", "々々", "가힣"),
        _KATAKANA: ("ァヺ", "ーー"),
    }.items():
        for ends in ranges:
            kinds[ord(ends[0]) : ord(ends[1]) + 1] = kind
    return kinds

"""Turns the openings of articles into vectors, by which reports of one event are recognised.

The features are mostly runs of characters, since terms lack numbers (台風14号), differ for one name
(Pono, PonoPlayer), and miss a name that each day's batch has only once. The terms of the whole
text have a smaller share, for the names that a follow-up only comes to further down.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from clustering.weighting import with_values
from language.counting import TermCounts
from language.hashing import look_up
from nanameyomi.analysis.stories.cores import map_on_cores
from nanameyomi.search.index import SearchIndex

N_FEATURES = 2**18
FULL_SIZE = 100  # the words in the opening of an ordinary article

# News says what happened at once. What follows is background, which other events share.
_OPENING_LENGTH = 300
_HALF_WEIGHT_AT = 100  # characters from the start
HEADLINE_LENGTH = 40  # the index does not say where a headline ends
_REPEAT_POWER = 0.6
# So many characters that so many openings share are a stock passage, and tell of no event.
_STOCK_LENGTH, _STOCK_REPEATS = 28, 5
# Rarity is judged on a sample, so that a threshold means the same in a corpus of any size.
_SAMPLE_SIZE = 2000
_ROWS_AT_ONCE = 1024  # which keeps the temporary arrays in the processor's cache
# A serial number, as in 台風14号, is what tells an event from the next of its kind.
_SERIAL_SUFFIX, _SERIAL_WEIGHT = ord("号"), 2.0
_KATAKANA_WEIGHT = 1.2  # such a word is more often a name than one in kanji is
_TERM_SHARE, _NAME_WEIGHT = 0.25, 3.0
_LETTER_RUNS_PER_PAIR = 3  # a word gives so many runs of letters for each pair of kanji

_OTHER, _LETTER, _DIGIT, _KANJI, _KATAKANA = range(5)
_SHORT_MIX, _MIX = np.uint16(0x9E37), np.uint32(0x9E3779B1)
_LONG_MIX = np.uint64(0x9E3779B97F4A7C15)
_FEATURE_SHIFT = np.uint32(33 - N_FEATURES.bit_length())
_PLACE_BITS = 9


class Openings(NamedTuple):
    """Describes the openings of some articles, with one entry for each."""

    vectors: csr_array
    sizes: NDArray[np.float32]  # roughly the number of words
    serials: NDArray[np.int32]  # a hash of the serial number in the headline, or 0


class OpeningReader:
    """Reads openings from the search index's texts, and weighs their features by rarity."""

    def __init__(self, index: SearchIndex, terms: TermCounts, idf: NDArray[np.float32]) -> None:
        self._index, self._counts = index, terms.counts
        self._term_weights = idf * (1 + (_NAME_WEIGHT - 1) * terms.vocabulary.name_share)
        sample = np.linspace(0, len(index) - 1, min(len(index), _SAMPLE_SIZE)).astype(np.intp)
        n_with = np.bincount(self._count(sample).vectors.indices, minlength=N_FEATURES)
        self._idf = np.log((len(sample) + 1) / np.maximum(n_with, 1), dtype=np.float32)

    def read(self, rows: NDArray[np.intp]) -> Openings:
        """Give the TF-IDF vectors, of length 1, of these ascending rows."""
        runs, sizes, serials = self._count(rows)
        runs.data *= self._idf.take(runs.indices)
        terms = self._counts[rows]
        weights = terms.data.astype(np.float32) ** _REPEAT_POWER * self._term_weights[terms.indices]
        share = _TERM_SHARE * np.minimum(sizes / FULL_SIZE, 1)  # a headline has no further text
        terms = normalised(with_values(terms, weights), np.sqrt(share))
        vectors = hstack([normalised(runs, np.sqrt(1 - share)), terms], format="csr")
        return Openings(vectors, sizes, serials)

    def _count(self, rows: NDArray[np.intp]) -> Openings:
        chunks = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        texts = map_on_cores(lambda chunk: self._index.openings(chunk, _OPENING_LENGTH), chunks)
        _blank_stock_passages(texts)
        found = map_on_cores(lambda text: _count_features(*text), texts)
        vectors, sizes, serials = zip(*found, strict=True)
        return Openings(vstack(vectors, format="csr"), np.hstack(sizes), np.hstack(serials))


def normalised(vectors: csr_array, lengths: NDArray[np.float32] | float = 1) -> csr_array:
    """Scale each row to a length. A row of zeros stays so."""
    squares = with_values(vectors, vectors.data**2).sum(axis=1)
    factors = lengths / np.sqrt(np.where(squares > 0, squares, 1))
    return with_values(vectors, vectors.data * np.repeat(factors, np.diff(vectors.indptr)))


def _blank_stock_passages(texts: list[tuple[NDArray[np.uint16], NDArray[np.intp]]]) -> None:
    """Overwrite with zeros what many openings have word for word, such as a list of links.

    Passages are only tried from about one character in eight, chosen by what stands there.
    """
    places, hashes = [], []
    for units, lengths in texts:
        starts = np.flatnonzero((units[:-1] * np.uint16(31) + units[1:]) * _SHORT_MIX < 2**13)
        stops = np.cumsum(lengths)
        text = stops.searchsorted(starts, side="right")
        n_left = stops[text] - starts
        starts = starts[(n_left > _STOCK_LENGTH) & (lengths[text] - n_left >= HEADLINE_LENGTH)]
        words = units[starts[:, None] + np.arange(_STOCK_LENGTH)].view(np.uint64)
        hashes.append(words @ _LONG_MIX ** np.arange(1, words.shape[1] + 1, dtype=np.uint64))
        places.append(starts)
    ascending = np.sort(np.concatenate(hashes))
    later = ascending[_STOCK_REPEATS - 1 :]
    stock = np.unique(later[later == ascending[: len(later)]])
    for (units, _), starts, found in zip(texts, places, hashes, strict=True):
        is_stock = look_up(found, stock, np.ones(len(stock), np.intp), default=0) > 0
        units[starts[is_stock, None] + np.arange(_STOCK_LENGTH)] = 0


def _count_features(units: NDArray[np.uint16], lengths: NDArray[np.intp]) -> Openings:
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
    vectors = _sum_occurrences(texts, features, emphases, places, len(lengths))
    n_pairs = np.bincount(texts[: len(paired)], minlength=len(lengths))
    n_runs = np.bincount(texts[len(paired) :], minlength=len(lengths))
    sizes = n_pairs + n_runs / _LETTER_RUNS_PER_PAIR
    return Openings(vectors, sizes.astype(np.float32), serials)


def _sum_occurrences(
    texts: NDArray[np.int32],
    features: NDArray[np.uint32],
    emphases: NDArray[np.int64],
    places: NDArray[np.intp],
    n_texts: int,
) -> csr_array:
    """Add up each feature's occurrences in each text, where an early one counts for more."""
    low_bits = _PLACE_BITS + 2
    cells = texts * np.int64(N_FEATURES) + features
    packed = np.sort(cells << low_bits | emphases << _PLACE_BITS | places)
    cells = packed >> low_bits
    is_first = np.diff(cells, prepend=-1) != 0
    by_place = 1 / (1 + np.arange(2**_PLACE_BITS) / _HALF_WEIGHT_AT)
    sums = np.bincount(np.cumsum(is_first) - 1, by_place.take(packed & 2**_PLACE_BITS - 1))
    cells, emphases = cells[is_first], packed[is_first] >> _PLACE_BITS & 3
    by_emphasis = np.array([1, _KATAKANA_WEIGHT, _SERIAL_WEIGHT], np.float32)
    values = sums.astype(np.float32) ** _REPEAT_POWER * by_emphasis.take(emphases)
    offsets = cells.searchsorted(np.arange(n_texts + 1) * N_FEATURES).astype(np.int32)
    columns = (cells & N_FEATURES - 1).astype(np.int32)
    return csr_array((values, columns, offsets), shape=(n_texts, N_FEATURES))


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

"""Counts every phrase of some batches, outside boilerplate."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from language.batches import NOT_COUNTED, OPINION, USAGE_BITS, WHOLE_COMPOUND, AnalysedBatch
from language.boilerplate import count_repeats, is_boilerplate
from language.hashing import look_up
from language.phrases import AS_NAME, AS_VERB
from language.spool import ArraySpool
from language.strings import CodePoints, gather, offsets_of, to_code_points
from language.vocabulary import Vocabulary
from language.workers import map_and_empty

# A callback that is given, for each batch, the keys of its nouns outside boilerplate in reading
# order, and the offset at which each text's nouns begin.
OnTexts = Callable[[NDArray[np.uint64], NDArray[np.intp]], object]
# The table of recent hashes is merged into the main one when that is only this many times as large.
_MERGE_RATIO = 16
_N_USAGES = 3  # as a common noun, as a name, and as a verb


@dataclass(frozen=True)
class Tally:
    """The counts of all phrases in some texts, from which the terms are then chosen."""

    counts: list[csr_array]  # texts by phrases, batch by batch

    # One entry for each phrase. See `Phrases` for their meaning.
    keys: NDArray[np.uint64]  # ascending
    parts: NDArray[np.uint64]
    n_occurrences: NDArray[np.intp]
    n_as_compound: NDArray[np.intp]
    n_as_name: NDArray[np.intp]
    n_as_verb: NDArray[np.intp]
    start: NDArray[np.intp]  # its commonest spelling, as a slice of `characters`
    length: NDArray[np.int16]
    characters: CodePoints

    # These include what the earlier texts repeat.
    repeated_passages: NDArray[np.uint64]
    repeats: NDArray[np.intp]
    boilerplate: csr_array  # texts by repeated passages: those that were not counted


class _BatchOccurrences(NamedTuple):
    """The passages and occurrences of one batch."""

    n_texts: int
    passage_size: NDArray[np.int32]
    passage_hash: NDArray[np.uint64]
    passage_text: NDArray[np.int32]  # within the batch
    # These three are most of a large import's memory, so they are read back from a spool.
    spellings: Callable[[], NDArray[np.int32]]  # the collector's number for each in the batch
    occurrences: Callable[[], NDArray[np.unsignedinteger]]  # places in `spellings`
    usage: Callable[[], NDArray[np.uint8]]


class _CountedBatch(NamedTuple):
    """One batch's share of a `Tally`, and the arguments of `OnTexts`."""

    counts: csr_array
    boilerplate: csr_array
    spellings: NDArray[np.int32]
    n_by_usage: NDArray[np.int32]  # a line for each of those
    n_as_compound: NDArray[np.int32]
    nouns: NDArray[np.uint64]
    noun_offsets: NDArray[np.intp]


class _Numbering:
    """Gives each distinct hash the next free number.

    Recent hashes are kept in a small sorted table beside the large one, so that an insertion moves
    few entries. The two are merged when the small one has grown.
    """

    def __init__(self) -> None:
        self._levels = [(np.empty(0, np.uint64), np.empty(0, np.intp))] * 2
        self.size = 0

    def number(self, ascending: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the number of each of these sorted hashes, and the places of the new ones."""
        settled, latest = self._levels
        numbers = np.maximum(*(look_up(ascending, *level, default=-1) for level in self._levels))
        new = np.flatnonzero(numbers < 0)
        numbers[new] = self.size + np.arange(len(new))
        self.size += len(new)
        latest = _merged(latest, (ascending[new], numbers[new]))
        if len(latest[0]) > len(settled[0]) // _MERGE_RATIO:
            settled, latest = _merged(settled, latest), (latest[0][:0], latest[1][:0])
        self._levels = [settled, latest]
        return numbers, new


def _merged(
    table: tuple[NDArray[Any], ...], more: tuple[NDArray[Any], ...]
) -> tuple[NDArray[Any], NDArray[Any]]:
    places = np.searchsorted(table[0], more[0])
    return np.insert(table[0], places, more[0]), np.insert(table[1], places, more[1])


class PhraseCollector:
    """Gathers analysed batches until all are read, since boilerplate is only known then.

    Spellings are numbered across all batches. Arrays with an entry for each occurrence stay apart,
    batch by batch, so that temporary arrays are small.
    """

    def __init__(self, spool: ArraySpool) -> None:
        self.n_texts, self._spool = 0, spool
        self._numbering = _Numbering()
        self._batches: list[_BatchOccurrences] = []
        self._by_spelling: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)

    @property
    def n_batches(self) -> int:
        return len(self._batches)

    def add(self, batch: AnalysedBatch) -> None:
        """Take in the next batch of texts."""
        number, new = self._numbering.number(batch.spelling)
        characters = to_code_points(batch.text + batch.opinion_spellings)
        arrays: dict[str, NDArray[Any]] = {
            "characters": gather(characters, batch.start[new], batch.length[new]),
            "length": batch.length[new],
            "key": batch.key[new],
            "parts": batch.parts[new],
        }
        for name, values in arrays.items():
            self._by_spelling[name].append(values)
        self._batches.append(
            _BatchOccurrences(
                batch.n_texts,
                batch.passage_size.astype(np.int32),
                batch.passage_hash,
                batch.passage_text.astype(np.int32),
                self._spool.put(number.astype(np.int32)),
                self._spool.put(batch.occurrences.astype(np.min_scalar_type(len(number)))),
                self._spool.put(batch.usage),
            )
        )
        self.n_texts += batch.n_texts

    def tally(self, earlier: Vocabulary, on_texts: OnTexts = lambda words, offsets: None) -> Tally:
        """Count the phrases of all the batches outside boilerplate, which empties the collector.

        `earlier` is the vocabulary of the texts before these, whose footers are recognised too.
        """
        passages = ((batch.passage_hash, batch.passage_text) for batch in self._batches)
        repeated, repeats = count_repeats(passages, earlier.repeated_passages, earlier.repeats)
        # Spellings with one key are one phrase, which is shown in the commonest of them.
        keys, phrase_of = np.unique(self._pop("key"), return_inverse=True)
        parts, lengths = self._pop("parts"), self._pop("length")
        n_as_compound = np.zeros(len(phrase_of), np.int32)
        n_by_usage = np.zeros((len(phrase_of), _N_USAGES), np.int32)
        counts, boilerplate = [], []
        count = partial(_count, repeats=(repeated, repeats), phrases=(keys, phrase_of, parts))
        for counted in map_and_empty(count, self._batches):
            on_texts(counted.nouns, counted.noun_offsets)
            n_by_usage[counted.spellings] += counted.n_by_usage
            n_as_compound[counted.spellings] += counted.n_as_compound
            counts.append(counted.counts)
            boilerplate.append(counted.boilerplate)

        def total(by_spelling: NDArray[np.integer]) -> NDArray[np.intp]:
            return np.bincount(phrase_of, by_spelling, len(keys)).astype(np.intp)

        usual = _commonest(phrase_of, n_by_usage.sum(axis=1), len(keys))
        return Tally(
            counts=counts,
            keys=keys,
            parts=parts[usual],
            n_occurrences=total(n_by_usage.sum(axis=1)),
            n_as_compound=total(n_as_compound),
            n_as_name=total(n_by_usage[:, AS_NAME]),
            n_as_verb=total(n_by_usage[:, AS_VERB]),
            start=offsets_of(lengths)[usual],
            length=lengths[usual],
            characters=self._pop("characters"),
            repeated_passages=repeated,
            repeats=repeats,
            boilerplate=vstack(boilerplate, format="csr"),
        )

    def _pop(self, name: str) -> NDArray[Any]:
        return np.concatenate(self._by_spelling.pop(name))


def _count(
    batch: _BatchOccurrences,
    repeats: tuple[NDArray[np.uint64], NDArray[np.intp]],
    phrases: tuple[NDArray[np.uint64], NDArray[np.intp], NDArray[np.uint64]],
) -> _CountedBatch:
    """Count a batch, given the result of `count_repeats`.

    `phrases` holds the phrases' keys, and each spelling's phrase and parts.
    """
    (repeated, _), (keys, phrase_of, parts) = repeats, phrases
    spellings, occurrences = batch.spellings(), batch.occurrences()
    n_texts_with = look_up(batch.passage_hash, *repeats, default=1)
    sizes, text = batch.passage_size, batch.passage_text
    kept = ~is_boilerplate(n_texts_with, sizes, text, occurrences)
    places = text[~kept], np.searchsorted(repeated, batch.passage_hash[~kept]).astype(np.int32)
    marks = np.ones(len(places[0]), np.bool_)

    is_kept = np.repeat(kept, sizes)
    spelling, usage = occurrences[is_kept].astype(np.intp), batch.usage()[is_kept]
    offsets = offsets_of(np.bincount(text[kept], sizes[kept], batch.n_texts).astype(np.intp))
    # These are looked up once for each spelling, since the tables are too large for the cache.
    batch_phrases, is_word = phrase_of[spellings], parts[spellings, 0] == 0
    is_noun = is_word[spelling] & (usage & OPINION == 0)

    is_counted = usage & NOT_COUNTED == 0
    by_usage = np.bincount(
        (_N_USAGES * spelling + (usage & USAGE_BITS))[is_counted],
        minlength=_N_USAGES * len(spellings),
    )
    compounds = spelling[is_counted & (usage & WHOLE_COMPOUND > 0)]
    columns = batch_phrases.astype(np.int32)[spelling]
    cells = is_counted.astype(np.int32), columns, offsets.astype(np.int32)
    return _CountedBatch(
        counts=compacted(csr_array(cells, shape=(batch.n_texts, len(keys)))),
        boilerplate=csr_array((marks, places), shape=(batch.n_texts, len(repeated))),
        spellings=spellings,
        n_by_usage=by_usage.reshape(-1, _N_USAGES).astype(np.int32),
        n_as_compound=np.bincount(compounds, minlength=len(spellings)).astype(np.int32),
        nouns=keys[batch_phrases][spelling[is_noun]],
        noun_offsets=offsets_of(is_noun)[offsets],
    )


def compacted(table: csr_array) -> csr_array:
    """Return the table with its duplicate cells summed, in the smallest arrays that hold it."""
    table.sum_duplicates()
    table.eliminate_zeros()
    narrow = table.data.astype(np.min_scalar_type(table.data.max(initial=0)))
    return csr_array((narrow, table.indices.copy(), table.indptr), shape=table.shape)


def _commonest(
    phrase_of_spelling: NDArray[np.intp], n_occurrences: NDArray[np.integer], n_phrases: int
) -> NDArray[np.intp]:
    """Return each phrase's most frequent spelling, or the later of two that tie."""
    n_spellings = len(phrase_of_spelling)
    score = n_occurrences.astype(np.int64) * n_spellings + np.arange(n_spellings)
    best = np.zeros(n_phrases, np.intp)
    np.maximum.at(best, phrase_of_spelling, score)
    return best % max(n_spellings, 1)

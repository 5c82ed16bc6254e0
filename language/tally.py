"""Counts every phrase of some batches, outside boilerplate."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from language.batches import Batch
from language.boilerplate import count_repeats, is_boilerplate
from language.hashing import look_up
from language.phrases import AS_NAME, AS_VERB
from language.strings import CodePoints, gather, offsets_of, to_code_points
from language.vocabulary import Vocabulary

# Told, batch by batch, the keys of the counted words in order, and where each text's begin.
OnTexts = Callable[[NDArray[np.uint64], NDArray[np.intp]], object]


@dataclass(frozen=True)
class Tally:
    counts: list[csr_array]  # texts by phrases, batch by batch

    # One entry for each phrase. See `Phrases` for their meaning.
    keys: NDArray[np.uint64]  # ascending
    parts: NDArray[np.uint64]
    is_compound: NDArray[np.bool_]  # anywhere
    n_occurrences: NDArray[np.intp]
    n_as_name: NDArray[np.intp]
    n_as_verb: NDArray[np.intp]
    start: NDArray[np.intp]  # its commonest spelling, as a slice of `characters`
    length: NDArray[np.int16]
    characters: CodePoints

    # These include what the earlier texts repeat.
    repeated_passages: NDArray[np.uint64]
    repeats: NDArray[np.intp]
    boilerplate: csr_array  # texts by repeated passages: those that were not counted


class _Run(NamedTuple):
    """The passages and occurrences of one batch."""

    n_texts: int
    passage_size: NDArray[np.int32]
    passage_hash: NDArray[np.uint64]
    passage_text: NDArray[np.int32]  # within the batch
    spellings: NDArray[np.int32]  # the number of each of the batch's own
    occurrences: NDArray[np.unsignedinteger]  # places in `spellings`
    usage: NDArray[np.uint8]


class _Numbering:
    """Numbers hashes as they come. The latest stand apart, so that an insertion moves few."""

    def __init__(self) -> None:
        self._levels = [(np.empty(0, np.uint64), np.empty(0, np.intp))] * 2
        self.size = 0

    def number(self, ascending: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Their numbers, and the places of those that are new."""
        settled, latest = self._levels
        numbers = np.maximum(*(look_up(ascending, *level, default=-1) for level in self._levels))
        new = np.flatnonzero(numbers < 0)
        numbers[new] = self.size + np.arange(len(new))
        self.size += len(new)
        latest = _merged(latest, (ascending[new], numbers[new]))
        if len(latest[0]) > len(settled[0]) // 16:
            settled, latest = _merged(settled, latest), (latest[0][:0], latest[1][:0])
        self._levels = [settled, latest]
        return numbers, new


def _merged(
    table: tuple[NDArray[Any], ...], more: tuple[NDArray[Any], ...]
) -> tuple[NDArray[Any], NDArray[Any]]:
    places = np.searchsorted(table[0], more[0])
    return np.insert(table[0], places, more[0]), np.insert(table[1], places, more[1])


class Collector:
    """Gathers batches, numbering their spellings throughout.

    What has an entry for each occurrence stays in its batch, so that temporary arrays are small.
    """

    def __init__(self) -> None:
        self.n_texts = 0
        self._numbering = _Numbering()
        self._runs: deque[_Run] = deque()
        self._by_spelling: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)

    @property
    def n_batches(self) -> int:
        return len(self._runs)

    def add(self, batch: Batch) -> None:
        number, new = self._numbering.number(batch.spelling)
        arrays: dict[str, NDArray[Any]] = {
            "characters": gather(to_code_points(batch.text), batch.start[new], batch.length[new]),
            "length": batch.length[new],
            "key": batch.key[new],
            "parts": batch.parts[new],
            "compounds": number[batch.is_compound].astype(np.int32),
        }
        for name, values in arrays.items():
            self._by_spelling[name].append(values)
        self._runs.append(
            _Run(
                batch.n_texts,
                batch.passage_size.astype(np.int32),
                batch.passage_hash,
                batch.passage_text.astype(np.int32),
                number.astype(np.int32),
                batch.occurrences.astype(np.min_scalar_type(len(number))),
                batch.usage,
            )
        )
        self.n_texts += batch.n_texts

    def tally(self, earlier: Vocabulary, on_texts: OnTexts = lambda words, offsets: None) -> Tally:
        """Uses up what was added. `earlier` knows the footers of the texts before these."""
        passages = ((run.passage_hash, run.passage_text) for run in self._runs)
        repeated, repeats = count_repeats(passages, earlier.repeated_passages, earlier.repeats)
        # Spellings with one key are one phrase, and the commonest of them speaks for it.
        keys, phrase_of = np.unique(self._pop("key"), return_inverse=True)
        parts, lengths = self._pop("parts"), self._pop("length")
        is_compound = np.zeros(len(keys), np.bool_)
        is_compound[phrase_of[self._pop("compounds")]] = True
        n_by_usage = np.zeros((len(phrase_of), 3), np.int32)
        counts, boilerplate = [], []
        while self._runs:
            run = self._runs.popleft()
            n_texts_with = look_up(run.passage_hash, repeated, repeats, default=1)
            sizes, text = run.passage_size, run.passage_text
            kept = ~is_boilerplate(n_texts_with, sizes, text, run.occurrences)
            places = (
                text[~kept],
                np.searchsorted(repeated, run.passage_hash[~kept]).astype(np.int32),
            )
            marks = np.ones(len(places[0]), np.bool_)
            boilerplate.append(csr_array((marks, places), shape=(run.n_texts, len(repeated))))

            is_counted = np.repeat(kept, sizes)
            own = run.occurrences[is_counted].astype(np.intp)
            by_usage = np.bincount(
                3 * own + run.usage[is_counted], minlength=3 * len(run.spellings)
            )
            n_by_usage[run.spellings] += by_usage.reshape(-1, 3)
            offsets = offsets_of(np.bincount(text[kept], sizes[kept], run.n_texts).astype(np.intp))
            phrases = phrase_of[run.spellings].astype(np.int32)[own]
            is_word = (parts[run.spellings, 0] == 0)[own]
            on_texts(keys[phrases[is_word]], offsets_of(is_word)[offsets])
            cells = np.ones(len(own), np.int32), phrases, offsets.astype(np.int32)
            counts.append(_compacted(csr_array(cells, shape=(run.n_texts, len(keys)))))

        def total(by_spelling: NDArray[np.integer]) -> NDArray[np.intp]:
            return np.bincount(phrase_of, by_spelling, len(keys)).astype(np.intp)

        usual = _commonest(phrase_of, n_by_usage.sum(axis=1), len(keys))
        return Tally(
            counts=counts,
            keys=keys,
            parts=parts[usual],
            is_compound=is_compound,
            n_occurrences=total(n_by_usage.sum(axis=1)),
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


def _compacted(table: csr_array) -> csr_array:
    """Summed, and in new arrays that are no larger than they must be."""
    table.sum_duplicates()
    narrow = table.data.astype(np.min_scalar_type(table.data.max(initial=0)))
    return csr_array((narrow, table.indices.copy(), table.indptr), shape=table.shape)


def _commonest(
    phrase_of_spelling: NDArray[np.intp], n_occurrences: NDArray[np.integer], n_phrases: int
) -> NDArray[np.intp]:
    """Each phrase's most frequent spelling."""
    n_spellings = len(phrase_of_spelling)
    merit = n_occurrences.astype(np.int64) * n_spellings + np.arange(n_spellings)
    best = np.zeros(n_phrases, np.intp)
    np.maximum.at(best, phrase_of_spelling, merit)
    return best % max(n_spellings, 1)

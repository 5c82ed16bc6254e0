"""Counts every phrase of some batches, outside boilerplate."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from language.batches import Batch
from language.boilerplate import count_repeats, is_boilerplate
from language.phrases import AS_NAME, AS_VERB
from language.strings import CodePoints, gather, offsets_of, to_code_points
from language.vocabulary import Vocabulary, look_up


@dataclass(frozen=True)
class Tally:
    counts: csr_array  # texts by phrases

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

    sequence: NDArray[np.int32]  # the phrase of each counted occurrence, text by text
    sequence_offsets: NDArray[np.intp]  # (n_texts + 1,)

    # These include what the earlier texts repeat.
    repeated_passages: NDArray[np.uint64]
    repeats: NDArray[np.intp]
    boilerplate: csr_array  # texts by repeated passages: those that were not counted


class Collector:
    """Joins the arrays of batches, numbering texts and spellings throughout."""

    def __init__(self) -> None:
        self.n_texts = 0
        self.n_characters = 0
        self._spellings = np.empty(0, np.uint64)  # ascending
        self._numbers = np.empty(0, np.intp)
        self._arrays: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)

    def add(self, batch: Batch) -> None:
        number = look_up(batch.spelling, self._spellings, self._numbers, default=-1)
        new = np.flatnonzero(number < 0)
        number[new] = len(self._numbers) + np.arange(len(new))
        places = np.searchsorted(self._spellings, batch.spelling[new])
        self._spellings = np.insert(self._spellings, places, batch.spelling[new])
        self._numbers = np.insert(self._numbers, places, number[new])
        arrays: dict[str, NDArray[Any]] = {
            "characters": gather(to_code_points(batch.text), batch.start[new], batch.length[new]),
            "length": batch.length[new],
            "key": batch.key[new],
            "parts": batch.parts[new],
            "compounds": number[batch.is_compound].astype(np.int32),
            "occurrences": number[batch.occurrences].astype(np.int32),
            "usage": batch.usage,
            "passage_size": batch.passage_size,
            "passage_hash": batch.passage_hash,
            "passage_text": batch.passage_text + self.n_texts,
        }
        for name, values in arrays.items():
            self._arrays[name].append(values)
        self.n_texts += batch.n_texts
        self.n_characters += batch.n_characters

    def tally(self, earlier: Vocabulary) -> Tally:
        """Uses up what was added. `earlier` knows the footers of the texts before these."""
        hashes, sizes, text = map(self._pop, ("passage_hash", "passage_size", "passage_text"))
        repeated, repeats = count_repeats(hashes, text, earlier.repeated_passages, earlier.repeats)
        occurrences = self._pop("occurrences")
        n_texts_with = look_up(hashes, repeated, repeats, default=1)
        kept = ~is_boilerplate(n_texts_with, sizes, text, occurrences)
        left_out = text[~kept], np.searchsorted(repeated, hashes[~kept])
        marks = np.ones(len(left_out[0]), np.bool_)
        is_counted = np.repeat(kept, sizes)
        occurrences = occurrences[is_counted]
        usage = self._pop("usage")[is_counted]
        offsets = offsets_of(np.bincount(text[kept], sizes[kept], self.n_texts).astype(np.intp))

        # Spellings with one key are one phrase, and the commonest of them speaks for it.
        keys, phrase_of_spelling = np.unique(self._pop("key"), return_inverse=True)
        usual = _commonest(phrase_of_spelling, occurrences, len(keys))
        phrases = phrase_of_spelling.astype(np.int32)[occurrences]
        compounds = phrase_of_spelling[self._pop("compounds")]
        lengths = self._pop("length")
        counts = csr_array(
            (np.ones(len(phrases), np.int32), phrases.copy(), offsets.astype(np.int32)),
            shape=(self.n_texts, len(keys)),
        )
        counts.sum_duplicates()
        return Tally(
            counts=counts,
            keys=keys,
            parts=self._pop("parts")[usual],
            is_compound=np.bincount(compounds, minlength=len(keys)) > 0,
            n_occurrences=np.bincount(phrases, minlength=len(keys)),
            n_as_name=np.bincount(phrases[usage == AS_NAME], minlength=len(keys)),
            n_as_verb=np.bincount(phrases[usage == AS_VERB], minlength=len(keys)),
            start=offsets_of(lengths)[usual],
            length=lengths[usual],
            characters=self._pop("characters"),
            sequence=phrases,
            sequence_offsets=offsets,
            repeated_passages=repeated,
            repeats=repeats,
            boilerplate=csr_array((marks, left_out), shape=(self.n_texts, len(repeated))),
        )

    def _pop(self, name: str) -> NDArray[Any]:
        return np.concatenate(self._arrays.pop(name))


def _commonest(
    phrase_of_spelling: NDArray[np.intp], occurrences: NDArray[np.int32], n_phrases: int
) -> NDArray[np.intp]:
    """Each phrase's most frequent spelling."""
    n_spellings = len(phrase_of_spelling)
    merit = np.bincount(occurrences, minlength=n_spellings) * n_spellings + np.arange(n_spellings)
    best = np.zeros(n_phrases, np.intp)
    np.maximum.at(best, phrase_of_spelling, merit)
    return best % max(n_spellings, 1)

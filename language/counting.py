"""Counts a corpus's phrases outside boilerplate, and keeps those that are terms."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from language.batches import Batch, analyze
from language.boilerplate import count_repeats, is_boilerplate
from language.phrases import MAX_WORDS_PER_PHRASE
from language.vocabulary import Vocabulary, look_up

# A phrase in one article links it to no other. Only a corpus below this size needs such terms.
SMALL_CORPUS = 100
# A phrase is a mere fragment if this share of its occurrences lie inside one longer phrase.
_FRAGMENT_SHARE = 0.8


class TermCounts(NamedTuple):
    counts: csr_array  # texts by terms
    vocabulary: Vocabulary
    boilerplate: csr_array  # texts by repeated sentences: those that were not counted


def count_terms(
    texts: Iterable[str], on_progress: Callable[[int], None] = lambda n_characters: None
) -> TermCounts:
    """Find and count the terms of one or more texts.

    A term is counted wherever it occurs outside boilerplate, inside a longer term too.
    `on_progress` is told how many characters have been analysed so far.
    """
    found = _Collector()
    for batch in analyze(texts):
        found.add(batch)
        on_progress(found.n_characters)

    hashes, sizes, text = map(found.pop, ("sentence_hash", "sentence_size", "sentence_text"))
    repeated, repeats = count_repeats(hashes, text)
    kept = ~is_boilerplate(look_up(hashes, repeated, repeats, default=1), sizes, text)
    left_out = text[~kept], np.searchsorted(repeated, hashes[~kept])
    boilerplate = csr_array(
        (np.ones(len(left_out[0]), np.bool_), left_out), shape=(found.n_texts, len(repeated))
    )
    occurrences = found.pop("occurrences")[np.repeat(kept, sizes)]
    per_text = np.bincount(text[kept], sizes[kept], minlength=found.n_texts).astype(np.intp)

    # Spellings with one key are one phrase, and the commonest of them speaks for it.
    spelling_keys = found.pop("key")
    commonest_first = np.argsort(
        -np.bincount(occurrences, minlength=len(spelling_keys)), stable=True
    )
    keys, first, phrase = np.unique(
        spelling_keys[commonest_first], return_index=True, return_inverse=True
    )
    usual_spelling = commonest_first[first]
    phrase_of_spelling = np.empty(len(phrase), np.int32)
    phrase_of_spelling[commonest_first] = phrase

    counts = _tally(phrase_of_spelling[occurrences], per_text, len(keys))
    n_texts_with = np.bincount(counts.indices, minlength=len(keys))
    is_compound = np.bincount(phrase_of_spelling[found.pop("compounds")], minlength=len(keys)) > 0
    is_term = _choose_terms(
        keys,
        found.pop("parts")[usual_spelling],
        is_compound,
        is_frequent=n_texts_with >= (1 if found.n_texts < SMALL_CORPUS else 2),
        n_occurrences=np.bincount(counts.indices, counts.data, minlength=len(keys)),
    )

    chosen = np.flatnonzero(is_term)
    terms = chosen[np.argsort(-n_texts_with[chosen], stable=True)]
    spellings = list(found.spellings)
    encoded = [spellings[number].encode() for number in usual_spelling[terms].tolist()]
    vocabulary = Vocabulary(
        spellings=np.frombuffer(b"".join(encoded), np.uint8),
        spelling_offsets=np.cumsum([0, *map(len, encoded)]),
        keys=keys[chosen],
        key_terms=np.argsort(terms),
        repeated_sentences=repeated,
        repeats=repeats,
    )
    term_counts = counts[:, terms]
    term_counts.sort_indices()
    return TermCounts(term_counts, vocabulary, boilerplate)


class _Collector:
    """Joins the arrays of batches, numbering texts and spellings throughout the corpus."""

    def __init__(self) -> None:
        self.n_texts = 0
        self.n_characters = 0
        self.spellings: defaultdict[str, int] = defaultdict(count().__next__)
        self._arrays: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)

    def add(self, batch: Batch) -> None:
        n_known = len(self.spellings)
        number = np.fromiter(
            map(self.spellings.__getitem__, batch.spellings.splitlines()), np.int32
        )
        is_new = number >= n_known
        self._arrays["key"].append(batch.key[is_new])
        self._arrays["parts"].append(batch.parts[is_new])
        self._arrays["compounds"].append(number[batch.is_compound])
        self._arrays["occurrences"].append(number[batch.occurrences])
        self._arrays["sentence_size"].append(batch.sentence_size)
        self._arrays["sentence_hash"].append(batch.sentence_hash)
        self._arrays["sentence_text"].append(batch.sentence_text + self.n_texts)
        self.n_texts += batch.n_texts
        self.n_characters += batch.n_characters

    def pop(self, name: str) -> NDArray[Any]:
        return np.concatenate(self._arrays.pop(name))


def _tally(phrases: NDArray[np.int32], per_text: NDArray[np.intp], n_phrases: int) -> csr_array:
    starts = np.concatenate([[0], np.cumsum(per_text)]).astype(np.int32)
    ones = np.ones(len(phrases), np.int32)
    counts = csr_array((ones, phrases, starts), shape=(len(per_text), n_phrases))
    counts.sum_duplicates()
    return counts


def _choose_terms(
    keys: NDArray[np.uint64],
    parts: NDArray[np.uint64],
    is_compound: NDArray[np.bool_],
    *,
    is_frequent: NDArray[np.bool_],
    n_occurrences: NDArray[Any],
) -> NDArray[np.bool_]:
    """Words, and runs of words that somewhere stand alone, unless they are fragments.

    So 米首脳 is no term, since nobody writes it by itself, and neither is 労働省 in a corpus that
    always writes 厚生労働省.
    """
    is_word = parts[:, 0] == 0
    is_candidate = is_frequent & (is_word | is_compound)
    long = np.flatnonzero(is_frequent & ~is_word)
    part = look_up(parts[long], keys, np.arange(len(keys)), default=-1)
    whole, part = np.broadcast_to(long[:, None], part.shape)[part >= 0], part[part >= 0]

    # The occurrences of the commonest candidate around each phrase, handed down a word at a time.
    n_inside = np.zeros(len(keys))
    for _ in range(MAX_WORDS_PER_PHRASE - 1):
        np.maximum.at(
            n_inside, part, np.where(is_candidate[whole], n_occurrences[whole], n_inside[whole])
        )
    return is_candidate & (n_inside < _FRAGMENT_SHARE * n_occurrences)

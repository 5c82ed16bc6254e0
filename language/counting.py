"""Counts a corpus's phrases outside boilerplate, and keeps those that are terms."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from language.batches import Batch, analyze
from language.boilerplate import count_repeats, is_boilerplate
from language.normalize import SPACE
from language.phrases import AS_NAME, AS_VERB, MAX_WORDS_PER_PHRASE
from language.strings import gather, offsets_of, to_code_points
from language.vocabulary import Vocabulary, look_up

# A phrase in one article links it to no other. Only a corpus below this size needs such terms.
SMALL_CORPUS = 100
# A phrase is a mere fragment if this share of its occurrences lie inside one longer phrase.
_FRAGMENT_SHARE = 0.8


class TermCounts(NamedTuple):
    counts: csr_array  # texts by terms
    vocabulary: Vocabulary
    boilerplate: csr_array  # texts by repeated passages: those that were not counted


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

    hashes, sizes, text = map(found.pop, ("passage_hash", "passage_size", "passage_text"))
    repeated, repeats = count_repeats(hashes, text)
    kept = ~is_boilerplate(look_up(hashes, repeated, repeats, default=1), sizes, text)
    left_out = text[~kept], np.searchsorted(repeated, hashes[~kept])
    marks = np.ones(len(left_out[0]), np.bool_)
    boilerplate = csr_array((marks, left_out), shape=(found.n_texts, len(repeated)))
    is_counted = np.repeat(kept, sizes)
    occurrences = found.pop("occurrences")[is_counted]
    text_offsets = offsets_of(np.bincount(text[kept], sizes[kept], found.n_texts).astype(np.intp))

    # Spellings with one key are one phrase, and the commonest of them speaks for it.
    keys, phrase_of_spelling = np.unique(found.pop("key"), return_inverse=True)
    usual_spelling = _commonest(phrase_of_spelling, occurrences, len(keys))
    phrases = phrase_of_spelling.astype(np.int32)[occurrences]
    n_occurrences = np.bincount(phrases, minlength=len(keys))
    usage = found.pop("usage")[is_counted]
    n_as_name = np.bincount(phrases[usage == AS_NAME], minlength=len(keys))
    n_as_verb = np.bincount(phrases[usage == AS_VERB], minlength=len(keys))
    is_compound = np.bincount(phrase_of_spelling[found.pop("compounds")], minlength=len(keys)) > 0

    ones = np.ones(len(phrases), np.int32)
    counts = csr_array(
        (ones, phrases, text_offsets.astype(np.int32)), shape=(found.n_texts, len(keys))
    )
    counts.sum_duplicates()
    n_texts_with = np.bincount(counts.indices, minlength=len(keys))
    is_frequent = n_texts_with >= (1 if found.n_texts < SMALL_CORPUS else 2)
    parts = found.pop("parts")[usual_spelling]
    chosen = np.flatnonzero(_is_term(keys, parts, is_compound, is_frequent, n_occurrences))
    terms = chosen[np.argsort(-n_texts_with[chosen], stable=True)]

    lengths, spelling = found.pop("length"), usual_spelling[terms]
    characters = gather(found.pop("characters"), offsets_of(lengths)[spelling], lengths[spelling])
    characters[characters == ord(SPACE)] = ord(" ")
    vocabulary = Vocabulary(
        characters=characters,
        character_offsets=offsets_of(lengths[spelling]),
        name_share=(n_as_name[terms] / n_occurrences[terms]).astype(np.float32),
        verb_share=(n_as_verb[terms] / n_occurrences[terms]).astype(np.float32),
        keys=keys[chosen],
        key_terms=np.argsort(terms),
        repeated_passages=repeated,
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

    def pop(self, name: str) -> NDArray[Any]:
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


def _is_term(
    keys: NDArray[np.uint64],
    parts: NDArray[np.uint64],
    is_compound: NDArray[np.bool_],
    is_frequent: NDArray[np.bool_],
    n_occurrences: NDArray[np.intp],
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
    n_inside = np.zeros(len(keys), np.intp)
    for _ in range(MAX_WORDS_PER_PHRASE - 1):
        n_around = np.where(is_candidate[whole], n_occurrences[whole], n_inside[whole])
        np.maximum.at(n_inside, part, n_around)
    return np.asarray(is_candidate & (n_inside < _FRAGMENT_SHARE * n_occurrences))

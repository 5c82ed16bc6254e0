"""Finds where sentences end in a text without full stops, such as speech recognition gives.

A logistic model weighs the words around each gap. `tools/train_sentence_ends.py` trains it on texts
from which the punctuation was taken out.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from language.hashing import hash_string
from language.memo import memoized
from language.words import LATIN, Word

Floats = NDArray[np.float64]

WEIGHTS_FILE = Path(__file__).with_name("sentence_ends.npz")
HASH_BITS = 19
WEIGHT_SCALE = 25  # weights are stored as bytes, in units of one part in this many

_FULL_STOP = re.compile(r"[。｡]|[.．](?![\w.．])|．(?=[ぁ-鿿])")
_MIN_LENGTH = 24  # characters; anything shorter is taken for one sentence
# Even statutes have a full stop in every so many characters.
_MAX_CHARACTERS_PER_STOP = 600
# A missed end loses a possible boundary, which is worse than a sentence cut in two.
_MIN_PROBABILITY = 0.35
# A pause after a noun or a particle is far more often a comma than the gaps alone suggest. The
# probability of an end there is raised to this power, which spares only the surest.
_OPEN_END_POWER = 3
_FINAL_FORMS = "終止形", "連体形", "命令形", "意志推量形"
_MIN_WORDS, _MAX_WORDS = 3, 90
_MAX_LATIN_WORDS = 40
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_REACH = 4  # words on either side of a gap
_N_ROUNDS = 12


class Gap(IntEnum):
    """What stands between two words."""

    NOTHING = 0
    SPACE = 1  # in Japanese, where captions put one for a comma or a full stop
    FULL_LINE = 2  # a line break, after a line as long as any
    SHORT_LINE = 3
    COMMA = 4


# How often each kind of gap is believed to occur at an end and elsewhere, before the text is read.
_PRIOR_COUNTS = np.array([[0.6, 0.4, 0.2, 0.6, 0.001], [30, 0.7, 1, 0.7, 1]])


def is_unpunctuated(text: str) -> bool:
    allowed = len(text) // _MAX_CHARACTERS_PER_STOP
    if len(text) < _MIN_LENGTH or text.count("。") > allowed:
        return False
    return len(_FULL_STOP.findall(text)) <= allowed


def end_probabilities(words: Sequence[Word], gaps: NDArray[np.intp]) -> Floats:
    """Give the probability that a sentence ends before each word, given the `Gap` before it.

    Some captions start a line with each sentence, and others break lines anywhere. What a kind of
    gap says is therefore learnt from the text itself, by expectation maximisation.
    """
    log_odds = _weights()[features(words)].sum(axis=0) / WEIGHT_SCALE
    shifts = np.zeros(len(Gap))
    for _ in range(_N_ROUNDS):
        probabilities: Floats = 1 / (1 + np.exp(-log_odds - shifts[gaps]))
        counts = _PRIOR_COUNTS + [
            np.bincount(gaps, amounts, len(Gap)) for amounts in (probabilities, 1 - probabilities)
        ]
        at_ends, elsewhere = np.log(counts / counts.sum(axis=1, keepdims=True))
        shifts = at_ends - elsewhere
    pauses = np.flatnonzero(np.isin(gaps[1:], (Gap.SPACE, Gap.SHORT_LINE))).tolist()
    probabilities[[place + 1 for place in pauses if leaves_open(words[place])]] **= _OPEN_END_POWER
    return probabilities


def choose_starts(probabilities: Floats, *, is_latin: bool) -> list[int]:
    """Choose the words that start sentences, by splitting at the likeliest end while any is likely.

    A stretch that is too long for a sentence is split even so. The first word is not listed.
    """
    longest = _MAX_LATIN_WORDS if is_latin else _MAX_WORDS
    starts, stretches = [], [(0, len(probabilities))]
    while stretches:
        first, stop = stretches.pop()
        # Only the next few sentences are searched, which keeps the time linear.
        inner = probabilities[first + _MIN_WORDS : min(stop - _MIN_WORDS + 1, first + 8 * longest)]
        if len(inner) and (inner.max() >= _MIN_PROBABILITY or stop - first > longest):
            starts.append(best := first + _MIN_WORDS + int(inner.argmax()))
            stretches += [(first, best), (best, stop)]
    return sorted(starts)


def features(words: Sequence[Word]) -> NDArray[np.intp]:
    """Hash what is read around the gap before each word, as (n_features, n_words)."""
    n_words = len(words)
    padded = np.zeros((4, n_words + 2 * _REACH), np.uint64)
    padded[:, _REACH:-_REACH] = np.array([*map(_describe, words)], np.uint64).reshape(-1, 4).T
    word, grammar = (
        {step: row[_REACH + step :][:n_words] for step in range(-_REACH, _REACH)}
        for row in padded[:2]
    )
    # A verb before a noun either ends a sentence or describes the noun. The particles on either
    # side, and how far off the topics are, tell which.
    is_particle, is_topic = padded[2:, _REACH:-_REACH] > 0
    particle_before, particle_after = (
        np.append(word[0], np.uint64(0))[places] for places in _nearest(is_particle)
    )
    topic_before, topic_after = (
        np.log2(1 + abs(places - np.arange(n_words)).clip(max=64) ** 2).astype(np.uint64)
        for places in _nearest(is_topic)
    )
    ending = [word[-2], word[-1]]
    groups = [
        [0 * word[0]],
        *([word[step]] for step in (-3, -2, -1, 0, 1, 2)),
        ending,
        [word[-3], *ending],
        [word[-4], word[-3], *ending],
        [word[-1], word[0]],
        [word[0], word[1]],
        [word[0], grammar[1]],
        [grammar[0], word[1]],
        [grammar[-1], word[0]],
        [grammar[-1], grammar[0]],
        [grammar[-2], grammar[-1], grammar[0]],
        [grammar[-1], grammar[0], grammar[1]],
        [grammar[0], grammar[1], grammar[2]],
        [*ending, grammar[0]],
        [grammar[-1], particle_after],
        [grammar[-1], particle_before],
        [grammar[-1], particle_before, particle_after],
        [grammar[-1], topic_before],
        [grammar[-1], topic_after],
        [grammar[-1], topic_before // 2, topic_after // 2],
    ]
    keys = np.empty((len(groups), n_words), np.uint64)
    for number, (key, parts) in enumerate(zip(keys, groups, strict=True)):
        key[:] = number + 1
        for part in parts:
            key[:] = ((key ^ key >> np.uint64(32)) * _MIXER + part) * _MIXER
    return (keys >> np.uint64(64 - HASH_BITS)).astype(np.intp)


def leaves_open(word: Word) -> bool:
    """Tell whether a Japanese word is of a kind with which sentences seldom end."""
    return word.category != LATIN and word.form not in _FINAL_FORMS and word.kind != "終助詞"


def _nearest(is_marked: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Find the nearest marked word before each gap and after it, or else the text's edge."""
    marked = np.concatenate([[-1], np.flatnonzero(is_marked), [len(is_marked)]])
    after = np.searchsorted(marked, np.arange(len(is_marked)))
    return marked[after - 1], marked[after]


@memoized
def _describe(word: Word) -> tuple[int, int, bool, bool]:
    """Give the hashes of a word and of its grammar, and whether it is a particle and a topic's."""
    spelling = "0" if word.surface.isdecimal() else word.surface.lower()
    grammar = f"{word.category} {word.kind} {word.use} {word.form}"
    if word.surface.isascii() and word.surface.isalpha():
        # English words have no part of speech here, so their shapes stand in for it.
        shape = spelling[-2:] * (spelling[-2:] in ("ed", "ng", "ly")) or "s" * (spelling[-1] == "s")
        grammar = f"{word.surface[0].isupper()} {shape if word.is_content else spelling}"
    elif word.category in ("助詞", "助動詞"):
        grammar += word.lemma
    is_particle = word.category == "助詞" and word.surface != "の"
    return hash_string(spelling), hash_string(grammar), is_particle, word.surface == "は"


@cache
def _weights() -> NDArray[np.int8]:
    with np.load(WEIGHTS_FILE, allow_pickle=False) as arrays:
        return np.asarray(arrays["weights"])

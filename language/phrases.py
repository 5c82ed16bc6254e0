"""Finds every noun phrase in a batch of texts that could be a term.

A *word* is a noun with its affixes (容疑者, 副大臣). A *compound* is a whole run of adjacent words
(日米首脳会談). A *phrase* is a word, a compound, or any run of words inside a compound.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from language import stopwords
from language.hashing import RunHasher, hash_string
from language.lexicon import Joins, Role
from language.passages import find_passages
from language.strings import offsets_of
from language.tokens import Tokens

MAX_WORDS_PER_PHRASE = 6
AS_NAME, AS_VERB = 1, 2

_VAGUE_KEYS = np.array([hash_string(word) for word in stopwords.JAPANESE_VAGUE_WORDS], np.uint64)

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Phrases:
    """Each occurrence of a phrase, and the passages that hold one, in parallel arrays."""

    start: Indices  # offsets into `Tokens.text`
    stop: Indices
    spelling: NDArray[np.uint64]  # hash of the phrase as written, and of its key
    key: NDArray[np.uint64]  # hash that its variants share
    parts: NDArray[np.uint64]  # (n, 2): its key without the last and first word; 0 for a word
    is_compound: NDArray[np.bool_]  # no word adjoins it
    usage: NDArray[np.uint8]  # `AS_NAME`, `AS_VERB`, or 0 for a common noun
    passage: Indices  # into the arrays below

    passage_hash: NDArray[np.uint64]  # blind to numbers and spacing
    passage_start: Indices
    passage_text: Indices  # position of its text in the batch, ascending


def find_phrases(batch: Tokens) -> Phrases:
    """Find every occurrence of a phrase in the batch, and the passage in which it stands."""
    tokens, offsets = batch.table, batch.offsets
    role, joins = tokens["role"].copy(), tokens["joins"].copy()

    noun, word_start, word_stop = _find_words(role, joins)
    joined = _joined_to_next(role, joins, noun, word_start, word_stop)
    # One character of a compound is as good as an affix: the 市 of 京都市.
    is_affix = (tokens["length"][noun] == 1) & (joined | np.roll(joined, 1))
    vague = (tokens["vague"][noun] | is_affix) & (word_stop - word_start == 1)
    first, last = _enumerate_runs(joined, vague)
    # The tagger cuts loanwords where no reader would: ソフト|バンク, ロード|ショー.
    is_katakana = joins[noun] == Joins.DOT
    fused = is_katakana & np.roll(is_katakana, -1) & (np.roll(noun, -1) == noun + 1)
    is_readable = ~fused[first - 1] & ~fused[last]

    hash_key = RunHasher(tokens["key"], tokens["key_length"])
    key = hash_key(word_start[first], word_stop[last])
    kept = is_readable & ~np.isin(key, _VAGUE_KEYS, kind="sort")
    first, last, key = first[kept], last[kept], key[kept]
    start, stop = word_start[first], word_stop[last]

    parts = np.zeros((len(key), 2), np.uint64)
    long = np.flatnonzero(last > first)
    parts[long, 0] = hash_key(start[long], word_stop[last[long] - 1])
    parts[long, 1] = hash_key(word_start[first[long] + 1], stop[long])

    n_proper = offsets_of(tokens["proper"][noun])
    usage = (n_proper[last + 1] > n_proper[first]) * np.uint8(AS_NAME)
    usage[(role[stop] == Role.VERB_ENDING) | tokens["inflected"][stop - 1]] = AS_VERB

    passage, first_token, passage_hash = find_passages(role, tokens["spelling"], start)
    passage_start = offsets[first_token]
    passage_text = np.searchsorted(batch.text_starts, passage_start, side="right") - 1
    # A headline is not a copy of the links to it that other articles carry.
    passage_hash += passage_start < batch.headline_stops[passage_text]
    return Phrases(
        start=offsets[start],
        stop=offsets[stop],
        spelling=RunHasher(tokens["spelling"], tokens["length"])(start, stop) * np.uint64(2) + key,
        key=key,
        parts=parts,
        is_compound=~joined[first - 1] & ~joined[last],
        usage=usage,
        passage=passage,
        passage_hash=passage_hash,
        passage_start=passage_start,
        passage_text=passage_text,
    )


def _find_words(role: NDArray[np.uint8], joins: NDArray[np.uint8]) -> tuple[Indices, ...]:
    """Return the positions of each word's noun, its first token, and the token after its last."""
    noun = np.flatnonzero(role >= Role.NUMERAL)
    noun_role, before, after = role[noun], role[noun - 1], role[noun + 1]
    follows_number = (before == Role.NUMBER) | (before == Role.NUMERAL)
    is_unit = follows_number & ((noun_role == Role.COUNTER) | (joins[noun] & Joins.HYPHEN > 0))
    is_number = (noun_role == Role.NUMERAL) & (follows_number | (after != Role.NOUN))
    noun = noun[~is_unit & ~is_number & (after != Role.ADJECTIVE_SUFFIX)]
    start, stop = noun.copy(), noun + 1
    for _ in range(2):  # 中+小+企業, 高齢+化+率
        start -= role[start - 1] == Role.PREFIX
        stop += role[stop] == Role.SUFFIX
    has_model_number = (role[stop] == Role.NUMBER) & (joins[noun] & joins[stop] & Joins.DIGITS > 0)
    return noun, start, stop + has_model_number


def _joined_to_next(
    role: NDArray[np.uint8], joins: NDArray[np.uint8], noun: Indices, start: Indices, stop: Indices
) -> NDArray[np.bool_]:
    """Return whether each word is in one compound with the next, which the last word never is."""
    gap_token, gap = stop[:-1], start[1:] - stop[:-1]
    accepted = joins[noun[:-1]] & joins[gap_token] & joins[noun[1:]] > 0
    bridged = (gap == 1) & (role[gap_token] == Role.JOINER) & accepted
    return np.append((gap == 0) | bridged, False)


def _enumerate_runs(joined: NDArray[np.bool_], vague: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """Return the first and last word of every run of joined words, except lone vague words."""
    firsts = [np.flatnonzero(~vague)]
    first = np.arange(len(vague))
    for n_words in range(1, MAX_WORDS_PER_PHRASE):
        first = first[joined[first + n_words - 1]]
        firsts.append(first)
    lasts = [first + extra for extra, first in enumerate(firsts)]
    return np.concatenate(firsts), np.concatenate(lasts)

"""Finds every phrase in a batch of texts that could be a term.

A *word* is a noun with its affixes (容疑者, 副大臣). A *compound* is a whole run of adjacent words
(日米首脳会談). A *phrase* is a word, a compound, or any run of words inside a compound.
Where the counting rules ask for them, opinions (部屋が狭い) are phrases too.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from language import stopwords
from language.boilerplate import EXEMPT
from language.credits import is_in_credit
from language.english_opinions import find_english_opinions
from language.hashing import RunHasher, hash_string
from language.japanese_opinions import find_japanese_opinions
from language.lead import lead_length
from language.lexicon import Joins, Role
from language.memo import memoized
from language.opinions import Opinion, Stance
from language.passages import find_passages
from language.rules import ALL_NOUNS, CountingRules
from language.strings import offsets_of
from language.tokens import TEXT_END, Tokens

MAX_WORDS_PER_PHRASE = 6
AS_NAME, AS_VERB = 1, 2

_VAGUE_KEYS = np.array([hash_string(word) for word in stopwords.JAPANESE_VAGUE_WORDS], np.uint64)
_POLITE_PREFIX_KEYS = np.array([hash_string("お"), hash_string("御")], np.uint64)
_hash_opinion = memoized(hash_string)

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
    is_counted: NDArray[np.bool_]  # under the counting rules; boilerplate is judged later
    passage: Indices  # into the arrays below
    opinion_spellings: list[str]  # how the opinions are shown; they are the last occurrences

    passage_hash: NDArray[np.uint64]  # blind to numbers and spacing
    passage_start: Indices
    passage_text: Indices  # position of its text in the batch, ascending


class _Occurrences(NamedTuple):
    """The fields of `Phrases` that have an entry for each occurrence, but for its passage."""

    first_token: Indices
    start: Indices
    stop: Indices
    spelling: NDArray[np.uint64]
    key: NDArray[np.uint64]
    parts: NDArray[np.uint64]
    is_compound: NDArray[np.bool_]
    usage: NDArray[np.uint8]


def find_phrases(batch: Tokens, rules: CountingRules = ALL_NOUNS) -> Phrases:
    """Find every occurrence of a phrase in the batch, and the passage in which it stands.

    An occurrence that the rules leave out is still listed, with `is_counted` false. Boilerplate
    and rewrites are thus always judged on the whole text.
    """
    found = _find_noun_phrases(batch, ignores_politeness=rules.counts_opinions)
    n_nouns = len(found.key)
    is_counted = np.ones(n_nouns, np.bool_)
    opinions = find_opinions(batch) if rules.counts_opinions else []
    if opinions:
        is_replaced = np.isin(found.stop, [opinion.replaces_noun_at for opinion in opinions])
        is_counted = np.append(~is_replaced, np.ones(len(opinions), np.bool_))
        columns: Iterable[Any] = zip(found, _as_occurrences(opinions, batch), strict=True)
        found = _Occurrences._make(map(np.concatenate, columns))

    role, spelling = batch.table["role"].copy(), batch.table["spelling"]
    passage, first_token, passage_hash = find_passages(role, spelling, found.first_token)
    passage_start = batch.offsets[first_token]
    passage_text = np.searchsorted(batch.text_starts, passage_start, side="right") - 1
    # A headline is not a copy of the links to it that other articles carry.
    passage_hash += passage_start < batch.headline_stops[passage_text]
    # When many people write 料金が高い, that is the finding and not a footer.
    passage_hash[passage[n_nouns:]] = EXEMPT

    if rules.skips_credits:
        is_counted &= ~is_in_credit(batch.text, found.stop)
    if rules.lead_only:
        is_counted &= found.stop <= _lead_stops(batch)[passage_text[passage]]
    return Phrases(
        start=found.start,
        stop=found.stop,
        spelling=found.spelling,
        key=found.key,
        parts=found.parts,
        is_compound=found.is_compound,
        usage=found.usage,
        is_counted=is_counted,
        passage=passage,
        opinion_spellings=[opinion.spelling for opinion in opinions],
        passage_hash=passage_hash,
        passage_start=passage_start,
        passage_text=passage_text,
    )


def find_opinions(batch: Tokens) -> list[Opinion]:
    """Return the opinions in a batch of texts, in either language."""
    return [*find_japanese_opinions(batch.prepared), *find_english_opinions(batch.text)]


def _lead_stops(batch: Tokens) -> Indices:
    """Return the offset at which each text's lead ends."""
    starts = batch.headline_stops.tolist()
    bodies = (batch.text[start : batch.text.index(TEXT_END, start)] for start in starts)
    return np.asarray(batch.headline_stops + np.fromiter(map(lead_length, bodies), np.intp))


def _as_occurrences(opinions: list[Opinion], batch: Tokens) -> _Occurrences:
    starts, stops, spellings, keys, stances, _ = zip(*opinions, strict=True)
    key = np.array([*map(_hash_opinion, keys)], np.uint64)
    return _Occurrences(
        first_token=np.searchsorted(batch.offsets, starts, side="right") - 1,
        start=np.array(starts),
        stop=np.array(stops),
        spelling=np.array([*map(_hash_opinion, spellings)], np.uint64) * np.uint64(2) + key,
        key=key,
        parts=np.zeros((len(key), 2), np.uint64),
        is_compound=np.ones(len(key), np.bool_),
        usage=(np.array(stances) == Stance.PLAIN_VERB) * np.uint8(AS_VERB),
    )


def _find_noun_phrases(batch: Tokens, *, ignores_politeness: bool) -> _Occurrences:
    """Find the noun phrases. If politeness is ignored, お部屋 has the key of 部屋."""
    tokens, offsets = batch.table, batch.offsets
    role, joins = tokens["role"].copy(), tokens["joins"].copy()
    token_keys, key_lengths = tokens["key"], tokens["key_length"]
    if ignores_politeness:
        is_kept = (role != Role.PREFIX) | ~np.isin(token_keys, _POLITE_PREFIX_KEYS)
        token_keys, key_lengths = token_keys * is_kept, key_lengths * is_kept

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

    hash_key = RunHasher(token_keys, key_lengths)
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

    return _Occurrences(
        first_token=start,
        start=offsets[start],
        stop=offsets[stop],
        spelling=RunHasher(tokens["spelling"], tokens["length"])(start, stop) * np.uint64(2) + key,
        key=key,
        parts=parts,
        is_compound=~joined[first - 1] & ~joined[last],
        usage=usage,
    )


def _find_words(role: NDArray[np.uint8], joins: NDArray[np.uint8]) -> tuple[Indices, ...]:
    """Return the positions of each word's noun, its first token, and the token after its last."""
    noun = np.flatnonzero(role >= Role.NUMERAL)
    noun_role, before, after = role[noun], role[noun - 1], role[noun + 1]
    follows_number = (before == Role.NUMBER) | (before == Role.NUMERAL)
    is_unit = follows_number & ((noun_role == Role.COUNTER) | (joins[noun] & Joins.HYPHEN > 0))
    # Letters after a model number go on with the name, as in H5N1 and iPhone4S.
    takes_digits = joins & Joins.DIGITS > 0
    is_unit &= ~(takes_digits[noun] & takes_digits[noun - 2] & (role[noun - 2] >= Role.NOUN))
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

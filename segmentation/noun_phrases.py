"""Finds the noun phrases that could head a paragraph, such as 多摩地域の道路の整備.

A *group* is a run of nouns and affixes that has a content word. A phrase is a group, alone or with
those that are linked to it in front.
"""

from enum import IntFlag
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.lexicon import is_kana_fragment
from language.memo import memoized
from language.strings import offsets_of
from language.words import LATIN, NUMBER, Word
from segmentation.cues import Indices
from segmentation.word_table import WordForm, WordTable

_MAX_GROUPS = 3
_MAX_ANNOUNCED_GROUPS = 4  # as in 舟運ルートの開発と船着き場の利用について
_LINKS = {
    "の", "な", "と", "・", "や", "への", "での", "との", "からの", "としての", "のための",
    "における", "による", "に対する", "に関する", "に向けた", "および", "及び", "of", "ofthe",
}  # fmt: skip
_MAX_LINK_WORDS = 4
_ANNOUNCING = ("について", "に関して", "に関し、", "に関しまして", "につきまして", "に関連して")


class _PhraseRole(IntFlag):
    """What a word can be in a noun phrase."""

    MEMBER = 1  # of a group
    LATER_MEMBER = 2  # only after another, as 時 is in 災害時
    QUALIFIER = 4  # it cannot end a phrase, as it only qualifies what follows
    VERB_ENDING = 8  # it makes a verb of the group before it
    LOWER_CASE = 16
    SUFFIX = 32  # it cannot begin a group


class NounPhrases(NamedTuple):
    """A text's noun phrases, by their last words and then from short to long."""

    sentence: Indices
    start: Indices  # into the word table
    stop: Indices
    key: NDArray[np.uint64]  # the same for phrases of the same words
    n_nouns: Indices  # at least 1
    is_announced: NDArray[np.bool_]  # について or the like follows it
    is_capitalised: NDArray[np.bool_]


def find_noun_phrases(table: WordTable) -> NounPhrases:
    parts = np.fromiter(map(_part, table.words), np.uint8, len(table.words))
    start, stop = _find_groups(table, parts)
    written, places = table.written, table.character_offsets
    sentence = table.sentence[start]
    is_linked = np.zeros(len(start), np.bool_)  # to the group before
    near = np.flatnonzero((start[1:] - stop[:-1] <= _MAX_LINK_WORDS) & (np.diff(sentence) == 0))
    gaps = zip(places[stop[near]].tolist(), places[start[near + 1]].tolist(), strict=True)
    is_linked[near + 1] = [written[begin:end] in _LINKS for begin, end in gaps]
    is_announced = np.append(table.code_points, 0)[places[stop]] == ord("に")
    ends = places[stop[is_announced]].tolist()
    is_announced[is_announced.copy()] = [written.startswith(_ANNOUNCING, end) for end in ends]

    numbers = np.arange(len(start))
    n_in_chain = numbers + 1 - np.maximum.accumulate(numbers * ~is_linked)
    can_end = (parts[stop - 1] & _PhraseRole.QUALIFIER == 0) & (
        np.append(parts, 0)[stop] & _PhraseRole.VERB_ENDING == 0
    )
    longest = np.minimum(n_in_chain, np.where(is_announced, _MAX_ANNOUNCED_GROUPS, _MAX_GROUPS))
    last, n_earlier = np.nonzero(np.arange(_MAX_ANNOUNCED_GROUPS) < (longest * can_end)[:, None])
    start, stop = start[last - n_earlier], stop[last]

    def total(amounts: NDArray[Any]) -> NDArray[Any]:
        sums = np.cumsum(amounts)
        return np.asarray(sums[stop - 1] - sums[start] + amounts[start])

    n_nouns = total(table.records["is_noun"])
    # A lone noun after its modifier, as in …ための方策について, is not the subject.
    is_tail = (n_nouns == 1) & (table.from_start[start] > 0) & ~table.records["is_comma"][start - 1]
    phrases = NounPhrases(
        sentence[last],
        start,
        stop,
        total(table.records["hashes"][:, WordForm.LEMMA]),
        n_nouns,
        is_announced[last] & ~is_tail,
        total(parts & _PhraseRole.LOWER_CASE > 0) == 0,
    )
    return NounPhrases._make(column[n_nouns > 0] for column in phrases)


def _find_groups(table: WordTable, parts: NDArray[np.uint8]) -> tuple[Indices, Indices]:
    """Give the first word of each group, and the word after its last."""
    is_member, may_follow = parts & _PhraseRole.MEMBER > 0, table.from_start > 0
    is_member[1:] |= (
        (parts[1:] & _PhraseRole.LATER_MEMBER > 0)
        & table.records["is_content"][:-1]
        & is_member[:-1]
    )
    is_member[1:] &= is_member[:-1] | (parts[1:] & _PhraseRole.SUFFIX == 0)
    continues = is_member & may_follow
    continues[1:] &= is_member[:-1]
    start = np.flatnonzero(is_member & ~continues)
    stop = np.flatnonzero(is_member & ~np.append(continues[1:], False)) + 1
    n_content = offsets_of(table.records["is_content"])
    has_content = n_content[stop] > n_content[start]
    return start[has_content], stop[has_content]


@memoized
def _part(word: Word) -> int:
    is_member = (
        word.is_noun
        or word.category in ("接頭辞", "接尾辞", "形状詞")
        or word.kind == NUMBER
        or (word.category == "名詞" and word.use != "副詞可能")
        or word.surface in ("ッ", "ヶ")  # inside a name that the dictionary lacks
    )
    is_fragment = word.category == "名詞" and is_kana_fragment(word.surface)
    return int(
        _PhraseRole.MEMBER * is_member
        | _PhraseRole.LATER_MEMBER * (word.category == "名詞")
        | _PhraseRole.QUALIFIER * (word.category in ("形状詞", "接頭辞") or word.surface == "的")
        | _PhraseRole.VERB_ENDING * (word.lemma in ("する", "できる", "いたす"))
        | _PhraseRole.SUFFIX * (word.category == "接尾辞" or is_fragment)
        | _PhraseRole.LOWER_CASE * (word.category == LATIN and word.surface.islower())
    )

"""Finds a word where the tagger made no token of it, although a reader sees one.

The tagger takes a run of katakana that its dictionary lacks for one token (スマホアプリ), or
cuts it in the wrong place (アップス|マホ). A Latin word's token keeps its accents. So the word is
found as a string, and the run of characters around each occurrence is judged.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from language import stopwords
from language.normalize import prepare
from language.postings import word_keys
from language.tokens import look_up_loanword
from nanameyomi.search.index import Places, SearchIndex
from nanameyomi.search.query_terms import QueryTerm
from nanameyomi.search.substrings import is_katakana, is_word_edge

_KATAKANA_WORD = re.compile("[ァ-ヺ][ァ-ヺー]+")
_LATIN_WORD = re.compile("[a-z]{2,}")
# Short words meet by chance, as in ファ|インド, so two neighbours need this many kana.
_MIN_JOINT_LENGTH = 6
_REACH = 20  # how far a run is read on each side, in characters


def may_be_embedded(term: QueryTerm) -> bool:
    """Tell whether a term is a katakana or Latin word, which may stand inside another token.

    WHO and US are left to the tagger, as only their capitals tell them from who and us.
    """
    word = term.spellings[0]
    if _LATIN_WORD.fullmatch(word):
        return term.is_one_word and word not in stopwords.ENGLISH_FUNCTION_WORDS
    return term.is_one_word and bool(_KATAKANA_WORD.fullmatch(word))


def embedding_rows(index: SearchIndex, term: QueryTerm, places: Places) -> NDArray[np.intp]:
    """Give the row of each occurrence of a term that stands as a word. Rows may repeat."""
    word, units = term.spellings[0], places.texts.units
    judge: Callable[[str], bool]
    if word.isascii():
        starts = places.starts
        places = places.where(is_word_edge(units, starts) & is_word_edge(units, starts + len(word)))
        judge = partial(_is_outside_addresses, word)
    else:
        judge = partial(_is_part_of_compound, index, term.spellings)
    if not len(places.rows):
        return places.rows
    around = units.take(
        places.starts[:, None] + np.arange(-_REACH, len(word) + _REACH), mode="clip"
    )
    belongs = (around > ord(" ")) & (around <= ord("~")) if word.isascii() else is_katakana(around)
    for side in (belongs[:, _REACH:], belongs[:, _REACH::-1]):
        np.logical_and.accumulate(side, axis=1, out=side)
    # Each run is judged once, however often it stands.
    runs = (around * belongs).view(f"V{around.shape[1] * around.itemsize}").ravel().tolist()
    verdicts = {run: judge(run.decode("utf-16-le").strip("\0")) for run in {*runs}}
    return places.rows[np.fromiter(map(verdicts.get, runs), np.bool_, len(runs))]


def _is_outside_addresses(word: str, run: str) -> bool:
    """Tell whether a run has the word outside any address. An overlong run is taken for one."""
    return len(run) - len(word) < _REACH and word in re.findall("[a-z]+", prepare(run))


def _is_part_of_compound(index: SearchIndex, spellings: list[str], run: str) -> bool:
    """Tell whether a run has the word between other words, and inside no dictionary word.

    So アプリ is a part of スマホアプリ, but not of アプリケーション or スクエアプリント.
    """
    if run not in spellings and look_up_loanword(run).is_in_dictionary:
        return False
    for spelling in spellings:
        for found in re.finditer(re.escape(spelling), run):
            start, stop = found.span()
            shortest = max(_MIN_JOINT_LENGTH - len(spelling), 2)
            before = [run[first:start] for first in range(start - shortest + 1)]
            after = [run[stop:last] for last in range(stop + shortest, len(run) + 1)]
            if (
                (start == 0 or _has_a_word(index, before))
                and (stop == len(run) or _has_a_word(index, after))
                and not any(
                    wider not in spellings and look_up_loanword(wider).is_in_dictionary
                    for wider in _widenings(run, start, stop)
                )
            ):
                return True
    return False


def _has_a_word(index: SearchIndex, strings: list[str]) -> bool:
    """Tell whether any of these is a word in the dictionary or, like a new name, in an article."""
    loanwords = [*map(look_up_loanword, strings)]
    if not loanwords or any(loanword.is_in_dictionary for loanword in loanwords):
        return bool(loanwords)
    keys = word_keys(np.array([loanword.key for loanword in loanwords], np.uint64))
    return bool(index.n_articles_with(keys).any())


def _widenings(run: str, start: int, stop: int) -> Iterator[str]:
    return (run[first:last] for first in range(start + 1) for last in range(stop, len(run) + 1))

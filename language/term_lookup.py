"""Finds a corpus's terms in tables of words that ship with the package."""

from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from language.hashing import hash_strings, look_up

if TYPE_CHECKING:  # segmenting reads the tables, and must not pay for loading the keyword rules
    from language.vocabulary import Vocabulary

Language = Literal["japanese", "english"]
Hashes = NDArray[np.uint64]

# Terms are numbered by frequency, so this many show which language a corpus is in.
_N_TELLING_TERMS = 2000
_LAST_LATIN_LETTER = ord("ɏ")


def language_of(vocabulary: "Vocabulary") -> Language:
    initials = vocabulary.characters[vocabulary.character_offsets[:-1][:_N_TELLING_TERMS]]
    n_latin = np.count_nonzero(initials <= _LAST_LATIN_LETTER)
    return "english" if 2 * n_latin > len(initials) else "japanese"


def term_hashes(vocabulary: "Vocabulary") -> Hashes:
    """Give two rows of `hash_string`s: of each term's usual spelling and of its dictionary form."""
    dictionary_forms = np.empty(len(vocabulary), np.uint64)
    dictionary_forms[vocabulary.key_terms] = vocabulary.keys
    in_lower_case = vocabulary.characters.copy()
    in_lower_case[(in_lower_case >= ord("A")) & (in_lower_case <= ord("Z"))] += ord("a") - ord("A")
    return np.array([hash_strings(in_lower_case, vocabulary.character_offsets), dictionary_forms])


def look_up_terms(hashes: Hashes, keys: Hashes, values: NDArray[np.intp]) -> NDArray[np.intp]:
    """Give each term's value by its usual spelling, failing that by its dictionary form, or -1."""
    found = look_up(hashes[0], keys, values, default=-1)
    is_missing = (found < 0) & (hashes[0] != hashes[1])
    found[is_missing] = look_up(hashes[1, is_missing], keys, values, default=-1)
    return found

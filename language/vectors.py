"""Pretrained word vectors, through which a tree knows that 地震 and 津波 are related.

The tables in `vector_tables/` ship with the package. Its README credits their sources.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.hashing import hash_string, look_up

if TYPE_CHECKING:  # segmenting reads the tables, and must not pay for loading the keyword rules
    from language.vocabulary import Vocabulary

Language = Literal["japanese", "english"]

TABLES = Path(__file__).with_name("vector_tables")
# A vector of length 1 is stored as whole numbers, in units of one part in this many.
SCALE = 254
# What a text is about shows in its common nouns more than in its names: 日本 and 東京 stand in news
# of every kind. A proper noun's vector is therefore shortened to this length.
_PROPER_NOUN_LENGTH = 0.5
# Terms are numbered by frequency, so this many show which language a corpus is in.
_N_TELLING_TERMS = 2000
_LAST_LATIN_LETTER = ord("ɏ")
_TERMS_AT_ONCE = 50_000


class VectorTable(NamedTuple):
    """A language's vectors. Rare words share the row of the nearest common word."""

    hashes: NDArray[np.uint32]  # (n_words,), ascending: `short_hash` of each word in lower case
    rows: NDArray[np.uint16]  # (n_words,): each word's row of `vectors`
    vectors: NDArray[np.int8]  # (n_rows, n_dimensions), the most telling dimensions first


@dataclass(frozen=True)
class TermVectors:
    """The vectors of a vocabulary's terms, as `KeywordTree.fit` takes them.

    It is indexed like an array of terms by dimensions, but makes only the rows that are asked for,
    since a large corpus has millions of terms. A term that the table lacks has a vector of zeros.
    """

    _vectors: NDArray[np.int8]
    _rows: NDArray[np.intp]
    _lengths: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, terms: NDArray[np.integer]) -> NDArray[np.float32]:
        return np.asarray(self._vectors[self._rows[terms]] * (self._lengths[terms, None] / SCALE))


def term_vectors(vocabulary: "Vocabulary") -> TermVectors:
    """Look up each term by its usual spelling, or failing that by its dictionary form."""
    table = load_table(_language_of(vocabulary))
    table_rows = table.rows.astype(np.intp)
    dictionary_forms = np.empty(len(vocabulary), np.uint64)
    dictionary_forms[vocabulary.key_terms] = vocabulary.keys
    rows, by_dictionary_form = (
        look_up(short_hash(hashes), table.hashes.astype(np.uint64), table_rows, default=-1)
        for hashes in (_spelling_hashes(vocabulary), dictionary_forms)
    )
    rows = np.where(rows >= 0, rows, by_dictionary_form)
    lengths = (rows >= 0) * (1 - (1 - _PROPER_NOUN_LENGTH) * vocabulary.name_share)
    return TermVectors(table.vectors, rows, lengths.astype(np.float32))


def find_rows(table: VectorTable, hashes: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Give the row of each word, given its `hash_string`, or -1 for a word that the table lacks."""
    wanted = short_hash(hashes).astype(np.uint32)
    places = np.minimum(np.searchsorted(table.hashes, wanted), len(table.hashes) - 1)
    return np.where(table.hashes[places] == wanted, table.rows[places].astype(np.intp), -1)


@cache
def load_table(language: Language) -> VectorTable:
    with np.load(TABLES / f"{language}.npz", allow_pickle=False) as arrays:
        return VectorTable(*(arrays[name] for name in VectorTable._fields))


def short_hash(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The upper half of each hash. One unknown word in ten thousand then passes for a known one."""
    return hashes >> np.uint64(32)


def _language_of(vocabulary: "Vocabulary") -> Language:
    initials = vocabulary.characters[vocabulary.character_offsets[:-1][:_N_TELLING_TERMS]]
    n_latin = np.count_nonzero(initials <= _LAST_LATIN_LETTER)
    return "english" if 2 * n_latin > len(initials) else "japanese"


def _spelling_hashes(vocabulary: "Vocabulary") -> NDArray[np.uint64]:
    """`hash_string` of each term with A to Z in lower case, without making a string of any."""
    hashes = [np.empty(0, np.uint64)]
    for first in range(0, len(vocabulary), _TERMS_AT_ONCE):
        offsets = vocabulary.character_offsets[first : first + _TERMS_AT_ONCE + 1]
        codes = vocabulary.characters[offsets[0] : offsets[-1]].astype(np.uint64)
        codes[(codes >= ord("A")) & (codes <= ord("Z"))] += ord("a") - ord("A")
        starts, lengths = offsets[:-1] - offsets[0], np.diff(offsets)
        # The hash is a sum over characters, each times a factor that depends only on its place.
        factors = np.cumprod(np.full(lengths.max(), hash_string("\x01"), np.uint64))
        codes *= factors[np.arange(len(codes)) - np.repeat(starts, lengths)]
        # An erased term has no characters, so the sums are taken as differences.
        sums = np.append(np.uint64(0), np.cumsum(codes))
        hashes.append(sums[starts + lengths] - sums[starts])
    return np.concatenate(hashes)

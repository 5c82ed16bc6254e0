"""Pretrained word vectors, through which a tree knows that 地震 and 津波 are related.

The tables in `vector_tables/` ship with the package. Its README credits their sources.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from language.term_lookup import Language, language_of, look_up_terms, term_hashes

if TYPE_CHECKING:  # segmenting reads the tables, and must not pay for loading the keyword rules
    from language.vocabulary import Vocabulary

TABLES = Path(__file__).with_name("vector_tables")
# A vector of length 1 is stored as whole numbers, in units of one part in this many.
SCALE = 254
# What a text is about shows in its common nouns more than in its names: 日本 and 東京 stand in news
# of every kind. A proper noun's vector is therefore shortened to this length.
_PROPER_NOUN_LENGTH = 0.5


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

    def nearest(
        self, terms: NDArray[np.intp], others: NDArray[np.float32], min_cosine: float
    ) -> NDArray[np.intp]:
        """Give each term the place of the nearest of some unit vectors, or -1 if none is near."""
        rows, places = np.unique(self._rows[terms], return_inverse=True)
        cosines = self._vectors[rows].astype(np.float32) @ (others.T / SCALE)
        is_near = (cosines.max(axis=1) >= min_cosine) & (rows >= 0)
        return np.where(is_near, cosines.argmax(axis=1), -1)[places]


def term_vectors(vocabulary: "Vocabulary") -> TermVectors:
    """Look up each term by its usual spelling, or failing that by its dictionary form."""
    table = load_table(language_of(vocabulary))
    hashes = short_hash(term_hashes(vocabulary))
    rows = look_up_terms(hashes, table.hashes.astype(np.uint64), table.rows.astype(np.intp))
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

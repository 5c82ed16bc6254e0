"""The arrays derived from a corpus's articles: one .npy file each, memory-mapped when read.

They lie in folders that never change. A build writes those that differ and shares the others.
"""

import secrets
import shutil
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import Tree
from language.counting import TermCounts
from language.postings import Postings
from language.vocabulary import Vocabulary
from nanameyomi.corpus import checksums
from nanameyomi.corpus.database import Build, Folders
from nanameyomi.search.index import Part, Variants
from nanameyomi.search.rewrites import Signatures
from nanameyomi.search.substrings import Texts

_SPARSE_PARTS = ("data", "indices", "indptr")
Arrays = TypeVar("Arrays", Tree, Vocabulary, Postings, Texts, Variants, "Rewrites")


@dataclass(frozen=True)
class Rewrites:
    signatures: Signatures
    days: NDArray[np.datetime64]
    stories: NDArray[np.int32]  # the first row of each article's story


@dataclass(frozen=True)
class Index:
    terms: TermCounts  # as analysed, before the editor's changes
    rewrites: Rewrites
    search: tuple[Part, ...]
    fitted: Tree  # as it was fitted, from which the editor's changes can always start again
    tree: Tree  # with those changes, and the articles that are there now


def analyzed_text(title: str, text: str) -> str:
    """What an article's terms are counted in."""
    return f"{title}\n{text}"


def save(index: Index, corpus: Path, previous: tuple[Index, Folders] | None) -> Folders:
    names: dict[int, str] = {}  # of the folders that exist, by the identity of what they hold
    if previous:
        names = dict(zip(map(id, _members(previous[0])), previous[1].names(), strict=True))
    for member in _members(index):
        if id(member) not in names:
            names[id(member)] = f"index-{secrets.token_hex(6)}"
            _write(member, corpus / names[id(member)])
    terms, rewrites, fitted, tree, *search = (names[id(member)] for member in _members(index))
    return Folders(terms, rewrites, fitted, tree, tuple(search))


def discard_unused(corpus: Path, used: Folders | None) -> None:
    for folder in corpus.glob("index-*"):
        if used is None or folder.name not in used.names():
            shutil.rmtree(folder, ignore_errors=True)


def load(corpus: Path, build: Build, *, thorough: bool = False) -> Index:
    """Raises OSError, EOFError or ValueError if a file is missing or has changed."""

    def array(folder: str, name: str) -> NDArray[Any]:
        # A plain view, as indexing a `memmap` is several times slower.
        return np.asarray(np.load(corpus / folder / f"{name}.npy", "r", allow_pickle=False))

    def arrays(kind: type[Arrays], folder: str, prefix: str = "") -> Arrays:
        return kind(*(array(folder, prefix + field.name) for field in fields(kind)))

    def sparse(name: str, n_columns: int) -> csr_array:
        parts = tuple(array(folders.terms, f"{name}.{part}") for part in _SPARSE_PARTS)
        return csr_array(parts, shape=(build.n_rows, n_columns))

    def part(folder: str) -> Part:
        postings, texts = arrays(Postings, folder, "postings."), arrays(Texts, folder, "texts.")
        return Part(postings, texts, arrays(Variants, folder, "variants."))

    folders = build.folders
    for name in {*folders.names()}:
        checksums.verify(corpus / name, thorough=thorough)
    vocabulary = arrays(Vocabulary, folders.terms, "vocabulary.")
    boilerplate = sparse("boilerplate", len(vocabulary.repeats))
    terms = TermCounts(sparse("counts", len(vocabulary)), vocabulary, boilerplate)
    fitted, tree = arrays(Tree, folders.fitted), arrays(Tree, folders.tree)
    rewrites = arrays(Rewrites, folders.rewrites)
    return Index(terms, rewrites, tuple(map(part, folders.search)), fitted, tree)


def _members(index: Index) -> list[object]:
    """In the order of `Folders.names`."""
    return [index.terms, index.rewrites, index.fitted, index.tree, *index.search]


def _write(member: object, folder: Path) -> None:
    folder.mkdir()
    for name, array in _flatten(member).items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
    checksums.seal(folder)


def _flatten(value: Any) -> dict[str, NDArray[Any]]:
    if isinstance(value, csr_array):
        return {part: getattr(value, part) for part in _SPARSE_PARTS}
    flat = {}
    for name, own in (value._asdict() if isinstance(value, TermCounts) else vars(value)).items():
        if isinstance(own, np.ndarray):
            flat[name] = own
        else:
            flat |= {f"{name}.{inner}": array for inner, array in _flatten(own).items()}
    return flat

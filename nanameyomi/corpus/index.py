"""The arrays derived from a corpus's articles: one .npy file each, memory-mapped when read.

They lie in folders that never change. A build writes those that differ and shares the others.
"""

import secrets
import shutil
from concurrent.futures import ThreadPoolExecutor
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
from nanameyomi.search.rewrites import N_HASHES, Signatures
from nanameyomi.search.substrings import Texts

_SPARSE_PARTS = ("data", "indices", "indptr")
Arrays = TypeVar("Arrays", Tree, Vocabulary, Postings, Texts, Variants, "Rewrites")


@dataclass(frozen=True)
class Rewrites:
    signatures: Signatures
    days: NDArray[np.datetime64]
    stories: NDArray[np.int32]  # the first row of each article's story


NO_REWRITES = Rewrites(
    np.empty((0, N_HASHES), np.uint16), np.empty(0, "datetime64[D]"), np.empty(0, np.int32)
)


@dataclass(frozen=True)
class Index:
    terms: TermCounts  # as analysed, before the editor's changes
    rewrites: Rewrites
    fitted: Tree  # as it was fitted, from which the editor's changes can always start again
    tree: Tree  # with those changes, and the articles that are there now
    search: tuple[Part, ...]


def analysed_text(title: str, text: str) -> str:
    """What an article's terms are counted in."""
    return f"{title}\n{text}"


class Writer:
    """Gives each member of an index a folder, unless it has one from the previous build."""

    def __init__(self, corpus: Path, previous: tuple[Index, Folders] | None) -> None:
        self._corpus = corpus
        named = zip(_members(previous[0]), previous[1].names(), strict=True) if previous else ()
        # By identity. The member is held too, or another could come to have its id.
        self._folders = {id(member): (member, name) for member, name in named}

    def put_away(self, part: Part) -> Part:
        """The same part, on disk and out of memory."""
        name = self._write(part)
        stored = _load_part(self._corpus / name)
        self._folders[id(stored)] = stored, name
        return stored

    def save(self, index: Index) -> Folders:
        new = {id(member): member for member in _members(index) if id(member) not in self._folders}
        with ThreadPoolExecutor() as pool:
            for member, name in zip(new.values(), pool.map(self._write, new.values()), strict=True):
                self._folders[id(member)] = member, name
        terms, rewrites, fitted, tree, *search = (
            self._folders[id(member)][1] for member in _members(index)
        )
        return Folders(terms, rewrites, fitted, tree, tuple(search))

    def _write(self, member: object) -> str:
        (folder := self._corpus / f"index-{secrets.token_hex(6)}").mkdir()
        for name, array in _flatten(member).items():
            np.save(folder / f"{name}.npy", array, allow_pickle=False)
        checksums.seal(folder)
        return folder.name


def discard_unused(corpus: Path, used: Folders | None) -> None:
    for folder in corpus.glob("index-*"):
        if used is None or folder.name not in used.names():
            shutil.rmtree(folder, ignore_errors=True)


def load(corpus: Path, build: Build, *, thorough: bool = False) -> Index:
    """Raises OSError, EOFError or ValueError if a file is missing or has changed."""
    folders = build.folders
    for name in {*folders.names()}:
        checksums.verify(corpus / name, thorough=thorough)

    def sparse(name: str, n_columns: int) -> csr_array:
        parts = tuple(_array(corpus / folders.terms, f"{name}.{part}") for part in _SPARSE_PARTS)
        return csr_array(parts, shape=(build.n_rows, n_columns))

    vocabulary = _arrays(Vocabulary, corpus / folders.terms, "vocabulary.")
    boilerplate = sparse("boilerplate", len(vocabulary.repeats))
    return Index(
        TermCounts(sparse("counts", len(vocabulary)), vocabulary, boilerplate),
        _arrays(Rewrites, corpus / folders.rewrites),
        _arrays(Tree, corpus / folders.fitted),
        _arrays(Tree, corpus / folders.tree),
        tuple(_load_part(corpus / name) for name in folders.search),
    )


def _load_part(folder: Path) -> Part:
    postings, texts = _arrays(Postings, folder, "postings."), _arrays(Texts, folder, "texts.")
    return Part(postings, texts, _arrays(Variants, folder, "variants."))


def _arrays(kind: type[Arrays], folder: Path, prefix: str = "") -> Arrays:
    return kind(*(_array(folder, prefix + field.name) for field in fields(kind)))


def _array(folder: Path, name: str) -> NDArray[Any]:
    # A plain view, as indexing a `memmap` is several times slower.
    return np.asarray(np.load(folder / f"{name}.npy", "r", allow_pickle=False))


def _members(index: Index) -> list[object]:
    """In the order of `Folders.names`."""
    return [index.terms, index.rewrites, index.fitted, index.tree, *index.search]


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

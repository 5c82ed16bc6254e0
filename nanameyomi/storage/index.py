"""The arrays derived from a corpus's articles: one .npy file each, memory-mapped when read.

They lie in folders that never change. A build writes those that differ and shares the others.
Only the largest arrays are in `growing` files, to which a batch appends.
"""

import secrets
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from threading import Lock
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering import Tree
from language.counting import TermCounts
from language.postings import Postings
from language.vocabulary import Vocabulary
from nanameyomi.search.index import IndexShard, Variants
from nanameyomi.search.rewrites import N_HASHES, Signatures
from nanameyomi.search.substrings import Texts
from nanameyomi.storage import checksums
from nanameyomi.storage.folders import index_folders
from nanameyomi.storage.growing import GROWING_ARRAYS, GrowingFile
from nanameyomi.storage.leases import Lease, delete_all_unless_leased
from nanameyomi.storage.manifest import IndexFolders, Manifest
from nanameyomi.storage.stored_names import stored_names

# The only files from which words can be read. All others hold numbers and hashes.
FILES_WITH_WORDS = ("vocabulary.characters.npy", "texts.units.npy", "variants.spellings.npy")

# NumPy parses a file's header as Python, which two threads cannot safely do at once in 3.11.
_PARSING = Lock()
_ADDED_SINCE_FORMAT_1 = ("vocabulary.rule_flags", "name_lengths", "min_scores")
_SPARSE_PARTS = ("data", "indices", "indptr")
Arrays = TypeVar("Arrays", Tree, Vocabulary, Postings, Texts, Variants, "Rewrites")


@dataclass(frozen=True)
class Rewrites:
    """Says, by row, which articles are versions of one report, and holds what that is judged by."""

    signatures: Signatures
    days: NDArray[np.datetime64]
    groups: NDArray[np.int32]  # the first row of each article's rewrite group


NO_REWRITES = Rewrites(
    np.empty((0, N_HASHES), np.uint16), np.empty(0, "datetime64[D]"), np.empty(0, np.int32)
)


@dataclass(frozen=True)
class Index:
    """Holds all that is derived from a corpus's articles. Each member has a folder."""

    terms: TermCounts  # as analysed, before the editor's changes
    rewrites: Rewrites
    fitted: Tree  # as it was fitted, from which the editor's changes can always start again
    tree: Tree  # with those changes, and the articles that are there now
    search: tuple[IndexShard, ...]


class IndexWriter:
    """Gives each member of an index a folder, unless it has one from the previous build."""

    def __init__(self, corpus: Path, previous: tuple[Index, IndexFolders] | None) -> None:
        self._corpus = corpus
        named = (
            zip(_members(previous[0]), previous[1].of_members(), strict=True) if previous else ()
        )
        # By identity. The member is held too, or another could come to have its id.
        self._folders = {id(member): (member, name) for member, name in named}
        # By name: the latest state of each growing file, and the array that is mapped from it.
        self._growing: dict[str, tuple[GrowingFile, NDArray[Any]]] = {}
        if previous:
            arrays = _flatten(previous[0].terms) | _flatten(previous[0].rewrites)
            self._growing = {file.array: (file, arrays[file.array]) for file in previous[1].growing}

    def close(self) -> None:
        """Let go of what was mapped, whoever may still refer to the writer."""
        self._folders.clear()
        self._growing.clear()

    def stack_counts(self, earlier: csr_array, more: Iterable[csr_array]) -> csr_array:
        """Stack tables of one width on the disk, and give the result mapped."""
        tables = [*more]
        offsets = [earlier.indptr.astype(np.int64)]
        for table in tables:
            offsets.append(offsets[-1][-1] + table.indptr[1:].astype(np.int64))
        indptr = np.concatenate(offsets)
        # SciPy would copy the indices to match offsets of another width.
        width = np.int32 if indptr[-1] < 2**31 else np.int64
        data = self._append("counts.data", earlier.data, (table.data for table in tables))
        indices = earlier.indices.astype(width, copy=False)
        indices = self._append("counts.indices", indices, (table.indices for table in tables))
        return csr_array((data, indices, indptr.astype(width)), (len(indptr) - 1, earlier.shape[1]))

    def stack_signatures(self, earlier: Signatures, more: Iterable[Signatures]) -> Signatures:
        """Do as `stack_counts` does, with signatures."""
        return self._append("signatures", earlier, more)

    def put_away(self, shard: IndexShard) -> IndexShard:
        """Write a shard to the disk and give it back mapped, which frees its memory."""
        name = self._write(shard)
        stored = _Folder(self._corpus / name).search_shard()
        self._folders[id(stored)] = stored, name
        return stored

    def save(self, index: Index) -> IndexFolders:
        new = {id(member): member for member in _members(index) if id(member) not in self._folders}
        with ThreadPoolExecutor() as pool:
            for member, name in zip(new.values(), pool.map(self._write, new.values()), strict=True):
                self._folders[id(member)] = member, name
        terms, rewrites, fitted, tree, *search = (
            self._folders[id(member)][1] for member in _members(index)
        )
        growing = tuple(self._growing[name][0] for name in sorted(self._growing))
        return IndexFolders(terms, rewrites, fitted, tree, tuple(search), growing)

    def _write(self, member: object) -> str:
        folder = self._new_folder()
        for name, array in _flatten(member).items():
            if name not in GROWING_ARRAYS:
                _save(folder, name, array)
            elif not self._file_of(name, array):
                self._append(name, array, [])
        checksums.seal(folder)
        return folder.name

    def _append(
        self, name: str, earlier: NDArray[Any], more: Iterable[NDArray[Any]]
    ) -> NDArray[Any]:
        """Add rows to the file from which `earlier` is mapped, or else start a file with it."""
        parts: Iterable[NDArray[Any]] = (part.astype(earlier.dtype, copy=False) for part in more)
        if not (file := self._file_of(name, earlier)):
            _save(folder := self._new_folder(), name, earlier[:0])
            file, parts = GrowingFile.of_header(folder, name), chain([earlier], parts)
        file = file.appended(self._corpus, parts)
        mapped = _Folder(self._corpus / file.folder).array(name, file.n_rows)
        self._growing[name] = file, mapped
        return mapped

    def _file_of(self, name: str, array: NDArray[Any]) -> GrowingFile | None:
        """An array is known by its place in memory, since SciPy makes new views of its arrays."""
        if name not in self._growing:
            return None
        file, mapped = self._growing[name]
        return file if array.__array_interface__ == mapped.__array_interface__ else None

    def _new_folder(self) -> Path:
        (folder := self._corpus / f"index-{secrets.token_hex(6)}").mkdir()
        return folder


def _save(folder: Path, name: str, array: NDArray[Any]) -> None:
    with (folder / f"{name}.npy").open("wb") as file:
        # Given a real file, NumPy writes by itself and does not say why that failed.
        np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)


def discard_unused(corpus: Path, used: IndexFolders | None) -> None:
    """Delete the other index folders. One that somebody has mapped stays for a later call."""
    kept = used.names() if used else []
    delete_all_unless_leased(path for path in index_folders(corpus) if path.name not in kept)


def verify(corpus: Path, build: Manifest, *, thorough: bool = False) -> None:
    """Raise OSError or ValueError if a file is missing or has changed."""
    for name in {*build.folders.of_members()}:
        checksums.verify(corpus / name, thorough=thorough)
    for file in build.folders.growing:
        file.verified(corpus, thorough=thorough)


def restamp(corpus: Path, build: Manifest) -> Manifest:
    """Verify files that were copied, and record their new times, or each opening would read all."""
    for name in {*build.folders.of_members()}:
        checksums.verify(corpus / name)
        checksums.seal(corpus / name)
    growing = tuple(file.verified(corpus) for file in build.folders.growing)
    return replace(build, folders=replace(build.folders, growing=growing))


def load(corpus: Path, build: Manifest, *, thorough: bool = False) -> Index:
    """Map a build's arrays. A missing or changed file raises OSError, EOFError or ValueError."""
    folders = {name: _Folder(corpus / name) for name in build.folders.names()}
    verify(corpus, build, thorough=thorough)
    terms, rewrites, fitted, tree, *search = map(folders.__getitem__, build.folders.of_members())
    for file in build.folders.growing:
        owner = rewrites if file.array == "signatures" else terms
        owner.lying_apart[file.array] = folders[file.folder].array(file.array, file.n_rows)

    def sparse(name: str, n_columns: int) -> csr_array:
        parts = tuple(terms.array(f"{name}.{part}") for part in _SPARSE_PARTS)
        return csr_array(parts, shape=(build.n_rows, n_columns))

    vocabulary = terms.arrays(Vocabulary, "vocabulary.")
    boilerplate = sparse("boilerplate", len(vocabulary.repeats))
    return Index(
        TermCounts(sparse("counts", len(vocabulary)), vocabulary, boilerplate),
        rewrites.arrays(Rewrites),
        fitted.arrays(Tree),
        tree.arrays(Tree),
        tuple(folder.search_shard() for folder in search),
    )


class _Folder:
    """Maps an index folder's files, and leases it for as long as any of them is mapped."""

    def __init__(self, path: Path) -> None:
        self._path, self._lease = path, Lease(path)
        self.lying_apart: dict[str, NDArray[Any]] = {}  # its member's arrays from growing files

    def search_shard(self) -> IndexShard:
        postings, texts = self.arrays(Postings, "postings."), self.arrays(Texts, "texts.")
        return IndexShard(postings, texts, self.arrays(Variants, "variants."))

    def arrays(self, kind: type[Arrays], prefix: str = "") -> Arrays:
        """A field whose file an earlier format did not have takes its default.

        A file that has been lost is not taken for such a one, since the checksums list it.
        """
        files = {
            field: prefix + name
            for field, name in stored_names(kind).items()
            if prefix + name not in _ADDED_SINCE_FORMAT_1 or self._has(prefix + name)
        }
        return kind(**{field: self.array(name) for field, name in files.items()})

    def _has(self, name: str) -> bool:
        return (self._path / f"{name}.npy").exists()

    def array(self, name: str, n_rows: int | None = None) -> NDArray[Any]:
        """Map an array. That of a growing file needs its number of rows."""
        if name in self.lying_apart:
            return self.lying_apart[name]
        path = self._path / f"{name}.npy"
        with _PARSING:
            mapped = np.load(path, "r", allow_pickle=False)
        if n_rows is not None:
            mapped = np.memmap(path, mapped.dtype, "r", mapped.offset, (n_rows, *mapped.shape[1:]))
        mapped.lease = self._lease  # every view of the array refers back to this object
        return np.asarray(mapped)  # a plain view, as indexing a `memmap` is several times slower


def _members(index: Index) -> list[object]:
    """List the members in the order of `IndexFolders.of_members`."""
    return [index.terms, index.rewrites, index.fitted, index.tree, *index.search]


def _flatten(value: Any) -> dict[str, NDArray[Any]]:
    if isinstance(value, csr_array):
        return {part: getattr(value, part) for part in _SPARSE_PARTS}
    if isinstance(value, TermCounts):
        members = zip(("counts", "vocabulary", "boilerplate"), value, strict=True)
    else:
        names = stored_names(type(value))
        members = zip(names.values(), (getattr(value, name) for name in names), strict=True)
    flat = {}
    for name, member in members:
        if isinstance(member, np.ndarray):
            flat[name] = member
        else:
            flat |= {f"{name}.{inner}": array for inner, array in _flatten(member).items()}
    return flat

"""The corpora in the data folder. A corpus's folder has a random name, so names are never paths."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nanameyomi.errors import DamagedFileError, UserError, explained
from nanameyomi.read_only import check_writable
from nanameyomi.storage import database, folders, migration
from nanameyomi.storage.database import FORMAT_VERSION
from nanameyomi.storage.manifest import Manifest
from nanameyomi.storage.names import MAX_NAME_LENGTH as MAX_NAME_LENGTH
from nanameyomi.storage.names import clean_name as clean_name
from nanameyomi.storage.names import unused_name as unused_name


@dataclass(frozen=True)
class StoredCorpus:
    """Holds what is known of any corpus, whether or not it can be opened."""

    folder: Path
    name: str
    deleted_at: datetime | None  # if it is in the bin

    @property
    def id(self) -> str:
        """Links use the id, since it stays the same through renames, rebuilds and the bin."""
        return self.folder.name

    @property
    def n_articles(self) -> int | None:
        """This is None if the corpus cannot be opened."""
        return self.build.n_articles if isinstance(self, CatalogEntry) else None


@dataclass(frozen=True)
class CatalogEntry(StoredCorpus):
    """Describes a corpus that can be opened, as it was when it was listed."""

    build: Manifest
    earlier_ids: tuple[str, ...]  # of the corpora that it is a restored backup of


@dataclass(frozen=True)
class UnreadableCorpus(StoredCorpus):
    """Describes a corpus that is damaged or too new. If its name is lost, its id stands for it."""

    problem: UserError


class DamagedIndexError(UserError):
    """A build's derived files are missing or have changed. A rebuild makes them again."""

    def __init__(self, entry: CatalogEntry) -> None:
        super().__init__("damaged_index", name=entry.name)
        self.entry = entry


@dataclass(frozen=True)
class Listing:
    """Holds the corpora of the data folder, or those of the bin."""

    entries: list[CatalogEntry]  # the latest build first
    unreadable: list[UnreadableCorpus]

    def __iter__(self) -> Iterator[CatalogEntry | UnreadableCorpus]:
        return iter([*self.entries, *self.unreadable])


def list_corpora(*, in_bin: bool = False) -> Listing:
    with explained():
        migration.take_in_old_bin()
        wanted = (
            path for path in folders.all_folders() if bool(folders.deleted_at(path)) == in_bin
        )
        found = [*map(read_entry, wanted)]
    entries = [corpus for corpus in found if isinstance(corpus, CatalogEntry)]
    unreadable = [corpus for corpus in found if isinstance(corpus, UnreadableCorpus)]
    return Listing(
        sorted(entries, key=lambda entry: entry.build.finished, reverse=True),
        # One that was discarded while it was being read is not damaged.
        [corpus for corpus in unreadable if corpus.folder in folders.all_folders()],
    )


def read_entry(folder: Path) -> CatalogEntry | UnreadableCorpus:
    """Read a folder's name and manifest, after migrating it if it is of an older format."""
    deleted_at, name = folders.deleted_at(folder), None
    try:
        with database.connect(folder) as stored:
            name, version = stored.name(), stored.format_version()
            if version == FORMAT_VERSION:
                return CatalogEntry(folder, name, deleted_at, stored.build(), stored.earlier_ids())
        if version > FORMAT_VERSION:
            raise UserError("newer_format", name=name, found=version, known=FORMAT_VERSION)
        migration.migrate(folder, name)
        return read_entry(folder)
    except UserError as problem:
        name = name or folders.spare_name(folder) or folder.name
        if not isinstance(problem, DamagedFileError):
            return UnreadableCorpus(folder, name, deleted_at, problem)
        named = UserError("damaged_corpus", name=name, cause=problem.message)
        named.__cause__ = problem
        return UnreadableCorpus(folder, name, deleted_at, named)


def look_up(name: str) -> CatalogEntry | UnreadableCorpus | None:
    """Find the corpus of this name, even if it cannot be opened."""
    name = clean_name(name)
    return next((corpus for corpus in list_corpora() if corpus.name == name), None)


def find(name: str) -> CatalogEntry | None:
    """Find the corpus of this name, and raise its problem if it cannot be opened."""
    if isinstance(found := look_up(name), UnreadableCorpus):
        raise found.problem
    return found


def get(corpus: str | StoredCorpus) -> CatalogEntry:
    """Read a corpus as it is now. An entry is followed by its id, as names can pass on."""
    if isinstance(corpus, StoredCorpus):
        return get_by_id(corpus.id, corpus.name)
    if entry := find(corpus):
        return entry
    check_no_name_is_lost()
    raise UserError("no_such_corpus", name=corpus)


def get_by_id(corpus_id: str, known_as: str) -> CatalogEntry:
    for folder in folders.all_folders():
        if folder.name == corpus_id and not folders.deleted_at(folder):
            if isinstance(found := read_entry(folder), UnreadableCorpus):
                raise found.problem
            return found
    raise UserError("corpus_left", name=known_as)


def check_free(name: str) -> None:
    if find(name):
        raise UserError("name_taken", name=name)


def check_no_name_is_lost() -> None:
    """Raise if a corpus is too damaged to tell its name, as it may be the one that is meant."""
    for corpus in list_corpora().unreadable:
        if corpus.name == corpus.id:
            raise corpus.problem


@contextmanager
def claiming(name: str, on_wait: Callable[[], object] | None = None) -> Iterator[None]:
    """Hold the sole right to give this name to a corpus."""
    check_writable()
    key = hashlib.sha256(clean_name(name).encode()).hexdigest()[:32]
    with explained(), folders.locked(key, name, on_wait):
        yield


def set_name(folder: Path, name: str) -> None:
    with database.connect(folder) as stored:
        stored.set_name(name := clean_name(name))
    folders.set_spare_name(folder, name)
